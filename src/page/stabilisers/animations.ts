import { overlaps } from '../../model/geometry';
import { override } from '../dom/override';
import { allRoots } from '../dom/tree';
import { onUndo } from '../dom/undo';
import type { Stabiliser } from './types';

/** An animation that starts again each time it ends is endless in all but name. */
const MAX_RESTARTS = 24;
let finishes = new WeakMap<Element, number>();

export function forgetRestarts(): void {
  finishes = new WeakMap();
}

const targetOf = ({ effect }: Animation): Element =>
  (effect instanceof KeyframeEffect && effect.target) || document.documentElement;

/** How many moments of an animation are looked at for the one that shows most. */
const MOMENTS = 8;

/** For each element that only a cancelled animation showed, how to show it as that did. */
const held: (() => () => void)[] = [];

/** How much of a target shows, from 0 to 1. The size of a pseudo-element is not known. */
function shareShown(target: Element, pseudo: string | undefined): number {
  const { opacity, visibility, transform, scale, width, height } = getComputedStyle(target, pseudo);
  const { a, b, c, d } = new DOMMatrix(transform);
  const isFlat = width === '0px' || height === '0px' || visibility !== 'visible' || parseFloat(scale) === 0;
  const [box, clip] = [target, target.parentElement ?? target].map((one) => one.getBoundingClientRect()) as [
    DOMRect,
    DOMRect,
  ];
  const isCutOff =
    !pseudo && getComputedStyle(target.parentElement ?? target).overflow !== 'visible' && !overlaps(box, clip);
  return isFlat || isCutOff ? 0 : Number(opacity) * Math.min(1, Math.abs(a * d - b * c));
}

/** Cancels an animation. If its target is then gone, keeps the values of the moment at which most of it showed. */
function cancel(animation: Animation): void {
  const { effect } = animation;
  const target = effect instanceof KeyframeEffect && effect.target;
  if (!target) return animation.cancel();
  const pseudo = effect.pseudoElement ?? undefined;
  const properties = [...new Set(effect.getKeyframes().flatMap(Object.keys))].filter(
    (key) => key in getComputedStyle(target) && key !== 'offset',
  );
  const { delay = 0, duration } = effect.getComputedTiming();
  const moments = Array.from({ length: MOMENTS }, (_, at) => {
    animation.currentTime = Math.max(0, delay) + (Number(duration) * (at + 0.5)) / MOMENTS;
    const style = getComputedStyle(target, pseudo);
    return {
      share: shareShown(target, pseudo),
      styles: Object.fromEntries(properties.map((key) => [key, String(Reflect.get(style, key))])),
    };
  });
  animation.cancel();
  const best = moments.reduce((a, b) => (b.share > a.share ? b : a));
  if (best.share > 0 && shareShown(target, pseudo) === 0) held.push(() => override(target, best.styles, pseudo));
}

/** Shows what only an endless animation made visible. */
export function showHeldFrames(): void {
  for (const show of held.splice(0)) onUndo(show());
}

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
        cancel(animation);
      else animation.finish();
    }
    return moving.length > 0;
  },
};
