import type { Browser } from 'playwright';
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
  // So that a page can tell when its stories have leaked too much.
  '--enable-precise-memory-info',
  // Animated images show their first frame. This replaces Playwright's own settings, so its mouse is declared again.
  '--blink-settings=imageAnimationPolicy=2,primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
];

export interface Renderer {
  browser: Browser;
  version: string;
  system: System;
  network: NetworkPolicy;
}

async function start(project: Project, remote: string | undefined): Promise<Browser> {
  const executablePath = remote ? undefined : findBrowser(project);
  try {
    if (!remote)
      return await chromium.launch({
        executablePath,
        args: FLAGS,
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
      });
    const launchOptions = JSON.stringify({ args: FLAGS, executablePath: process.env.DESIGN_GATE_REMOTE_BROWSER });
    return await chromium.connect(remote, {
      exposeNetwork: '<loopback>',
      timeout: 30_000,
      headers: { 'x-playwright-launch-options': launchOptions },
    });
  } catch (cause) {
    throw remote ? noBrowserServer(cause) : browserNotStarted(executablePath, cause);
  }
}

async function prepare(browser: Browser, { config }: Project, isLocal: boolean): Promise<Renderer> {
  const session = await browser.newBrowserCDPSession();
  await watchBrowser(browser, session, isLocal);
  const { userAgent } = await session.send('Browser.getVersion');
  const system = userAgent.includes('Windows') ? 'win32' : userAgent.includes('Macintosh') ? 'darwin' : 'linux';
  return {
    browser,
    system,
    version: `Chromium ${browser.version()}`,
    network: new NetworkPolicy(session, config.network?.allow),
  };
}

/** One browser for a run: started when first needed, and again if it dies. */
export class BrowserHost {
  private current?: Promise<Renderer>;
  private closed = false;

  constructor(
    private readonly project: Project,
    private readonly remote?: string,
  ) {}

  get(): Promise<Renderer> {
    if (this.closed) return Promise.reject(cancelled());
    return (this.current ??= start(this.project, this.remote).then((browser) => {
      browser.on('disconnected', () => (this.current = undefined));
      return prepare(browser, this.project, !this.remote);
    }));
  }

  async close(): Promise<void> {
    this.closed = true;
    const renderer = await this.current?.catch(() => undefined);
    await renderer?.browser.close();
  }
}
