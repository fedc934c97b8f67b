import { area, intersect, type Box } from '../../model/geometry';
import { describe } from '../dom/describe';
import { readScene, visibleBox } from '../measure/scene';
import { coveringElement } from './reach';

/** The middle, and a point in each quarter. */
const PROBES = [
  [0.5, 0.5],
  [0.25, 0.25],
  [0.75, 0.25],
  [0.25, 0.75],
  [0.75, 0.75],
] as const;

/** Why a user cannot see the element, or null if they can. */
export function occlusionOf(selector: string): string | null {
  // Hit testing skips what ignores the pointer, though it covers all the same.
  const hittable = new CSSStyleSheet();
  hittable.replaceSync('* { pointer-events: auto !important }');
  document.adoptedStyleSheets.push(hittable);
  try {
    const { parts, viewport } = readScene();
    const part = parts.find(({ element }) => element.matches(selector));
    if (!part?.visible) return `${selector} is not visible`;
    const seen = intersect(visibleBox(part), viewport);
    if (!area(seen)) return `${selector} is off screen`;
    const points = PROBES.map(([x, y]): Box => ({
      x: seen.x + seen.width * x,
      y: seen.y + seen.height * y,
      width: 0,
      height: 0,
    }));
    const cover = points
      .map((point) => coveringElement(part.element, point, viewport))
      .find((found) => parts.some(({ element, visible }) => visible && element === found));
    return cover ? `${selector} is covered by ${describe(cover)}` : null;
  } finally {
    document.adoptedStyleSheets.pop();
  }
}
