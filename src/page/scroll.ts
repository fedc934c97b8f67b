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

export async function scrollTo([left, top]: [number, number]): Promise<void> {
  window.scrollTo({ left, top, behavior: 'instant' });
  await nextFrame();
}
