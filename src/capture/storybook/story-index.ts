import { setTimeout as pause } from 'node:timers/promises';
import * as z from 'zod';
import { firstLine, GateError } from '../../model/errors';

const entry = z.object({
  id: z.string(),
  title: z.string(),
  name: z.string(),
  importPath: z.string(),
  exportName: z.string().optional(),
  tags: z.array(z.string()).optional(),
  type: z.string().optional(),
  subtype: z.string().optional(),
});
const index = z.object({ entries: z.record(z.string(), entry) });

export type StoryEntry = z.infer<typeof entry>;
export type Headers = Record<string, string>;

/** The folder of a Storybook, from its address as people paste it. */
export function storybookRoot(pasted: string): URL {
  const address = pasted.trim().replace(/^(?![a-z]+:\/\/)/i, 'http://');
  if (!URL.canParse(address) || !/^https?:/i.test(address))
    throw new GateError(
      'bad-url',
      `"${pasted}" is not a web address. Give one such as http://localhost:6006, or use --dir for a folder.`,
    );
  const url = new URL(address);
  if (url.username)
    throw new GateError(
      'bad-url',
      'the Storybook address holds a user name. Put the header in DESIGN_GATE_AUTHORIZATION instead.',
    );
  return new URL(url.pathname.replace(/\/(index|iframe)\.(html|json)$/, '/').replace(/\/*$/, '/'), url.origin);
}

const MAX_REDIRECTS = 10;

/** `fetch` itself would carry any header but a few to whichever origin a redirect names. */
async function fetchFrom(url: URL, own: string, headers: Headers, redirects = 0): Promise<Response> {
  const response = await fetch(url, {
    headers: url.origin === own ? headers : {},
    redirect: 'manual',
    signal: AbortSignal.timeout(60_000),
  });
  const next = response.status < 400 && response.headers.get('location');
  return next && redirects < MAX_REDIRECTS ? fetchFrom(new URL(next, url), own, headers, redirects + 1) : response;
}

/** A gateway's fault often passes. */
async function fetchIndex(url: URL, headers: Headers): Promise<Response> {
  for (let wait = 100; ; wait *= 2) {
    const response = await fetchFrom(url, url.origin, headers);
    if (![502, 503, 504].includes(response.status) || wait > 800) return response;
    await pause(wait);
  }
}

export async function fetchStories(root: URL, headers: Headers): Promise<StoryEntry[]> {
  const url = new URL('index.json', root);
  const unreachable = (what: string, cause?: unknown): GateError =>
    new GateError('storybook-unreachable', `${url.href} ${what}`, { cause });
  let response: Response;
  let body: string;
  try {
    response = await fetchIndex(url, headers);
    body = await response.text();
  } catch (cause) {
    const why =
      cause instanceof Error && cause.cause instanceof Error ? cause.cause.message || cause.message : firstLine(cause);
    throw unreachable(
      `did not answer (${why}). Start Storybook or mend --url; without --url, design-gate starts it for you.`,
      cause,
    );
  }
  if (!response.ok)
    throw unreachable(
      `answered HTTP ${response.status}${response.status === 500 ? ` (${firstLine(body).slice(0, 200)})` : ''}. Check that Storybook opens at ${root.href}.`,
    );
  try {
    return Object.values(index.parse(JSON.parse(body)).entries).filter(
      ({ type, subtype }) => type !== 'docs' && subtype !== 'test',
    );
  } catch (cause) {
    const what = body.trimStart().startsWith('<')
      ? 'answered with an HTML page, such as a sign-in or a fallback page,'
      : 'answered with something else,';
    throw unreachable(`${what} not with Storybook's index. Check the address, its sub-path included.`, cause);
  }
}
