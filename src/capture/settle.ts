import type { Step, StepOptions } from '../page/settle';
import { faultInPage, frozen, unsettled } from '../wording/errors/capture';
import { callIn, type Tab } from './browser/tab';
import { documentGone, wasReloaded, within } from './timeouts';

/** How long past the deadline a step may run before the page counts as frozen. */
const GRACE = 2000;

/** Playing a page's timers always ends, so a slow machine gets up to this many more timeouts for it. */
const PLAYBACK_ALLOWANCE = 4;

export interface SettleOptions {
  timeout: number;
  delay: number;
  /** What changes under these selectors does not keep the page from being still. */
  mask: string[];
}

async function stepAllFrames(tab: Tab, options: StepOptions): Promise<Step> {
  // A frame that has not loaded a document yet cannot answer, and one can be removed at any time.
  const frames = tab.page.frames().filter((frame) => frame.parentFrame() && frame.url());
  const followNavigation = (error: unknown): Step => {
    if (tab.navigates && wasReloaded(error)) return { moving: ['the page kept navigating'], scrolls: false };
    throw error;
  };
  const [main, ...inner] = await Promise.all([
    tab.call('step', options).catch(followNavigation),
    ...frames.map((frame) => callIn(frame, 'step', { ...options, measure: undefined }).catch(() => undefined)),
  ]);
  return {
    ...main,
    ticked: [main, ...inner].some((step) => step?.ticked),
    moving: [...main.moving, ...inner.flatMap((step) => step?.moving.map((what) => `${what} in an iframe`) ?? [])],
  };
}

/**
 * Brings the page to rest. Its time stands still while a request is open and jumps to the next timer when none is, so
 * things happen in the same order on any machine.
 */
export async function settle(
  tab: Tab,
  { timeout, delay, mask }: SettleOptions,
  measure?: StepOptions['measure'],
): Promise<Step> {
  const { traffic } = tab;
  let deadline = performance.now() + timeout;
  const latest = deadline + timeout * PLAYBACK_ALLOWANCE;
  const bounded = <Result>(work: Promise<Result>): Promise<Result> =>
    within(deadline + GRACE - performance.now(), work, () => frozen(timeout));
  const recent: string[] = [];

  for (let first = true; ; first = false) {
    const [events, started] = [traffic.events, performance.now()];
    const step: Step = await bounded(
      stepAllFrames(tab, {
        first,
        delay,
        mask,
        measure: traffic.busy ? undefined : measure,
        skipNetwork: traffic.hasAbandoned,
      }),
    );
    // A page that has left between two calls answers them all the same.
    if (step.lacksStory && !tab.navigates) throw documentGone();
    if (step.fatal) throw faultInPage(step.fatal);
    if (!step.moving.length && !traffic.busy && traffic.events === events) return step;

    if (step.ticked) deadline = Math.min(latest, deadline + performance.now() - started);
    recent.splice(0, recent.length - 20);
    recent.push(...step.moving, ...traffic.waitingFor());
    if (traffic.busy) {
      await bounded(tab.call('awaitNetwork'));
      await traffic.idle(deadline);
    }
    if (performance.now() >= deadline) throw unsettled(timeout, [...new Set(recent.reverse())]);
  }
}
