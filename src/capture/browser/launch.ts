import type { Browser } from 'playwright';
import type { BrowserKind } from '../../model/capture';
import type { System } from '../../model/config';
import type { Project } from '../../project/project';
import { browserNotStarted, cancelled, noBrowserServer } from '../../wording/errors/capture';
import { findBrowser } from './find';
import { NetworkPolicy } from './network';
import { chromium } from './playwright';
import { watchBrowser } from './watchdog';

const FLAGS = [
  // The same page gives the same bytes: no reuse of tiles, no GPU, no code paths chosen by CPU model.
  '--disable-partial-raster',
  '--disable-gpu',
  '--disable-skia-runtime-opts',
  '--disable-checker-imaging',
  '--disable-smooth-scrolling',
  // Text as close as it gets to a design tool's.
  '--disable-lcd-text',
  '--font-render-hinting=none',
  '--disable-background-networking',
  // A script that is parsed as it arrives is parsed anew at each load; any other comes from V8's cache.
  '--js-flags=--no-script-streaming',
  // So that a page can tell when its stories have leaked too much.
  '--enable-precise-memory-info',
  // Animated images show their first frame. This replaces Playwright's own settings, so its mouse is declared again.
  '--blink-settings=imageAnimationPolicy=2,primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
];

/** Each page decides for itself whether it shows scrollbars. */
const ignoreDefaultArgs = ['--hide-scrollbars'];

export interface Renderer {
  browser: Browser;
  version: string;
  kind: BrowserKind;
  system: System;
  network: NetworkPolicy;
  /** The pixels to a CSS pixel that it lays pages out for. */
  density: number;
}

async function start(project: Project, remote: string | undefined, density: number): Promise<Browser> {
  // An emulated screen still rounds borders and lines to whole CSS pixels. Only this switch gives a real one.
  const args = density === 1 ? FLAGS : [...FLAGS, `--force-device-scale-factor=${density}`];
  const executablePath = remote ? undefined : findBrowser(project);
  try {
    if (!remote)
      return await chromium.launch({
        executablePath,
        args,
        ignoreDefaultArgs,
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
      });
    const launchOptions = JSON.stringify({
      args,
      ignoreDefaultArgs,
      executablePath: process.env.DESIGN_GATE_REMOTE_BROWSER,
    });
    return await chromium.connect(remote, {
      exposeNetwork: '<loopback>',
      timeout: 30_000,
      headers: { 'x-playwright-launch-options': launchOptions },
    });
  } catch (cause) {
    throw remote ? noBrowserServer(cause) : browserNotStarted(executablePath, cause);
  }
}

async function prepare(browser: Browser, { config }: Project, isLocal: boolean, density: number): Promise<Renderer> {
  const session = await browser.newBrowserCDPSession();
  await watchBrowser(browser, session, isLocal);
  const { userAgent, product } = await session.send('Browser.getVersion');
  const system = userAgent.includes('Windows') ? 'win32' : userAgent.includes('Macintosh') ? 'darwin' : 'linux';
  return {
    browser,
    system,
    density,
    kind: product.startsWith('Headless') ? 'headless shell' : 'full',
    version: `Chromium ${browser.version()}`,
    network: new NetworkPolicy(session, config.network?.allow),
  };
}

/** A run's browsers, one for each density of screen: started when first needed, and again if they die. */
export class BrowserHost {
  private readonly current = new Map<number, Promise<Renderer>>();
  private closed = false;

  constructor(
    private readonly project: Project,
    private readonly remote?: string,
  ) {}

  get(density: number): Promise<Renderer> {
    if (this.closed) return Promise.reject(cancelled());
    const renderer =
      this.current.get(density) ??
      start(this.project, this.remote, density).then((browser) => {
        browser.on('disconnected', () => this.current.delete(density));
        return prepare(browser, this.project, !this.remote, density);
      });
    this.current.set(density, renderer);
    return renderer;
  }

  /** Any of them, for what they all share. */
  any(): Promise<Renderer> {
    const [density = 1] = this.current.keys();
    return this.get(density);
  }

  async close(): Promise<void> {
    this.closed = true;
    const renderers = await Promise.all([...this.current.values()].map((renderer) => renderer.catch(() => undefined)));
    await Promise.all(renderers.map(async (renderer) => renderer?.browser.close()));
  }
}
