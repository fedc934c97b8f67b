import picomatch from 'picomatch';
import type { CDPSession } from 'playwright';

type Headers = Record<string, string>;

/** Whether `allow` lists the URL's host. An entry with no port stands for every port. */
export const isListed = ({ host, hostname }: URL, allow: string[]): boolean =>
  allow.some((entry) =>
    [host, hostname].some((own) => own === entry.toLowerCase() || picomatch.isMatch(own, entry.toLowerCase())),
  );

/**
 * Decides where the browser's requests may go, and which get the site's credentials. It listens to the browser as a
 * whole, which also shows the requests of workers, and each step of a redirect.
 */
export class NetworkPolicy {
  private readonly own = new Map<string, Headers>();
  private listening?: Promise<unknown>;

  constructor(
    private readonly session: CDPSession,
    private readonly allow: string[] | undefined,
  ) {}

  /** Lets pages reach the Storybook or app at `origin`, and sends `headers` there alone. */
  async trust(origin: string, headers: Headers = {}): Promise<void> {
    this.own.set(origin, { ...this.own.get(origin), ...headers });
    if (this.allow || Object.keys(headers).length) await (this.listening ??= this.listen());
  }

  allows(url: URL): boolean {
    if (!this.allow || !/^(http|ws)s?:$/.test(url.protocol)) return true;
    return isListed(url, this.allow) || this.own.has(url.origin.replace(/^ws/, 'http'));
  }

  private listen(): Promise<unknown> {
    const { session } = this;
    session.on('Fetch.requestPaused', ({ requestId, request }) => {
      const url = new URL(request.url);
      const added = this.own.get(url.origin) ?? {};
      const headers = Object.keys(added).length
        ? Object.entries({ ...request.headers, ...added }).map(([name, value]) => ({ name, value }))
        : undefined;
      const answer = this.allows(url)
        ? session.send('Fetch.continueRequest', { requestId, headers })
        : session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
      // The page may have gone meanwhile.
      answer.catch(() => undefined);
    });
    return session.send('Fetch.enable');
  }
}
