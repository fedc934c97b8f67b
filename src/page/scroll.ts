import type { Point } from '../model/geometry';
import { groupBy } from '../model/group';
import { nameOf } from './dom/describe';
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

/** Names what the viewport shows: what floats over the page, and the words in its flow. */
export function shownInViewport(): string[] {
  const isShown = (element: Element): boolean => {
    const { top, bottom } = element.getBoundingClientRect();
    const hasWords = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    return (
      (/fixed|absolute/.test(getComputedStyle(element).position) || (hasWords && bottom > 0 && top < innerHeight)) &&
      element.checkVisibility({ opacityProperty: true, visibilityProperty: true })
    );
  };
  // Words may change as the page is read, so they count by their place.
  const names = queryAll('*').filter(isShown).map(nameOf);
  return [...groupBy(names, (name) => [name])].flatMap(([name, all]) => all.map((_, at) => `${name} ${at}`));
}

export const shownLines = (): string[] => document.body.innerText.split('\n');
