import type { BrowserContext } from 'playwright';
import type { Config, Routes } from '../../model/config';
import { firstLine, isRenderFault } from '../../model/errors';
import { epochOf } from '../../model/parameters';
import { DEFAULT_VIEWPORT } from '../../model/rung';
import type { InstallOptions } from '../../page/api';
import {
  appUnreachable,
  httpError,
  leftOrigin,
  loginFailed,
  missingSecret,
  signedOut,
} from '../../wording/errors/routes';
import { keepSecret } from '../../wording/secrets';
import { act, type Input } from '../actions';
import type { BrowserHost } from '../browser/launch';
import { Tab, type Screen } from '../browser/tab';
import { showsScrollbars, type CaptureTarget } from '../target';
import { settle } from '../settle';
import { guardOrigin } from './origin-guard';

interface SignedIn {
  storageState: Awaited<ReturnType<BrowserContext['storageState']>>;
  session: InstallOptions['session'];
}
type Login = NonNullable<Routes['login']>;

export interface Visit {
  url: URL;
  screen: Screen;
  target?: CaptureTarget;
  now?: string;
  signedIn: boolean;
}

/** Opens an app's pages, each in a clean context, signed in where the config says how. */
export class AppSession {
  /** What was typed from the environment, which no image may show. */
  readonly secrets: string[] = [];
  private signedIn?: Promise<SignedIn>;

  constructor(
    private readonly browsers: BrowserHost,
    private readonly config: Config,
  ) {}

  /** Runs `use` on the loaded page. It is an error if the page leaves the origin or is signed out. */
  async visit<Result>(
    visit: Visit,
    use: (tab: Tab) => Promise<Result>,
    onError: (error: unknown, tab: Tab) => Result,
  ): Promise<Result> {
    const login = this.signsIn(visit) ? this.config.routes?.login : undefined;
    const { storageState, session } = (login && (await (this.signedIn ??= this.signIn(login)))) ?? {};
    const renderer = await this.browsers.get(visit.screen.density);
    await renderer.network.trust(visit.url.origin);
    const tab = await Tab.open(
      renderer,
      this.config,
      { epoch: epochOf(visit.now ?? this.config.now), storybook: false, session },
      { storageState },
    );
    const escaped = await guardOrigin(tab, visit.url.origin);
    const check = (): void => {
      const escape = escaped();
      if (escape) throw leftOrigin(escape);
      if (login) this.checkStillSignedIn(tab, login, visit.url);
    };
    try {
      const result = await this.load(tab, visit)
        .then(() => use(tab))
        .finally(check);
      // An app may renew its session with each request. What it keeps in storage, such as a theme, does not carry over.
      if (storageState)
        storageState.cookies = (await tab.page.context().cookies()).filter(({ name }) =>
          storageState.cookies.some((cookie) => cookie.name === name),
        );
      return result;
    } catch (error) {
      return onError(error, tab);
    } finally {
      await tab.close();
    }
  }

  signsIn({ signedIn, url }: Pick<Visit, 'signedIn' | 'url'>): boolean {
    return signedIn && url.origin === this.origin && !!this.config.routes?.login;
  }

  private get origin(): string | undefined {
    return this.config.routes && new URL(this.config.routes.baseUrl).origin;
  }

  private async load(tab: Tab, { url, screen, target = {} }: Visit): Promise<void> {
    await tab.setScreen(screen);
    await tab.showScrollbars(showsScrollbars(target, tab.renderer.system));
    const response = await tab.page
      .goto(url.href, { waitUntil: 'domcontentloaded', timeout: Math.max(30_000, this.config.timeout) })
      .catch((cause: unknown) => {
        if (/ERR_ABORTED/.test(firstLine(cause)) || !tab.alive) throw cause;
        throw appUnreachable(url, cause);
      });
    if (response && response.status() >= 400) throw httpError(response.status());
    await tab.parkPointer();
  }

  private checkStillSignedIn(tab: Tab, login: Login, asked: URL): void {
    const signInPath = new URL(login.path, asked).pathname;
    if (asked.pathname === signInPath || new URL(tab.page.url()).pathname !== signInPath) return;
    const bounced = signedOut();
    this.signedIn = Promise.reject(bounced);
    this.signedIn.catch(() => undefined);
    throw bounced;
  }

  private inputsOf({ actions, successSelector }: Login): Input[] {
    const inputs = actions.map((action): Input => {
      if (action.type !== 'fill') return action;
      const value = process.env[action.env];
      if (!value) throw missingSecret(action.env);
      this.secrets.push(value);
      keepSecret(value);
      return { type: 'fill', selector: action.selector, value };
    });
    return [...inputs, { type: 'wait-for-selector', selector: successSelector }];
  }

  private async signIn(login: Login): Promise<SignedIn> {
    const inputs = this.inputsOf(login);
    const options = { timeout: this.config.timeout, delay: 0, mask: [] };
    return this.visit(
      {
        url: new URL(login.path, this.origin),
        signedIn: false,
        screen: { viewport: DEFAULT_VIEWPORT, density: 1, colorScheme: 'light' },
      },
      async (tab) => {
        await settle(tab, options);
        await act(tab, inputs, options);
        return {
          storageState: await tab.page.context().storageState({ indexedDB: true }),
          session: await tab.call('readSession'),
        };
      },
      (error) => {
        if (!isRenderFault(error)) throw error;
        throw loginFailed(error.code, error.message);
      },
    );
  }
}
