import type { Incident } from '../../model/capture';
import type { Config } from '../../model/config';
import { GateError } from '../../model/errors';
import { epochOf } from '../../model/parameters';
import type { Residue } from '../../page/storybook/residue';
import { previewUnusable } from '../../wording/errors/storybook';
import type { BrowserHost } from '../browser/launch';
import { Tab, type Screen } from '../browser/tab';
import { wasReloaded, within } from '../timeouts';
import type { Site } from './site';

/** A cold dev server bundles its dependencies during the first load. */
const BOOT_TIMEOUT = 120_000;
const CLEANUP_TIMEOUT = 3000;

/** What a page was loaded for. It is clean for exactly this. */
export interface Setting {
  file: string;
  epoch: number;
  screen: Screen;
}

/** One page that shows Storybook's preview. The pool decides when it is loaded again. */
export class PreviewPage {
  tab?: Tab;
  /** What went wrong while the preview loaded, which concerns every story. */
  bootIncidents: Incident[] = [];

  constructor(
    private readonly browsers: BrowserHost,
    private readonly site: Site,
    private readonly config: Config,
  ) {}

  /** Unmounts the story and puts back what can be. Undefined if the page does not answer. */
  async reset(): Promise<Residue | undefined> {
    const { tab } = this;
    if (!tab) return undefined;
    if (!tab.pointerParked) await tab.parkPointer();
    const residue = await within(CLEANUP_TIMEOUT, tab.call('releaseStory'), () => new Error('cleanup hung')).catch(
      () => undefined,
    );
    return residue && { ...residue, lasting: residue.lasting || tab.traffic.takeIncidents().length > 0 };
  }

  async close(): Promise<void> {
    const { tab } = this;
    this.tab = undefined;
    await tab?.close();
  }

  private async emptiedTab(): Promise<Tab> {
    const { tab } = this;
    if (tab?.alive) {
      const empty = async (): Promise<Tab> => {
        await tab.call('forgetSession');
        await Promise.all([
          tab.session.send('Storage.clearDataForOrigin', {
            origin: this.site.root.origin,
            storageTypes: 'local_storage,indexeddb,cache_storage,file_systems,service_workers',
          }),
          tab.page.context().clearCookies(),
        ]);
        return tab;
      };
      const emptied = await within(CLEANUP_TIMEOUT, empty(), () => new Error('cleanup hung')).catch(() => undefined);
      if (emptied) return emptied;
    }
    await this.close();
    const fresh = await Tab.open(await this.browsers.get(), this.config, {
      epoch: epochOf(this.config.now),
      storybook: true,
    });
    this.tab = fresh;
    await fresh.sendHeadersTo(this.site.root.origin, this.site.headers);
    return fresh;
  }

  async load(setting: Setting): Promise<Tab> {
    const tab = await this.emptiedTab();
    await tab.setScreen(setting.screen);
    const url = new URL('iframe.html', this.site.root).href;
    try {
      tab.traffic.reset();
      const response = await tab.page.goto(url, { waitUntil: 'commit', timeout: BOOT_TIMEOUT });
      if (response && !response.ok()) throw previewUnusable(url, { status: response.status() });

      await within(BOOT_TIMEOUT, tab.call('bootStorybook'), () => previewUnusable(url));
    } catch (cause) {
      throw cause instanceof GateError || wasReloaded(cause) || !tab.alive ? cause : previewUnusable(url, { cause });
    }
    await Promise.all([tab.parkPointer(), tab.traffic.idle(performance.now() + this.config.timeout)]);
    this.bootIncidents = tab.traffic.takeIncidents();
    tab.traffic.reset();
    return tab;
  }
}
