import { allRoots } from '../dom/tree';
import type { Stabiliser } from './types';

/** An animation that starts again each time it ends is endless in all but name. */
const MAX_RESTARTS = 24;
let finishes = new WeakMap<Element, number>();

export function forgetRestarts(): void {
  finishes = new WeakMap();
}

const targetOf = ({ effect }: Animation): Element =>
  (effect instanceof KeyframeEffect && effect.target) || document.documentElement;

export const animations: Stabiliser = {
  apply() {
    const moving = allRoots()
      .flatMap((root) => root.getAnimations())
      .filter(
        ({ playState, playbackRate, timeline }) =>
          playState === 'running' && playbackRate !== 0 && timeline instanceof DocumentTimeline,
      );
    for (const target of new Set(moving.map(targetOf))) finishes.set(target, (finishes.get(target) ?? 0) + 1);
    for (const animation of moving) {
      // Pausing an endless animation would leave it wherever the machine's speed had taken it.
      if (
        animation.effect?.getComputedTiming().endTime === Infinity ||
        (finishes.get(targetOf(animation)) ?? 0) > MAX_RESTARTS
      )
        animation.cancel();
      else animation.finish();
    }
    return moving.length > 0;
  },
};
