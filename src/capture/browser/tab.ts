import { isDeepStrictEqual } from 'node:util';
import type { BrowserContextOptions, CDPSession, Frame, Page, Request } from 'playwright';
import type { Config } from '../../model/config';
import { messageOf } from '../../model/errors';
import { bottom, right, type Box, type Size } from '../../model/geometry';
import type { InstallOptions, PageApi } from '../../page/api';
import { packageFile } from '../../project/package-files';
import { readText } from '../../project/read';
import { documentGone } from '../timeouts';
import type { Renderer } from './launch';
import { Traffic } from './traffic';

export interface Screen {
  viewport: Size;
  density: number;
  colorScheme: 'light' | 'dark';
  media?: Media;
}

/** The other media features that a story can ask for. */
export interface Media {
  media?: 'print' | 'screen';
  forcedColors?: 'active' | 'none';
  reducedMotion?: 'reduce' | 'no-preference';
}

/** What is fixed for the life of a browser context. */
export type Device = Pick<BrowserContextOptions, 'locale' | 'hasTouch'>;

const USUAL_MEDIA = { media: null, forcedColors: 'none', reducedMotion: 'no-preference' } as const;

let pageScript: string | undefined;

/** A browser context with one page, in which our script runs before any other. */
export class Tab {
  readonly traffic: Traffic;
  crashed = false;
  /** False while the pointer may be over the page. */
  pointerParked = false;
  isPointerDown = false;
  /** A frame of another origin, or a popup, has had a page. */
  hasShownOthers = false;
  private screen?: Screen;
  private hasScrollbars = true;

  private constructor(
    readonly renderer: Renderer,
    readonly page: Page,
    readonly session: CDPSession,
    /** An app moves between its pages; a story never leaves its own. */
    readonly navigates: boolean,
  ) {
    this.traffic = new Traffic(page, (request) => handOverSvg(request).catch(() => undefined));
    page.on('crash', () => (this.crashed = true));
    page.on('popup', (popup) => {
      this.hasShownOthers = true;
      popup.close().catch(() => undefined);
    });
    page.on('request', (request) => {
      if (request.isNavigationRequest() && request.frame().parentFrame())
        this.hasShownOthers ||= new URL(request.url()).origin !== new URL(page.url()).origin;
    });
  }

  static async open(
    renderer: Renderer,
    config: Config,
    install: InstallOptions,
    options: BrowserContextOptions = {},
  ): Promise<Tab> {
    // The viewport is ours to emulate, because Playwright fixes the scale for the life of a context.
    const context = await renderer.browser.newContext({
      viewport: null,
      locale: config.locale,
      timezoneId: config.timeZone,
      ...options,
    });
    // One script, because the order of several is not defined.
    pageScript ??= readText(packageFile('dist', 'page.js'));
    await context.addInitScript(`${pageScript};__designGate.install(${JSON.stringify(install)})`);
    const page = await context.newPage();
    const tab = new Tab(renderer, page, await context.newCDPSession(page), !install.storybook);
    // The browser does not show web sockets among its requests.
    if (config.network)
      await context.routeWebSocket(
        (url) => !renderer.network.allows(url),
        (socket) => {
          tab.traffic.refused(new URL(socket.url()));
          return socket.close();
        },
      );
    return tab;
  }

  get alive(): boolean {
    return !this.crashed && !this.page.isClosed() && this.renderer.browser.isConnected();
  }

  /** Playwright formats the caller's stack for each message, so these are sent from a task that has none. */
  private readonly send: CDPSession['send'] = (...message) =>
    new Promise((done, fail) =>
      queueMicrotask(() => void this.session.send(...message).then((reply) => done(reply), fail)),
    );

