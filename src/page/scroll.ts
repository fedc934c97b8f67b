import type { Point } from '../model/geometry';
import { describe } from './dom/describe';
import { queryAll } from './dom/tree';
import { restyle } from './dom/undo';
import { nextFrame } from './native';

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

/** Returns where it has come to. */
export async function scrollTo([left, top]: [number, number]): Promise<Point> {
  window.scrollTo({ left, top, behavior: 'instant' });
  await nextFrame();
  return { x: scrollX, y: scrollY };
}

/** Whether a user can scroll the document itself. */
export function canScroll(): boolean {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const isHidden = [document.documentElement, document.body].some((one) =>
    /hidden|clip/.test(getComputedStyle(one).overflowY),
  );
  return !isHidden && (scrollHeight > innerHeight + 1 || scrollWidth > innerWidth + 1);
}

/** Names what floats over the page, as a tooltip or a menu does. */
export const floating = (): string[] =>
  queryAll('*')
    .filter((element) => /fixed|absolute/.test(getComputedStyle(element).position))
    .filter((element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
    .map(describe);

export const shownLines = (): string[] => document.body.innerText.split('\n');
