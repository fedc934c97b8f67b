import { isDeepStrictEqual } from 'node:util';
import retry from 'p-retry';
import type { Incident } from '../../model/capture';
import type { Config } from '../../model/config';
import { GateError } from '../../model/errors';
import { epochOf } from '../../model/parameters';
import type { Residue } from '../../page/storybook/residue';
import { previewUnusable } from '../../wording/errors/storybook';
import type { BrowserHost } from '../browser/launch';
import { Tab, type Device, type Screen } from '../browser/tab';
import { settlesIn, wasReloaded, within } from '../timeouts';
import type { Site } from './site';

/** A cold dev server bundles its dependencies during the first load. */
const BOOT_TIMEOUT = 120_000;
const QUIET = 3000;
const CLEANUP_TIMEOUT = 3000;
const RETRIES = { retries: 4, minTimeout: 100 };

/** What a page was loaded for. It is clean for exactly this. */
export interface Setting {
  file: string;
  epoch: number;
  screen: Screen;
  device: Device | undefined;
}

/** One page that shows Storybook's preview. The pool decides when it is loaded again. */
export class PreviewPage {
  tab?: Tab;
  /** What went wrong while the preview loaded, which concerns every story. */
  bootIncidents: Incident[] = [];
  private device?: Device;
  /** A server that has outlasted the retries is asked only once from then on, until it is back. */
  private isDown = false;
  /** A preview that never started is not waited for again. */
  private neverStarted?: GateError;

  constructor(
    private readonly browsers: BrowserHost,
    private readonly site: Site,
    private readonly config: Config,
  ) {}

  /** Unmounts the story and puts back what can be. Undefined if the page does not answer. */
  async reset(): Promise<Residue | undefined> {
    const { tab } = this;
    if (!tab) return undefined;
    const release = async (): Promise<Residue> => {
      // A pointer that is down is let go only over an empty page, where it can neither drag nor click.
      if (tab.isPointerDown) await tab.call('unmountStory');
      if (!tab.pointerParked) await tab.parkPointer();
      return tab.call('releaseStory');
    };
    const residue = await within(CLEANUP_TIMEOUT, release(), () => new Error('cleanup hung')).catch(() => undefined);
    return residue && { ...residue, lasting: residue.lasting || tab.traffic.takeIncidents().length > 0 };
  }

  async close(): Promise<void> {
    const { tab } = this;
    this.tab = undefined;
    await tab?.close();
  }

  private async emptiedTab({ device, screen }: Setting): Promise<Tab> {
    const { tab } = this;
    const fits = tab?.renderer.density === screen.density && isDeepStrictEqual(device, this.device);
    // Only the Storybook's own storage can be cleared.
    if (tab?.alive && fits && !tab.hasShownOthers) {
      const empty = async (): Promise<Tab> => {
        await tab.call('forgetSession');
        await Promise.all([
          tab.session.send('Storage.clearDataForOrigin', { origin: this.site.root.origin, storageTypes: 'all' }),
          tab.page.context().clearCookies(),
        ]);
        return tab;
      };
      const emptied = await within(CLEANUP_TIMEOUT, empty(), () => new Error('cleanup hung')).catch(() => undefined);
      if (emptied) return emptied;
    }
    await this.close();
    const renderer = await this.browsers.get(screen.density);
    await renderer.network.trust(this.site.root.origin, this.site.headers);
    this.device = device;
    return (this.tab = await Tab.open(
      renderer,
      this.config,
      { epoch: epochOf(this.config.now), storybook: true },
      device,
    ));
  }

  /** Loads the preview. A server's passing fault, on the page or on one of its scripts, costs only a retry. */
  async load(setting: Setting): Promise<Tab> {
    if (this.neverStarted) throw this.neverStarted;
    const retries = this.isDown ? 0 : RETRIES.retries;
    const isOutage = (error: unknown): boolean => error instanceof GateError && error.code === 'storybook-unreachable';
    try {
      const tab = await retry(() => this.boot(setting), {
        ...RETRIES,
        retries,
        shouldRetry: (error) => isOutage(error) && !this.neverStarted,
      });
      this.isDown = false;
      return tab;
    } catch (error) {
      this.isDown = isOutage(error);
      throw error;
    }
  }

  /** A preview that throws as it loads never starts, which is plain once the page has stopped loading. */
  private async start(tab: Tab, url: string): Promise<void> {
    const starting = tab.call('bootStorybook');
    for (let { events } = tab.traffic; !(await settlesIn(QUIET, starting)); events = tab.traffic.events) {
      const fault = tab.traffic.busy || tab.traffic.events !== events ? undefined : await tab.call('firstFatal');
      if (fault && !wasReloaded(fault.message))
        throw (this.neverStarted = previewUnusable(url, { cause: fault.message }));
    }
    return starting;
  }

  private async boot(setting: Setting): Promise<Tab> {
    const tab = await this.emptiedTab(setting);
    await tab.setScreen(setting.screen);
    const url = new URL('iframe.html', this.site.root).href;
    try {
      tab.traffic.reset();
      const response = await tab.page.goto(url, { waitUntil: 'commit', timeout: BOOT_TIMEOUT });
      if (response && !response.ok()) throw previewUnusable(url, { status: response.status() });

      const lostScript = tab.traffic.nextServerFault().then((cause) => Promise.reject(previewUnusable(url, { cause })));
      await within(
        BOOT_TIMEOUT,
        Promise.race([this.start(tab, url), lostScript]),
        () => (this.neverStarted = previewUnusable(url)),
      );
      await within(BOOT_TIMEOUT, tab.resetHistory(), () => previewUnusable(url));
    } catch (cause) {
      throw cause instanceof GateError || wasReloaded(cause) || !tab.alive ? cause : previewUnusable(url, { cause });
    }
    await Promise.all([tab.parkPointer(), tab.traffic.idle(performance.now() + this.config.timeout)]);
    this.bootIncidents = tab.traffic.takeIncidents();
    tab.traffic.reset();
    return tab;
  }
}
