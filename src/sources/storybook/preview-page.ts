import { isDeepStrictEqual } from 'node:util';
import type { BrowserHost } from '../../browser/launch';
import { Tab, type Screen } from '../../browser/tab';
import type { Incident } from '../../browser/traffic';
import { wasReloaded, within } from '../../capture/fault';
import type { Config } from '../../model/config';
import { firstLine, GateError } from '../../model/errors';
import { epochOf } from '../unit';
import type { Site } from './site';

/** A cold dev server bundles its dependencies during the first load. */
const BOOT_TIMEOUT = 120_000;
const CLEANUP_TIMEOUT = 3000;
/** Bounds what a renderer process and Playwright's records of it can accumulate. */
const MAX_USES = 200;
const USES_PER_LOAD = 8;

/** What a page was loaded for. It is clean for exactly this. */
export interface Setting {
  file: string;
  epoch: number;
  screen: Screen;
}

/** One page that shows Storybook's preview, and what is known about how clean it is. */
export class PreviewPage {
  tab?: Tab;
  /** What went wrong while the preview loaded, which concerns every story. */
  bootIncidents: Incident[] = [];
  private cleanFor?: Setting;
  private lastFile?: string;
  private mounted = false;
  private spent = true;
  private uses = 0;

  constructor(
    private readonly browsers: BrowserHost,
    private readonly site: Site,
    private readonly config: Config,
  ) {}

  isCleanFor(setting: Setting): boolean {
    return !!this.tab?.alive && !this.spent && isDeepStrictEqual(this.cleanFor, setting);
  }

  /** A page in which nothing but the preview has run. */
  async clean(setting: Setting): Promise<Tab> {
    return this.tab && this.isCleanFor(setting) ? this.tab : this.load(setting);
  }

  /** The page as it is, reset as far as it can be; undefined if that is not far enough to serve `file`. */
  async reuse(file: string): Promise<Tab | undefined> {
    const { tab } = this;
    if (!tab?.alive || this.spent || this.uses >= MAX_USES) return undefined;
    if (this.mounted || file !== this.lastFile) {
      const residue = await within(CLEANUP_TIMEOUT, tab.call('releaseStory'), () => new Error('cleanup hung')).catch(
        () => undefined,
      );
      this.mounted = false;
      this.spent =
        !residue || residue.spent || !!tab.traffic.takeIncidents().length || (residue.styled && file !== this.lastFile);
      if (this.spent) return undefined;
    }
    if (file !== this.lastFile) this.cleanFor = undefined;
    this.lastFile = file;
    return tab;
  }

  noteRender(): void {
    this.mounted = true;
    this.cleanFor = undefined;
    this.uses++;
  }

  /** The next rung gets a new load. */
  spend(): void {
    this.spent = true;
  }

  async close(): Promise<void> {
    const { tab } = this;
    this.tab = this.lastFile = undefined;
    await tab?.close();
  }

  private async emptiedTab(): Promise<Tab> {
    const { tab } = this;
    if (tab?.alive && this.uses < MAX_USES) {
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
    this.uses = 0;
    const fresh = await Tab.open(await this.browsers.get(), this.config, {
      epoch: epochOf(this.config.now),
      storybook: true,
    });
    this.tab = fresh;
    await fresh.sendHeadersTo(this.site.root.origin, this.site.headers);
    return fresh;
  }

  private async load(setting: Setting): Promise<Tab> {
    this.spent = true;
    this.lastFile = undefined;
    const tab = await this.emptiedTab();
    await tab.setScreen(setting.screen);
    const url = new URL('iframe.html', this.site.root).href;
    const unusable = (why: string, cause?: unknown): GateError =>
      new GateError(
        'storybook-unreachable',
        `the preview at ${url} ${why}. Open it in a browser and mend what it reports.`,
        { cause },
      );
    try {
      tab.traffic.reset();
      const response = await tab.page.goto(url, { waitUntil: 'commit', timeout: BOOT_TIMEOUT });
      if (response && !response.ok()) throw unusable(`answered HTTP ${response.status()}`);

      await within(BOOT_TIMEOUT, tab.call('bootStorybook'), () => unusable('did not start'));
    } catch (cause) {
      throw cause instanceof GateError || wasReloaded(cause) || !tab.alive
        ? cause
        : unusable(`did not start (${firstLine(cause).replace(/^\w+\.\w+: /, '')})`, cause);
    }
    await Promise.all([tab.parkPointer(), tab.traffic.idle(performance.now() + this.config.timeout)]);
    this.bootIncidents = tab.traffic.takeIncidents();
    tab.traffic.reset();
    Object.assign(this, {
      cleanFor: setting,
      lastFile: setting.file,
      mounted: false,
      spent: false,
      uses: this.uses + USES_PER_LOAD,
    });
    return tab;
  }
}
