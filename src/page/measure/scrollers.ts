import { area, holds, snap, type Box, type Size } from '../../model/geometry';
import { groupBy } from '../../model/group';
import { nameOf } from '../dom/describe';
import { clippingParent, ownsOverflow, type Part } from './scene';

/** An element with content that a user can scroll to. */
export interface Scroller {
  name: string;
  /** The window through which its content shows, on the page. */
  port: Box;
  /** Its own index among the measured elements, and those of the ones that move when it scrolls. */
  element: number;
  carried: number[];
  /** An ancestor hides some of an iframe's window. */
  isCut?: boolean;
}

const SCROLLS = /auto|scroll/;

/** The elements behind the last measurement's scrollers. */
let found: Element[] = [];
export const scrollerAt = (index: number): Element | undefined => found[index];

/** How far a user can scroll it each way. One pixel is only rounding. */
export function travelOf({ element, style }: Part): Size {
  const along = (overflow: string, hidden: number): number => (SCROLLS.test(overflow) && hidden > 1 ? hidden : 0);
  return {
    width: along(style.overflowX, element.scrollWidth - element.clientWidth),
    height: along(style.overflowY, element.scrollHeight - element.clientHeight),
  };
}

export function isScroller(part: Part): boolean {
  if (!SCROLLS.test(part.style.overflow) || !ownsOverflow(part.element)) return false;
  const { width, height } = travelOf(part);
  return width + height > 0;
}

export function portOf({ element, box }: Part): Box {
  const { clientLeft, clientTop, clientWidth, clientHeight } = element;
  return snap({ x: box.x + clientLeft, y: box.y + clientTop, width: clientWidth, height: clientHeight });
}

/** The ancestors whose overflow applies to it, the nearest first. */
export function holdersOf({ element, style, parent }: Part): Part[] {
  const holder = clippingParent(element, style, parent);
  return holder ? [holder, ...holdersOf(holder)] : [];
}

/** The scrollers among `candidates`. Their indexes count into `listed`. */
export function findScrollers(candidates: Part[], listed: Part[]): Scroller[] {
  const scrollers = new Set(candidates.filter((part) => isScroller(part) && area(portOf(part))));
  found = [...scrollers].map(({ element }) => element);
  if (!scrollers.size) return [];
  const carriedBy = groupBy(listed.entries(), ([, part]) =>
    holdersOf(part)
      .filter((holder) => scrollers.has(holder))
      .slice(0, 1),
  );
  return [...scrollers].map((part) => ({
    name: nameOf(part.element),
    port: portOf(part),
    element: listed.indexOf(part),
    carried: carriedBy.get(part)?.map(([index]) => index) ?? [],
  }));
}

let iframes: Element[] = [];
export const iframeAt = (index: number): Element | undefined => iframes[index];

/** The iframes among `candidates`. */
export function findIframes(candidates: Part[], listed: Part[]): Scroller[] {
  const shown = candidates.filter(
    (part) => part.element instanceof HTMLIFrameElement && part.visible && area(portOf(part)),
  );
  iframes = shown.map(({ element }) => element);
  return shown.map((part) => ({
    name: nameOf(part.element),
    port: portOf(part),
    element: listed.indexOf(part),
    carried: [],
    isCut: !holds(part.clip, portOf(part)),
  }));
}
