import { bottom, right, type Box } from './geometry';
import type { Edges, Leeway } from './shape';

export const edgesOf = (area: Box): Edges => [area.x, area.y, right(area), bottom(area)];

export const mapEdges = (value: (side: 0 | 1 | 2 | 3) => number): Edges => [value(0), value(1), value(2), value(3)];

export const NO_LEEWAY: Leeway = { rounded: [0, 0, 0, 0], borderless: [0, 0, 0, 0], narrowed: [0, 0, 0, 0] };

/**
 * By how much a text's width can differ between two versions of its font. Single letters differ by up to 0.06 em, some
 * each way, so it grows with the root of their number.
 */
export const widthLeeway = (width: number, fontSize: number): number => 0.5 + 0.085 * Math.sqrt(width * fontSize);

/** CSS pixels that a page's measured bounds have around what it paints, for anti-aliasing and rounding. */
export const PAINT_MARGIN = 4;
