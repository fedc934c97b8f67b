import type { BrowserContext } from 'playwright';
import type { BrowserHost } from '../../browser/launch';
import { Tab, type Screen } from '../../browser/tab';
import { act, type Input } from '../../capture/actions';
import { RenderFault } from '../../capture/fault';
import { settle } from '../../capture/settle';
import type { Config, Routes } from '../../model/config';
import { firstLine, GateError } from '../../model/errors';
import { DEFAULT_VIEWPORT } from '../../model/rung';
import type { InstallOptions } from '../../page/api';
import { epochOf } from '../unit';
import { fence } from './fence';

interface SignedIn {
  storageState: Awaited<ReturnType<BrowserContext['storageState']>>;
  session: InstallOptions['session'];
}
type Login = NonNullable<Routes['login']>;

export interface Visit {
  url: URL;
  screen: Screen;
  now?: string;
  signedIn: boolean;
}

/** Opens an app's pages, each in a clean context, signed in where the config says how. */
export class Visitor {
  /** What was typed from the environment, which no output may hold. */
  private readonly secrets: string[] = [];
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
    const login = visit.signedIn && visit.url.origin === this.origin ? this.config.routes?.login : undefined;
    const { storageState, session } = (login && (await (this.signedIn ??= this.signIn(login)))) ?? {};
    const tab = await Tab.open(
      await this.browsers.get(),
      this.config,
      { epoch: epochOf(visit.now ?? this.config.now), storybook: false, session },
      { storageState },
    );
    const escaped = await fence(tab, visit.url.origin);
    const check = (): void => {
      const escape = escaped();
      if (escape)
        throw new RenderFault(
          'off-origin',
          `the page tried to navigate to ${escape}, off the app's origin. Remove the redirect or the link's action.`,
        );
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

  private get origin(): string | undefined {
    return this.config.routes && new URL(this.config.routes.baseUrl).origin;
  }

  private async load(tab: Tab, { url, screen }: Visit): Promise<void> {
    await tab.setScreen(screen);
    const response = await tab.page
      .goto(url.href, { waitUntil: 'domcontentloaded', timeout: Math.max(30_000, this.config.timeout) })
      .catch((cause: unknown) => {
        if (/ERR_ABORTED/.test(firstLine(cause)) || !tab.alive) throw cause;
        throw new GateError(
          'app-unreachable',
          `${url.origin} did not answer (${/net::\w+/.exec(firstLine(cause))?.[0] ?? 'timed out'}). Start the app, or mend routes.baseUrl.`,
          { cause },
        );
      });
    if (response && response.status() >= 400)
      throw new RenderFault('http-error', `the page answered HTTP ${response.status()}. Mend the app or the path.`);
    await tab.parkPointer();
  }

  private checkStillSignedIn(tab: Tab, login: Login, asked: URL): void {
    const signInPath = new URL(login.path, asked).pathname;
    if (asked.pathname === signInPath || new URL(tab.page.url()).pathname !== signInPath) return;
    const bounced = new GateError(
      'login-failed',
      'the app went back to its sign-in page, so the run was stopped. Check that the session lasts and that this user may see the page.',
    );
    this.signedIn = Promise.reject(bounced);
    this.signedIn.catch(() => undefined);
    throw bounced;
  }

  private inputsOf({ actions, successSelector }: Login): Input[] {
    const inputs = actions.map((action): Input => {
      if (action.type !== 'fill') return action;
      const value = process.env[action.env];
      if (!value)
        throw new GateError(
          'login-failed',
          `the environment variable ${action.env} is not set, so the run was stopped. Set it for the login.`,
        );
      this.secrets.push(value);
      return { type: 'fill', selector: action.selector, value };
    });
    return [...inputs, { type: 'wait-for-selector', selector: successSelector }];
  }

  private async signIn(login: Login): Promise<SignedIn> {
    const inputs = this.inputsOf(login);
    const patience = { timeout: this.config.timeout, delay: 0, mask: [] };
    return this.visit(
      {
        url: new URL(login.path, this.origin),
        signedIn: false,
        screen: { viewport: DEFAULT_VIEWPORT, density: 1, colorScheme: 'light' },
      },
      async (tab) => {
        await settle(tab, patience);
        await act(tab, inputs, patience);
        return {
          storageState: await tab.page.context().storageState({ indexedDB: true }),
          session: await tab.call('readSession'),
        };
      },
      (error) => {
        if (!(error instanceof RenderFault)) throw error;
        throw new GateError(
          'login-failed',
          `the login did not succeed, so the run was stopped. Check the credentials and routes.login (${error.code}: ${this.redact(error.message)})`,
        );
      },
    );
  }

  redact(text: string): string {
    return this.secrets
      .flatMap((secret) => [secret, encodeURIComponent(secret)])
      .reduce((clean, secret) => clean.replaceAll(secret, '[hidden]'), text);
  }
}
