import { useSyncExternalStore } from 'react';
import { addons } from 'storybook/manager-api';
import * as z from 'zod';
import type { DropOutcome } from '../../src/model/panel';
import {
  EVENTS,
  RESULTS_PATH,
  undoableWrites,
  type Activity,
  type PanelReply,
  type PanelRequest,
} from '../../src/model/panel';
import { verdictSchema, type RungResult } from '../../src/model/verdict';
import type { Choices, Results } from '../panel/types';
import { imageUrls, type ImageUrls } from '../viewer/images';

interface State extends Choices {
  results: Results;
  activity: Activity;
}

/** Relative, so that a build also works under a sub-path. */
const FOLDER = `./${RESULTS_PATH}/`;
const served = verdictSchema.extend({ undoable: undoableWrites.optional() });
const serverProblem = z.object({ problem: z.string() });

export const hasServer = (globalThis as { CONFIG_TYPE?: string }).CONFIG_TYPE === 'DEVELOPMENT';

let state: State = { results: { state: 'loading' }, activity: null };
const listeners = new Set<() => void>();

export const getState = (): State => state;

export function update(change: Partial<State>): void {
  state = { ...state, ...change };
  for (const listener of listeners) listener();
}

export function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useGate = (): State => useSyncExternalStore(subscribe, getState);

export const urlsOf = (rung: RungResult): ImageUrls =>
  imageUrls(rung, FOLDER, state.results.state === 'ready' ? state.results.verdict.generatedAt : '');

async function fetchResults(): Promise<Results> {
  try {
    const response = await fetch(`${FOLDER}verdict.json`, { cache: 'no-cache' });
    // A static host may answer any unknown path with its index page.
    if ([403, 404].includes(response.status) || response.headers.get('content-type')?.includes('html'))
      return { state: 'absent' };
    const body: unknown = await response.json();
    if (body === null) return { state: 'absent' };
    const refused = serverProblem.safeParse(body);
    if (refused.success) return { state: 'unreadable', problem: refused.data.problem };
    const { undoable, ...verdict } = served.parse(body);
    return { state: 'ready', verdict, undoable };
  } catch (error) {
    // A server that has stopped takes nothing away from what is on screen.
    if (error instanceof TypeError && state.results.state === 'ready') return state.results;
    return { state: 'unreadable', problem: 'the verdict is damaged, out of reach, or from a later release' };
  }
}

let fetching = Promise.resolve();
let queued: Promise<void> | undefined;

/** Fetches one at a time. All who ask before the next fetch starts share it, as each costs the server a look at the sources. */
function refresh(): Promise<void> {
  fetching = queued ??= fetching.then(async () => {
    queued = undefined;
    update({ results: await fetchResults() });
  });
  return fetching;
}

const SERVER_GONE = "Storybook's server has stopped, so nothing was saved. Start it again and reload this page.";

/** How to fail each request that has no reply yet. Undefined once the server has gone. */
let waiting: Set<(error: Error) => void> | undefined = new Set();

/** Sends a request whose reply is of no interest. */
export const tell = (request: PanelRequest, requestId = ''): void =>
  addons.getChannel().emit(EVENTS.request, { requestId, request });

export function send(request: PanelRequest): Promise<DropOutcome | undefined> {
  const channel = addons.getChannel();
  const requestId = `${Date.now()}-${Math.random()}`;
  return new Promise((resolve, reject) => {
    if (!waiting) return reject(new Error(SERVER_GONE));
    // The server takes seconds to load the engine for its first run.
    const starting =
      request.type === 'run' && !state.activity ? { story: request.story, done: 0, total: 0 } : undefined;
    if (starting) update({ activity: starting });
    const onReply = ({ requestId: answered, error, dropped }: PanelReply): void => {
      if (answered !== requestId) return;
      channel.off(EVENTS.reply, onReply);
      waiting?.delete(reject);
      if (starting === state.activity) update({ activity: null });
      void refresh().then(() => (error ? reject(new Error(error)) : resolve(dropped)));
    };
    waiting.add(reject);
    channel.on(EVENTS.reply, onReply);
    tell(request, requestId);
  });
}

function onServerGone(): void {
  update({ activity: null });
  for (const reject of waiting ?? []) reject(new Error(SERVER_GONE));
  waiting = undefined;
}

export function connect(): void {
  void refresh();
  if (!hasServer) return;
  const channel = addons.getChannel();
  channel.on(EVENTS.verdictChanged, () => void refresh());
  // The result of a run is fetched before the run is shown as over, so that the old one never flashes.
  channel.on(EVENTS.activity, (activity: Activity) =>
    activity ? update({ activity }) : void refresh().then(() => update({ activity })),
  );
  // A story may have come to import a file that is not watched.
  channel.on('storyPrepared', () => void refresh());
  channel.on('channelWSDisconnect', onServerGone);
  tell({ type: 'hello' });
}
