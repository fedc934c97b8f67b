export interface Size {
  width: number;
  height: number;
}
export interface Point {
  x: number;
  y: number;
}
export interface Box extends Point, Size {}

export const right = (box: Box): number => box.x + box.width;
export const bottom = (box: Box): number => box.y + box.height;
export const area = (size: Size): number => size.width * size.height;
export const formatSize = (size: Size): string => `${round(size.width)}×${round(size.height)}`;
export const round = (value: number, digits = 1): number => Number(value.toFixed(digits));

export const fromEdges = (x: number, y: number, toX: number, toY: number): Box => ({
  x,
  y,
  width: Math.max(0, toX - x),
  height: Math.max(0, toY - y),
});

export const intersect = (a: Box, b: Box): Box =>
  fromEdges(Math.max(a.x, b.x), Math.max(a.y, b.y), Math.min(right(a), right(b)), Math.min(bottom(a), bottom(b)));

export const overlaps = (a: Box, b: Box): boolean => area(intersect(a, b)) > 0;

export const join = (a: Box, b: Box): Box =>
  fromEdges(Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(right(a), right(b)), Math.max(bottom(a), bottom(b)));

/** The box around all that are not empty. */
export function union(boxes: readonly (Box | undefined)[]): Box | undefined {
  const filled = boxes.filter((box): box is Box => !!box && area(box) > 0);
  return filled.length ? filled.reduce(join) : undefined;
}

export const centreOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });

/** Whether `inner` lies in `outer`, or at most `slack` beyond it. */
export const holds = (outer: Box, inner: Box, slack = 1): boolean =>
  inner.x >= outer.x - slack &&
  inner.y >= outer.y - slack &&
  right(inner) <= right(outer) + slack &&
  bottom(inner) <= bottom(outer) + slack;

/** The sum of the distances between two boxes' edges. */
export const apart = (a: Box, b: Box): number =>
  Math.abs(a.x - b.x) + Math.abs(a.y - b.y) + Math.abs(right(a) - right(b)) + Math.abs(bottom(a) - bottom(b));

export const grow = (box: Box, by: number): Box => fromEdges(box.x - by, box.y - by, right(box) + by, bottom(box) + by);
export const move = (box: Box, x: number, y: number): Box => ({
  x: box.x + x,
  y: box.y + y,
  width: box.width,
  height: box.height,
});
export const scaleBox = (box: Box, by: number): Box => ({
  x: box.x * by,
  y: box.y * by,
  width: box.width * by,
  height: box.height * by,
});
export const boxOf = (size: Size): Box => ({ x: 0, y: 0, width: size.width, height: size.height });

export const roundOut = (box: Box): Box =>
  fromEdges(Math.floor(box.x), Math.floor(box.y), Math.ceil(right(box)), Math.ceil(bottom(box)));

/** Rounds each edge, as a browser does when it paints a box. */
export const snap = (box: Box): Box =>
  fromEdges(Math.round(box.x), Math.round(box.y), Math.round(right(box)), Math.round(bottom(box)));

/** Maps a box on the page, in CSS pixels, into an image whose top left corner shows `origin`. */
export const toImage = (box: Box, view: { origin: Point; scale: number }): Box =>
  scaleBox(move(box, -view.origin.x, -view.origin.y), view.scale);

/** A round corner's edge crosses the diagonal this share of its radius in. */
export const CORNER_DEPTH = 1 - Math.SQRT1_2;
