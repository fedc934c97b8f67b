import { setTimeout as pause } from 'node:timers/promises';
import { EnvHttpProxyAgent, fetch, type Headers } from 'undici';
import * as z from 'zod';
import { firstLine, GateError } from '../../model/errors';
import { groupBy } from '../../model/group';
import type { Published } from './sync-state';

/** A rate limit that ends within this many seconds is waited out. */
const SHORT_WAIT = 90;
const MAX_WAITS = 5;
const TIMEOUT = 180_000;

/** Seconds to wait before each new try, when Figma has an outage. */
const BACK_OFF = [1, 2, 4];
const OUTAGES = [502, 503, 504];

const metaReply = z.object({ file: z.object({ version: z.string().optional() }) });
const nodesReply = z.object({
  version: z.string(),
  nodes: z.record(z.string(), z.object({ document: z.unknown() }).nullable()),
});
const imagesReply = z.object({ images: z.record(z.string(), z.string().nullable()) });
const inSet = z.object({ nodeId: z.string(), name: z.string() }).partial().nullish();
const componentsReply = z.object({
  meta: z.object({
    components: z.array(
      z.object({
        node_id: z.string(),
        name: z.string(),
        containing_frame: z.object({ containingComponentSet: inSet, containingStateGroup: inSet }).nullish(),
      }),
    ),
  }),
});
const errorReply = z.object({ err: z.string(), message: z.string() }).partial().catch({});

/** Figma gave up on a request, and may manage a smaller one. */
export class TooMuchAtOnce extends GateError {}

function refusal(status: number, said: string, file: string): GateError {
  if (status > 500)
    return new GateError(
      'figma-unreachable',
      `Figma has an outage (${status} ${said}). What was synced is kept: run again later.`,
    );
  if (status === 500 || (status === 400 && /timeout/i.test(said)))
    return new TooMuchAtOnce(
      'figma-failed',
      `Figma could not render it (${status} ${said}). Try again later, or make the frame smaller.`,
    );
  if (status === 404)
    return new GateError('figma-no-file', `Figma has no file ${file} that this token can see. Check the link.`);
  if (/not exportable/i.test(said))
    return new GateError(
      'figma-no-export',
      `the owner of the file ${file} forbids exporting. Ask them to allow it, or use \`design-gate import\`.`,
    );
  if (status === 403 && !/token|scope/i.test(said))
    return new GateError(
      'figma-no-file',
      `Figma refused the file ${file} (${said}). Ask for access to it, or check the link.`,
      { cause: 403 },
    );
  if (status === 403 || status === 401)
    return new GateError(
      'figma-token',
      `Figma refused the token (${said}). Tokens last 90 days at most: make one with the scope file_content:read, and put it in FIGMA_TOKEN.`,
    );
  return new GateError('figma-failed', `Figma answered ${status} for the file ${file} (${said}). Check the links.`);
}

function longLimit(seconds: number, headers: Headers): GateError {
  const seat =
    headers.get('x-figma-rate-limit-type') === 'low'
      ? ' A View or Collab seat gets about six requests a month; a Dev or Full seat, or `design-gate import`, avoids that.'
      : '';
  return new GateError(
    'figma-rate-limit',
    `Figma's rate limit lasts until ${new Date(Date.now() + seconds * 1000).toISOString()}. What was synced is kept: run again then.${seat}`,
  );
}

