import { EventEmitter, once } from 'node:events';
import type { Page, Request } from 'playwright';
import type { Incident } from '../../model/capture';

/** How long an open request holds up a still page. What a page is drawn from gets longer than its data. */
const PATIENCE = { data: 2000, asset: 5000 };
const ASSETS = new Set(['font', 'image', 'stylesheet', 'script', 'document']);
/** These stay open by design. */
const STREAMS = new Set(['eventsource', 'websocket', 'media', 'ping']);
/** The browser's line about a failed request says less than ours. A sandboxed frame complains of the engine's script. */
const NOISE = /^(Failed to load resource|Blocked script execution in)/;

/** Host and path only: a query can hold a secret. The port is left out, as it changes from run to run. */
function addressOf(request: Request): string {
  const { hostname, pathname } = new URL(request.url());
  return `${hostname}${pathname.slice(0, 120)}`;
}

const factsOf = (request: Request, status?: number): Incident['request'] => ({
  type: request.resourceType(),
  host: new URL(request.url()).hostname,
  status,
});

/** Follows a page's requests and console. */
export class Traffic {
  /** Goes up whenever a request starts or ends, or a frame gets a document. */
  events = 0;
  private incidents: Incident[] = [];
  private lastEvent = 0;
  private serverFault?: string;
  private onServerFault?: (text: string) => void;
  private readonly open = new Set<Request>();
  private readonly abandoned = new Set<Request>();
  private readonly emitter = new EventEmitter();

  /** A request counts as open until `inspect` has seen it. */
  constructor(page: Page, inspect: (finished: Request) => Promise<void>) {
    // The requests of a document that has been replaced may never report their end.
    let superseded: Request[] = [];
    page.on(
      'framenavigated',
      (frame) => frame === page.mainFrame() && superseded.splice(0).forEach((request) => this.ended(request)),
    );
    page.on('request', (request) => {
      if (request.isNavigationRequest() && request.frame() === page.mainFrame())
        superseded = [...this.open, ...this.abandoned];
      if (!STREAMS.has(request.resourceType()) && !request.url().startsWith('data:'))
        this.note(() => this.open.add(request));
    });
    // A new document in a frame has yet to be settled.
    page.on('framenavigated', () => this.events++);
    page.on('response', (response) => {
      const [request, status] = [response.request(), response.status()];
      if (status >= 400) this.failed(request, `HTTP ${status}`, status);
      if (status >= 500) this.noteServerFault(request, page);
    });
    page.on('requestfinished', (request) => void inspect(request).finally(() => this.ended(request)));
    page.on('requestfailed', (request) => {
      const cause = request.failure()?.errorText ?? 'failed';
      if (cause.startsWith('net::ERR_BLOCKED_BY_CLIENT')) this.refused(new URL(request.url()));
      else if (cause !== 'net::ERR_ABORTED') {
        this.failed(request, cause);
        this.noteServerFault(request, page);
      }
      this.ended(request);
    });
    page.on('console', (message) => {
      if (message.type() === 'error' && !NOISE.test(message.text()))
        this.incidents.push({
          rule: 'console-error',
          text: `console.error: ${message.text().trim().split('\n')[0]?.slice(0, 300)}`,
        });
    });
  }

  get busy(): boolean {
    return this.open.size > 0;
  }

  get hasAbandoned(): boolean {
    return this.abandoned.size > 0;
  }

  get hasIncidents(): boolean {
    return this.incidents.length > 0 || this.hasAbandoned;
  }

  waitingFor(): string[] {
    return [...this.open].map((request) => `the request to ${addressOf(request)}`);
  }

  /** Resolves when no request is open, leaving aside those that have outlasted their patience, or at `deadline`. */
  async idle(deadline: number): Promise<void> {
    const since = performance.now();
    while (this.open.size && performance.now() < deadline) {
      const patience = Math.max(
        ...[...this.open].map((request) => (ASSETS.has(request.resourceType()) ? PATIENCE.asset : PATIENCE.data)),
      );
      const giveUpAt =
        Math.max(since, this.lastEvent) + Math.min(patience, Math.max(PATIENCE.data, (deadline - since) / 2));
      if (performance.now() >= giveUpAt) return this.abandon();
      const signal = AbortSignal.timeout(Math.max(1, Math.ceil(Math.min(giveUpAt, deadline) - performance.now())));
      await once(this.emitter, 'event', { signal }).catch(() => undefined);
    }
  }

  /** What went wrong since the last call. */
  takeIncidents(): Incident[] {
    const stillOpen = [...this.abandoned].map((request): Incident => ({
      rule: 'open-request',
      text: `the ${request.resourceType()} request to ${addressOf(request)} was still open`,
      request: factsOf(request),
    }));
    const unique = new Map([...this.incidents, ...stillOpen].map((incident) => [incident.text, incident]));
    this.incidents = [];
    return [...unique.values()].sort((a, b) => a.text.localeCompare(b.text, 'en'));
  }

  /** Resolves once the page's own server has failed to send a script or a style sheet. */
  nextServerFault(): Promise<string> {
    return new Promise((done) => (this.serverFault ? done(this.serverFault) : (this.onServerFault = done)));
  }

  refused({ hostname }: URL): void {
    this.incidents.push({
      rule: 'refused-host',
      text: `${hostname} is not in network.allow, so its requests were refused`,
    });
  }

  /** For a page that is about to navigate. */
  reset(): void {
    this.serverFault = this.onServerFault = undefined;
    this.open.clear();
    this.abandoned.clear();
    this.incidents = [];
  }

  private noteServerFault(request: Request, page: Page): void {
    const isOwn = new URL(request.url()).origin === new URL(page.url()).origin;
    if (!isOwn || !['script', 'stylesheet'].includes(request.resourceType())) return;
    this.serverFault = `${addressOf(request)} failed to load`;
    this.onServerFault?.(this.serverFault);
  }

  private abandon(): void {
    for (const request of this.open) this.abandoned.add(request);
    this.open.clear();
  }

  private ended(request: Request): void {
    if (this.open.has(request) || this.abandoned.has(request))
      this.note(() => this.open.delete(request) || this.abandoned.delete(request));
  }

  private note(change: () => void): void {
    change();
    this.events++;
    this.lastEvent = performance.now();
    this.emitter.emit('event');
  }

  private failed(request: Request, cause: string, status?: number): void {
    const type = request.resourceType();
    if (!ASSETS.has(type) || request.url().endsWith('/favicon.ico')) return;
    const what = { stylesheet: 'style sheet', document: 'frame' }[type] ?? type;
    this.incidents.push({
      rule: 'failed-request',
      text: `the ${what} ${addressOf(request)} failed to load (${cause})`,
      request: factsOf(request, status),
    });
  }
}
