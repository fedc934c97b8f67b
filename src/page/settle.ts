import type { PageFault } from '../model/capture';
import { changeCount, ignoreActivityIn, lastChange } from './activity';
import { firstFatal } from './faults';
import { measure, type Measurement, type MeasureOptions } from './measure';
import { nextFrame, nextTask } from './native';
import { stabilisers } from './stabilisers';
import { forgetRestarts } from './stabilisers/animations';
import { hasRenderedStory, isRenderPending, stopAwaitingAnimations } from './storybook/render';
import { clock } from './time/clock';

export interface StepOptions {
  /** The first step of a settle only lays the page out, so that the engine learns of its requests before time moves. */
  first: boolean;
  /** How long the story asks to be given. */
  delay: number;
  mask: string[];
  /** The engine has stopped waiting for the requests that are still open. */
  skipNetwork: boolean;
  /** Measure a page that is still and does not scroll, which saves the engine a round trip. */
  measure?: MeasureOptions;
}

export interface Step {
  /** Empty when the page is still. */
  moving: string[];
  fatal?: PageFault;
  /** The document is larger than the viewport. */
  scrolls: boolean;
  /** The document's area in CSS pixels. */
  pageArea?: number;
  measured?: Measurement;
  /** The step went on timers, or on what they changed. */
  ticked?: boolean;
  /** No story was rendered in this document. */
  lacksStory?: boolean;
}

const TIMERS = 'timers';
let justTicked = false;

/** Moves the page one step towards rest. The engine looks at the network between steps. */
export async function step(options: StepOptions): Promise<Step> {
  // A document that has loaded since the settle began has not been told of it.
  const first = options.first || !clock.settling;
  if (first) {
    clock.beginSettle(options.delay);
    ignoreActivityIn(options.mask);
    forgetRestarts();
  }
  clock.setLive(false);
  if (document.readyState === 'loading') return nextTask().then(() => ({ moving: ['the document'], scrolls: false }));

  const afterTick = justTicked;
  const moving = await advance(options.skipNetwork, !first);
  justTicked = moving[0] === TIMERS;
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const scrolls = scrollWidth > innerWidth || scrollHeight > innerHeight;
  const fatal = firstFatal();
  return {
    moving,
    fatal,
    scrolls,
    pageArea: scrollWidth * scrollHeight,
    ticked: justTicked || afterTick,
    lacksStory: !hasRenderedStory(),
    measured: moving.length || scrolls || fatal ? undefined : options.measure && measure(options.measure),
  };
}

/** A screenshot makes the browser draw a frame, which can set things off. Says what it did, if anything. */
export async function movedSince({
  changes,
  skipNetwork,
}: {
  changes: number;
  skipNetwork: boolean;
}): Promise<Pick<Step, 'moving' | 'fatal'>> {
  const moving = await advance(skipNetwork, false);
  return { moving: changeCount() === changes ? moving : [`${lastChange()} kept changing`], fatal: firstFatal() };
}

async function advance(skipNetwork: boolean, mayTick: boolean): Promise<string[]> {
  const before = changeCount();
  // A framework takes one task to render and another to run its effects.
  for (let task = 0; task < 3; task++) await nextTask();

  const waits = stabilise(skipNetwork);
  if (waits.length) return nextFrame().then(() => waits);
  if (changeCount() !== before) return [`${lastChange()} kept changing`];
  if (!clock.hasDue()) return lastWaits();

  if (mayTick) await clock.tick();
  // So that the requests of this moment start before the next.
  await nextTask();
  layOut();
  return [TIMERS];
}

/** What is left once the page itself is still. */
async function lastWaits(): Promise<string[]> {
  if (isRenderPending()) {
    await nextFrame();
    stopAwaitingAnimations();
    return ["Storybook's afterEach"];
  }
  const waits = stabilisers.flatMap((stabiliser) => stabiliser.finish?.() ?? []);
  if (waits.length) await nextFrame();
  return waits;
}

/** Layout is what starts the requests for fonts and background images. */
const layOut = (): void => void document.documentElement.getBoundingClientRect();

function stabilise(skipNetwork: boolean): string[] {
  layOut();
  const needsFrame = stabilisers.filter((stabiliser) => stabiliser.apply?.()).length > 0;
  const pending = stabilisers.flatMap((stabiliser) =>
    skipNetwork && stabiliser.network ? [] : (stabiliser.pending?.() ?? []),
  );
  return needsFrame ? [...pending, `animations or observers near ${lastChange()}`] : pending;
}
