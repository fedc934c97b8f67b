import type { Found } from '../../explain/element-names';
import { centreOf, move, round, scaleBox, type Box } from '../../model/geometry';
import type { Place } from '../../model/known';
import type { Subject } from '../reading';

/** CSS pixels by which something small may lie elsewhere on another system, as the text before it is wider. */
const DRIFT = 6;

const rounded = ({ x, y, width, height }: Box): Box => ({
  x: round(x),
  y: round(y),
  width: round(width),
  height: round(height),
});

/** A region of a capture, in CSS pixels. */
export const inCss = (region: Box, { facts }: Subject): Box => rounded(scaleBox(region, 1 / facts.framing.scale));

/** `patched` has the reference's values, so its elements lie where the reference has them. */
export function placeOf({ place, owner, undo, region, nth }: Found, patched: Subject): Place {
  const { elements, origin } = patched.facts;
  const element = elements?.[(owner ?? undo?.[0])?.element ?? -1];
  return place ?? { box: element ? rounded(move(element.box, -origin.x, -origin.y)) : inCss(region, patched), nth };
}

/** Whether the middle of each box lies in the other. */
export function isSamePlace(a: Box, b: Box): boolean {
  const [one, other] = [centreOf(a), centreOf(b)];
  const reach = (side: 'width' | 'height'): number => Math.max(DRIFT, Math.min(a[side], b[side]) / 2);
  return Math.abs(one.x - other.x) <= reach('width') && Math.abs(one.y - other.y) <= reach('height');
}
