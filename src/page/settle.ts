import type { Problem } from '../model/errors';
import { changeCount, lastChange } from './activity';
import { queryAll } from './dom/tree';
import { restyle } from './dom/undo';
import { firstFatal } from './faults';
import { nextFrame, nextTask } from './native';
import { stabilisers } from './stabilisers';
import { forgetRestarts } from './stabilisers/animations';
import { isRenderPending } from './storybook/render';
import { clock } from './time/clock';

export interface StepOptions {
  /** Set on the first step of a settle: how long the story asks to be given. */
  begin?: { delay: number };
  /** The engine has stopped waiting for the requests that are still open. */
  skipNetwork: boolean;
}

export interface Step {
  /** Empty when the page is still. */
  moving: string[];
  fatal?: Problem;
  /** The document is larger than the viewport. */
  scrolls: boolean;
}

/** Moves the page one step towards rest. The engine looks at the network between steps. */
export async function step({ begin, skipNetwork }: StepOptions): Promise<Step> {
  // A document that has loaded since the settle began has not been told of it.
  if (begin || !clock.settling) {
    clock.beginSettle(begin?.delay ?? 0);
    forgetRestarts();
  }
  clock.setLive(false);
  if (document.readyState === 'loading') return nextTask().then(() => ({ moving: ['the document'], scrolls: false }));
  // The first step only lays the page out, so that the engine learns of its requests before time moves.
  const moving = await advance(skipNetwork, !begin);
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return { moving, fatal: firstFatal(), scrolls: scrollWidth > innerWidth || scrollHeight > innerHeight };
}

async function advance(skipNetwork: boolean, mayTick: boolean): Promise<string[]> {
  const before = changeCount();
  const changing = (): string[] => (changeCount() === before ? [] : [`${lastChange()} kept changing`]);
  await nextTask();
  await nextTask();

  const waits = stabilise(skipNetwork);
  if (waits.length) {
    await nextFrame();
    return waits;
  }
  if (changing().length) return changing();
  if (clock.hasDue()) {
    if (mayTick) await clock.tick();
    // So that the requests of this moment start before the next.
    await nextTask();
    document.documentElement.getBoundingClientRect();
    return ['timers'];
  }

  await nextFrame();
  return [
    ...stabilise(skipNetwork),
    ...changing(),
    ...(clock.hasDue() ? ['timers'] : []),
    ...(isRenderPending() ? ["Storybook's afterEach"] : []),
  ];
}

function stabilise(skipNetwork: boolean): string[] {
  // Layout is what starts the requests for fonts and background images.
  document.documentElement.getBoundingClientRect();
  const needsFrame = stabilisers.filter((stabiliser) => stabiliser.apply?.()).length > 0;
  const pending = stabilisers.flatMap((stabiliser) =>
    skipNetwork && stabiliser.network ? [] : (stabiliser.pending?.() ?? []),
  );
  return needsFrame ? [...pending, `animations or observers near ${lastChange()}`] : pending;
}

/** The stops on a way through a long page that shows every part once and ends where it began. */
export function scrollStops(): [number, number][] {
  for (const element of queryAll('*'))
    if (getComputedStyle(element).contentVisibility === 'auto')
      restyle(element, { 'content-visibility': 'visible', contain: 'layout paint style' });
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const direction = getComputedStyle(document.body).direction === 'rtl' ? -1 : 1;
  const stops: [number, number][] = [];
  for (let y = 0; y < scrollHeight; y += innerHeight)
    for (let x = 0; x < scrollWidth; x += innerWidth) stops.push([x * direction, y]);
  return [...stops.slice(1), [scrollX, scrollY]];
}

export async function scrollTo([left, top]: [number, number]): Promise<void> {
  window.scrollTo({ left, top, behavior: 'instant' });
  await nextFrame();
}
