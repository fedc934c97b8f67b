import { area, bottom, intersect, move, overlaps, right, snap, type Box, type Point } from '../model/geometry';
import { changeCount } from './activity';
import { contains } from './dom/tree';
import { checkpoint, onUndo, restyle } from './dom/undo';
import { coveringElement } from './invariants/reach';
import { applyMasks, makeTransparent } from './measure/masks';
import { readScene, visibleBox, type Part, type Scene } from './measure/scene';
import { holdersOf, isScroller, portOf, scrollerAt, travelOf } from './measure/scrollers';
import { nextFrame } from './native';

/** What shows of a scroller's content at one stop. */
export interface Tile {
  /** Where it is on the page. */
  area: Box;
  viewport: Box;
  /** Where it is in the content. */
  at: Point;
  /** The next stop, unless this is the last. */
  next?: Point;
  changes: number;
}

const FAR = 1e8;
const SQUARE = Object.fromEntries(
  ['top-left', 'top-right', 'bottom-left', 'bottom-right'].map((corner) => [`border-${corner}-radius`, '0px']),
);
const UNSTUCK = { position: 'relative', top: 'auto', right: 'auto', bottom: 'auto', left: 'auto' };

/** `start` is the scroll position at the content's top left, which is negative in right-to-left and reversed flows. */
let open: { element: Element; start: Point; close(): void } | undefined;

function locate(element: Element | undefined): { scene: Scene; part?: Part } {
  const scene = readScene();
  return { scene, part: scene.parts.find((part) => part.element === element) };
}

/** Has the present scroll position restored on undo, and returns the function that does so. */
function rememberScroll(element: Element): () => void {
  const { scrollLeft: left, scrollTop: top } = element;
  const back = (): void => element.scrollTo({ left, top, behavior: 'instant' });
  onUndo(back);
  return back;
}

/** Moves only the ways that a user can. */
function scrollBy(part: Part, x: number, y: number): void {
  const { element } = part;
  const { width, height } = travelOf(part);
  rememberScroll(element);
  element.scrollBy({ left: width && x, top: height && y, behavior: 'instant' });
}

const offsetOf = ({ scrollLeft, scrollTop }: Element, start: Point): Point => ({
  x: Math.round(scrollLeft - start.x),
  y: Math.round(scrollTop - start.y),
});

/** Begins a walk through one of the last measurement's scrollers. Returns how far it was scrolled. */
export function openScroller(index: number): Point | null {
  const { part } = locate(scrollerAt(index));
  if (!part) return null;
  const { element } = part;
  const close = checkpoint();
  const back = rememberScroll(element);
  for (const holder of [part, ...holdersOf(part)])
    if (holder.style.overflow !== 'visible')
      restyle(holder.element, { transition: 'none', 'scroll-snap-type': 'none', ...SQUARE });
  // Otherwise the pointer would hover over another row at each stop. The browser looks again only after a scroll.
  for (const child of part.children) restyle(child.element, { 'pointer-events': 'none' });
  scrollBy(part, 1, 1);
  scrollBy(part, -FAR, -FAR);
  open = { element, close, start: { x: element.scrollLeft, y: element.scrollTop } };
  back();
  return offsetOf(element, open.start);
}

/** What stays in place over the content would hide a strip of it at every stop. */
function clearView({ parts, viewport }: Scene, scroller: Part): void {
  const port = intersect(portOf(scroller), scroller.clip);
  for (const part of parts) {
    const { element, style } = part;
    if (style.position === 'sticky') restyle(element, UNSTUCK);
    if (!/fixed|absolute/.test(style.position) || !overlaps(visibleBox(part), port)) continue;
    if (contains(element, scroller.element) || holdersOf(part).includes(scroller)) continue;
    const cover = coveringElement(scroller.element, intersect(visibleBox(part), port), viewport);
    if (contains(scroller.element, element) || (cover && contains(element, cover))) makeTransparent(element);
  }
}

/** Scrolls the open scroller, and those around it, until `point` of its content shows. */
export async function reveal(point: Point): Promise<void> {
  const { part } = locate(open?.element);
  if (!open || !part) return;
  const { element, start } = open;
  const before = offsetOf(element, start);
  scrollBy(part, point.x - before.x, point.y - before.y);
  const after = offsetOf(element, start);
  for (const holder of holdersOf(part).filter(isScroller)) {
    const [own, outer] = [element, holder.element].map((one) => one.getBoundingClientRect()) as [DOMRect, DOMRect];
    scrollBy(
      holder,
      own.x + element.clientLeft + point.x - after.x - outer.x - holder.element.clientLeft,
      own.y + element.clientTop + point.y - after.y - outer.y - holder.element.clientTop,
    );
  }
  await nextFrame();
}

/** What shows now that `point` has been revealed, or null if nothing does. */
export function readTile({ point, mask }: { point: Point; mask: string[] }): Tile | null {
  // A virtual list makes new rows at each stop.
  applyMasks(mask);
  const { scene, part } = locate(open?.element);
  if (!open || !part) return null;
  clearView(scene, part);
  const port = portOf(part);
  const shown = [snap(part.clip), scene.page, ...holdersOf(part).filter(isScroller).map(portOf)].reduce(
    intersect,
    port,
  );
  if (!area(shown)) return null;

  const offset = offsetOf(part.element, open.start);
  const at = move(shown, offset.x - port.x, offset.y - port.y);
  const travel = travelOf(part);
  const across = right(at) > point.x && right(at) < port.width + travel.width;
  const down = bottom(at) > point.y && bottom(at) < port.height + travel.height;
  return {
    area: shown,
    viewport: scene.viewport,
    at: { x: at.x, y: at.y },
    next: across ? { x: right(at), y: point.y } : down ? { x: 0, y: bottom(at) } : undefined,
    changes: changeCount(),
  };
}

/** Puts back all that the walk moved and restyled. */
export async function closeScroller(): Promise<void> {
  open?.close();
  open = undefined;
  await nextFrame();
}
