import { useSyncExternalStore } from 'react';
import { addons } from 'storybook/manager-api';
import * as z from 'zod';
import { EVENTS, RESULTS_PATH, type Activity, type PanelReply, type PanelRequest } from '../../src/model/panel';
import { verdictSchema, type RungResult } from '../../src/model/verdict';
import type { Results } from '../panel/types';
import { imageUrls, type ImageUrls } from '../viewer/images';

interface State {
  results: Results;
  activity: Activity;
  rungId?: string;
  reviewing?: boolean;
}

/** Relative, so that a build also works under a sub-path. */
const FOLDER = `./${RESULTS_PATH}/`;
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
    return refused.success
      ? { state: 'unreadable', problem: refused.data.problem }
      : { state: 'ready', verdict: verdictSchema.parse(body) };
  } catch {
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

export function send(request: PanelRequest): Promise<void> {
  const channel = addons.getChannel();
  const requestId = `${Date.now()}-${Math.random()}`;
  return new Promise((resolve, reject) => {
    const onReply = (reply: PanelReply): void => {
      if (reply.requestId !== requestId) return;
      channel.off(EVENTS.reply, onReply);
      void refresh().then(() => (reply.error ? reject(new Error(reply.error)) : resolve()));
    };
    channel.on(EVENTS.reply, onReply);
    channel.emit(EVENTS.request, { requestId, request });
  });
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
  // A hot reload renders the story again, and may have made its result stale.
  channel.on('storyPrepared', () => void refresh());
  channel.emit(EVENTS.request, { requestId: 'hello', request: { type: 'hello' } });
}
