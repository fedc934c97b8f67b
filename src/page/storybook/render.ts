import { reportFatal, resetFaults } from '../faults';
import { clock } from '../time/clock';
import { reseed } from '../time/install';
import { connect, globalsOf, type Channel, type Globals } from './preview';

let phase = 'idle';
let played: (() => void) | undefined;
let changedGlobals: string[] = [];

export const renderPhase = (): string => phase;
export const isRenderPending = (): boolean => phase === 'completing' || phase === 'afterEach';

/** Storybook waits for every animation to end, which one that follows the scroll position never does. */
export function stopAwaitingAnimations(): void {
  if (phase === 'completing') clock.expireLimits();
}

const FAILURES = ['storyThrewException', 'storyErrored', 'playFunctionThrewException', 'storyMissing'] as const;

export function listenToStorybook(channel: Channel): void {
  // A failed play function still finishes with the status "success", so only these events can be trusted.
  for (const event of FAILURES)
    channel.on(event, (error: unknown) => {
      if (!played) return;
      reportFatal(event, error);
      played();
    });
  // A story can change globals itself, and those must be put back too.
  channel.on('updateGlobals', ({ globals }: { globals: Globals }) => changedGlobals.push(...Object.keys(globals)));
  channel.on('storyRenderPhaseChanged', ({ newPhase }: { newPhase: string }) => {
    if (!played) return;
    phase = newPhase;
    // Started only now, so that the timer of Storybook's own spinner cannot move the story's time.
    if (phase === 'loading' && !clock.running) {
      clock.start();
      reseed();
    }
    if (phase === 'playing') clock.nudge();
    // Storybook now sets a timer to wait for animations, which is not the story's to wait for.
    if (phase === 'completing') clock.hurryNewTimers();
    if (phase === 'completing' || phase === 'completed') {
      clock.setLive(false);
      played();
    }
  });
}

/** Resolves when the story has rendered and played, or failed to. */
let hasRendered = false;

/** False in a document that has taken the story's place. */
export const hasRenderedStory = (): boolean => hasRendered;

export async function renderStory({
  storyId,
  globals,
  args,
  epoch,
}: {
  storyId: string;
  globals: Globals;
  /** In place of the story's own. null unsets one. */
  args?: Globals;
  epoch: number;
}): Promise<void> {
  const { preview, channel } = await connect();
  const { initialGlobals, allowedGlobalNames } = globalsOf(preview);
  clock.epoch = epoch;
  hasRendered = true;
  const { parameters, initialArgs = {} } = await preview.loadStory({ storyId });
  // Also with none, as the last render of this story may have been given some, or have changed its own.
  const kept = Object.entries({ ...initialArgs, ...args }).filter(([name]) => args?.[name] !== null);
  const store = preview.storyStoreValue?.args;
  if (store) store.argsByStoryId[storyId] = args ? Object.fromEntries(kept) : initialArgs;
  resetFaults({ ignoreUncaught: !!(Object(parameters.test) as Globals).dangerouslyIgnoreUnhandledErrors });

  // The a11y addon would run axe after every render, for nobody.
  const quiet = allowedGlobalNames.has('a11y') ? { a11y: { ...(initialGlobals.a11y as object), manual: true } } : {};
  const next = { ...Object.fromEntries(changedGlobals.map((key) => [key, initialGlobals[key]])), ...quiet, ...globals };
  changedGlobals = Object.keys(next);
  if (changedGlobals.length) await preview.onUpdateGlobals({ globals: next });

  await new Promise<void>((done) => {
    played = done;
    // Emitted, it would also reach a dev server, which warns that only a manager may send it.
    for (const listener of channel.listeners('setCurrentStory') ?? []) listener({ storyId, viewMode: 'story' });
  });
}

export async function unmountStory(): Promise<void> {
  const { preview } = await connect();
  played = undefined;
  phase = 'idle';
  clock.stop();
  await preview.teardownRender(preview.currentRender);
}