export class FigmaClient {
  requests = 0;
  /** Node's own fetch ignores HTTPS_PROXY. */
  private readonly dispatcher = new EnvHttpProxyAgent();
  private readonly base = (process.env.DESIGN_GATE_FIGMA_API || 'https://api.figma.com').replace(/(\/v1)?\/*$/, '');

  constructor(private readonly onNotice: (text: string) => void) {}

  /** The cheap test for change. Undefined if the token may not use it. */
  async version(file: string): Promise<string | undefined> {
    try {
      return (await this.get(file, `files/${file}/meta`, {}, metaReply)).file.version;
    } catch (error) {
      if (error instanceof GateError && (error.code === 'figma-token' || error.cause === 403)) return undefined;
      throw error;
    }
  }

  nodes(file: string, ids: string[], version?: string): Promise<z.infer<typeof nodesReply>> {
    return this.get(file, `files/${file}/nodes`, { ids: ids.join(), ...(version && { version }) }, nodesReply);
  }

  async imageUrls(file: string, ids: string[], scale: number, version: string): Promise<Record<string, string | null>> {
    return (
      await this.get(
        file,
        `images/${file}`,
        { ids: ids.join(), scale: String(scale), format: 'png', version },
        imagesReply,
      )
    ).images;
  }

  /** The file's published components, with each set in place of its variants. */
  async published(file: string): Promise<Published[]> {
    const { meta } = await this.get(file, `files/${file}/components`, {}, componentsReply);
    const all = meta.components.map(({ node_id: id, name, containing_frame: frame }) => {
      const set = frame?.containingComponentSet ?? frame?.containingStateGroup;
      return { id, node: set?.nodeId ?? id, name: set?.name ?? name };
    });
    return [...groupBy(all, ({ node }) => [node])]
      .map(([node, own]) => ({
        node,
        name: own[0].name,
        variants: own[0].id === node ? undefined : own.map(({ id }) => id).sort(),
      }))
      .sort((a, b) => a.name.localeCompare(b.name, 'en'));
  }

  close(): Promise<void> {
    return this.dispatcher.close();
  }

  /** Images are on another host, which gets no token. */
  async download(url: string): Promise<Buffer> {
    try {
      const response = await fetch(url, { dispatcher: this.dispatcher, signal: AbortSignal.timeout(TIMEOUT) });
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      return Buffer.from(await response.arrayBuffer());
    } catch (cause) {
      throw new GateError('figma-failed', `its image could not be downloaded (${firstLine(cause)}). Sync again.`, {
        cause,
      });
    }
  }

  private async get<Reply extends z.ZodType>(
    file: string,
    path: string,
    query: Record<string, string>,
    reply: Reply,
    waits = 0,
  ): Promise<z.output<Reply>> {
    const token = process.env.FIGMA_TOKEN?.trim();
    if (!token || /[^\x21-\x7e]/.test(token))
      throw new GateError(
        'figma-token',
        'FIGMA_TOKEN does not hold a token. Make a personal access token in Figma with the scope file_content:read, and put it there.',
      );
    this.requests++;
    // A redirect would carry the token to another host.
    const response = await fetch(`${this.base}/v1/${path}?${new URLSearchParams(query).toString()}`, {
      headers: { 'X-Figma-Token': token },
      redirect: 'manual',
      dispatcher: this.dispatcher,
      signal: AbortSignal.timeout(TIMEOUT),
    }).catch((cause: unknown) => {
      if (cause instanceof Error && cause.name === 'TimeoutError') throw refusal(400, 'timeout', file);
      throw new GateError(
        'figma-unreachable',
        `${this.base} did not answer (${firstLine(cause)}). Check the network.`,
        { cause },
      );
    });
    const body: unknown = await response.json().catch(() => undefined);

    if (response.status === 429) {
      const seconds = Number(response.headers.get('retry-after') ?? 60);
      if (!(seconds <= SHORT_WAIT) || waits >= MAX_WAITS) throw longLimit(seconds || 60, response.headers);
      this.onNotice(`Waiting ${seconds} s for Figma's rate limit`);
      await pause(seconds * 1000);
      return this.get(file, path, query, reply, waits + 1);
    }
    const backOff = OUTAGES.includes(response.status) ? BACK_OFF[waits] : undefined;
    if (backOff) {
      this.onNotice(`Figma answered ${response.status}; trying again in ${backOff} s`);
      await pause(backOff * 1000);
      return this.get(file, path, query, reply, waits + 1);
    }
    const { err, message } = errorReply.parse(body);
    if (!response.ok)
      throw refusal(response.status, (err ?? message ?? response.statusText).replaceAll(token, '[hidden]'), file);
    const parsed = reply.safeParse(body);
    if (!parsed.success)
      throw new GateError(
        'figma-unreachable',
        `${this.base} answered with something that is not Figma's API. Check DESIGN_GATE_FIGMA_API and any proxy.`,
      );
    return parsed.data;
  }
}