  /** Playwright's `evaluate` takes twice the processor time, and a capture makes many calls. */
  async call<Method extends keyof PageApi>(
    method: Method,
    ...[argument]: Parameters<PageApi[Method]>
  ): Promise<Reply<Method>> {
    if (this.crashed) throw new Error('Target crashed');
    const request = { expression: expressionFor(method, argument), awaitPromise: true, userGesture: true };
    const { result, exceptionDetails } = await this.send('Runtime.evaluate', request).catch((cause: unknown) => {
      this.crashed ||= /crashed/.test(messageOf(cause));
      // The browser has several words for a document that went during the call.
      throw this.alive && /Protocol error/.test(messageOf(cause)) ? documentGone(cause) : cause;
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return parseReply<Reply<Method>>(result.value as string);
  }

  async setScreen(next: Screen): Promise<void> {
    const { viewport, density, colorScheme, media } = next;
    const last = this.screen;
    this.screen = next;
    if (last?.viewport.width !== viewport.width || last.viewport.height !== viewport.height || last.density !== density)
      await this.session.send('Emulation.setDeviceMetricsOverride', {
        ...viewport,
        screenWidth: viewport.width,
        screenHeight: viewport.height,
        deviceScaleFactor: density,
        mobile: false,
      });
    if ((last?.colorScheme ?? 'light') !== colorScheme || !isDeepStrictEqual(last?.media, media))
      await this.page.emulateMedia({ ...USUAL_MEDIA, ...media, colorScheme });
    // Each navigation applies the media type of the latest session, which is this one.
    if (last?.media?.media !== media?.media)
      await this.session.send('Emulation.setEmulatedMedia', { media: media?.media ?? '' });
  }

  /** Leaves one entry before the page's own, as a new tab has, whatever it was loaded after. */
  async resetHistory(): Promise<void> {
    await this.session.send('Page.resetNavigationHistory');
    await this.call('addHistoryEntry');
  }

  /** For what is rendered from now on. */
  async showScrollbars(areShown: boolean): Promise<void> {
    if (areShown !== this.hasScrollbars)
      await this.session.send('Emulation.setScrollbarsHidden', { hidden: !areShown });
    this.hasScrollbars = areShown;
  }

  /** The pointer starts at 0,0, where it would hover over whatever is there. */
  async parkPointer(): Promise<void> {
    this.pointerParked = true;
    await this.page.mouse.move(-1, -1);
    if (!this.isPointerDown) return;
    this.isPointerDown = false;
    await this.page.mouse.up();
    await this.useKeyboard();
  }

  /** It stays down until it is parked. */
  async holdPointer(): Promise<void> {
    this.isPointerDown = true;
    await this.page.mouse.down();
  }

  /** After any key, the browser and libraries show focus rings, as a new page does. This one means nothing to a UI. */
  useKeyboard(): Promise<void> {
    return this.page.keyboard.press('Pause');
  }

  /** `area` and `viewport` are on the page; the image has `scale` pixels to each of theirs. */
  async screenshot(area: Box, viewport: Box, scale: number): Promise<Buffer> {
    const inView =
      area.x >= viewport.x &&
      area.y >= viewport.y &&
      right(area) <= right(viewport) &&
      bottom(area) <= bottom(viewport);
    if (!inView) await this.call('holdEvents');
    const { data } = await this.send('Page.captureScreenshot', {
      clip: { ...area, scale: scale / (this.screen?.density ?? 1) },
      captureBeyondViewport: !inView,
      optimizeForSpeed: true,
    });
    if (!inView) await this.call('resumeEvents');
    return Buffer.from(data, 'base64');
  }

  async close(): Promise<void> {
    await this.page
      .context()
      .close()
      .catch(() => undefined);
  }
}

/** Gives the page an SVG image that CSS animates. This fails if the page has gone meanwhile. */
async function handOverSvg(request: Request): Promise<void> {
  const response = request.resourceType() === 'image' ? await request.response() : null;
  if (!response?.headers()['content-type']?.startsWith('image/svg')) return;
  const body = await response.body();
  if (!body.includes('@keyframes')) return;
  for (let asked: Request | null = request; asked; asked = asked.redirectedFrom())
    await callIn(request.frame(), 'noteSvgFile', { url: asked.url(), bytes: body.toString('latin1') });
}

type Reply<Method extends keyof PageApi> = Awaited<ReturnType<PageApi[Method]>>;

/** JSON crosses the boundary as one string, which is far quicker than a walk through each value. */
const expressionFor = (method: keyof PageApi, argument: unknown): string =>
  `__designGateCall(${JSON.stringify(JSON.stringify(argument === undefined ? [method] : [method, argument]))})`;

const parseReply = <Value>(reply: string): Value => (JSON.parse(reply) as { value: Value }).value;

export const callIn = async <Method extends keyof PageApi>(
  frame: Frame,
  method: Method,
  argument: unknown,
): Promise<Reply<Method>> => parseReply<Reply<Method>>(await frame.evaluate<string>(expressionFor(method, argument)));
