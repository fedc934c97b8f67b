import type { Change } from '../model/change';
import { bottom, fromEdges, move, right, type Box } from '../model/geometry';
import { edgesOf } from '../model/edges';
import type { Leeway, Shape } from '../model/shape';
import { SPACING } from './limits';

export type Axis = 'x' | 'y';
export type Side = 0 | 1 | 2 | 3;

/** Something in the page, and where its edges lie in the design. All is in CSS pixels. */
export interface Placed {
  kind: Shape['kind'] | 'frame';
  box: Box;
  leeway: Leeway;
  /** The design's edge less the page's; undefined for an edge that was not found. */
  offsets: (number | undefined)[];
  /** How exactly the offsets are known. */
  precision: number;
  letterSpacing?: number;
  /** The words of a text. */
  label?: string;
  /** What tells it from its neighbours, if it is surely the design's same thing. */
  identity?: string;
}

export interface Edge<Item> {
  item: Item;
  side: Side;
  position: number;
  offset: number;
}

/** The room between an edge and the nearest one before it. */
export interface Gap<Item> {
  axis: Axis;
  from: Edge<Item>;
  to: Edge<Item>;
  /** How much wider the design has it, once Figma's rounded lines are allowed for. */
  excess: number;
  /** Nothing that Figma and a browser do differently explains it. */
  wrong: boolean;
  /** How far it is beyond what they do explain. */
  beyond: number;
  /** The line of text that it runs across. */
  across?: Item;
}

const opposite = (side: Side): Side => ((side + 2) % 4) as Side;

/** A line of text has one place down the page, its middle. */
const isMiddle = ({ item, side }: Edge<Placed>): boolean => item.kind === 'text' && side === 1;

function shiftOf(edge: Edge<Placed>, layout: keyof Leeway): number {
  const shifts = edge.item.leeway[layout];
  return isMiddle(edge) ? (shifts[1] + shifts[3]) / 2 : shifts[edge.side];
}

/** The least and the most by which the design's distance between two edges may exceed the page's. */
function rangeBetween(from: Edge<Placed>, to: Edge<Placed>): [number, number] {
  const change = (layout: keyof Leeway): number => shiftOf(to, layout) - shiftOf(from, layout);
  const [rounded, borderless] = [change('rounded'), change('borderless')];
  const either = Math.abs(change('narrowed')) + Math.max(from.item.precision, to.item.precision);
  // After a text come Figma's rounding of its width, and the letter spacing that CSS adds after the last letter.
  const afterText = from.item.kind === 'text' && from.side === 2;
  const trailing = afterText ? (from.item.letterSpacing ?? 0) : 0;
  return [
    Math.min(0, rounded) + Math.min(0, borderless) - Math.max(0, trailing) - either,
    Math.max(0, rounded) + Math.max(0, borderless) - Math.min(0, trailing) + Number(afterText) + either,
  ];
}

function gapBetween<Item extends Placed>(from: Edge<Item>, to: Edge<Item>): Gap<Item> {
  const [least, most] = rangeBetween(from, to);
  const difference = to.offset - from.offset;
  const excess = difference - shiftOf(to, 'rounded') + shiftOf(from, 'rounded');
  const beyond = Math.max(least - difference, difference - most);
  return { axis: from.side % 2 ? 'y' : 'x', from, to, excess, beyond, wrong: beyond > 0 };
}

function edgeOf<Item extends Placed>(item: Item, side: Side): Edge<Item> | undefined {
  const [offset, edges] = [item.offsets[side], edgesOf(item.box)];
  if (offset === undefined || (item.kind === 'text' && side === 3)) return undefined;
  return { item, side, offset, position: item.kind === 'text' && side === 1 ? (edges[1] + edges[3]) / 2 : edges[side] };
}

/** An item's own width or height, as a gap. */
export function extentOf<Item extends Placed>(item: Item, axis: Axis): Gap<Item> | undefined {
  const start = axis === 'x' ? 0 : 1;
  const [from, to] = [edgeOf(item, start), edgeOf(item, opposite(start))];
  return from && to && gapBetween(from, to);
}

/** Boxes that only touch, or lines whose boxes just overlap, are not side by side. */
function faces(a: Box, b: Box, axis: Axis): boolean {
  const shared =
    axis === 'x'
      ? Math.min(bottom(a), bottom(b)) - Math.max(a.y, b.y)
      : Math.min(right(a), right(b)) - Math.max(a.x, b.x);
  const side = axis === 'x' ? 'height' : 'width';
  return shared > Math.min(a[side], b[side]) * SPACING.facing;
}

function gapsAlong<Item extends Placed>(items: Item[], axis: Axis): Gap<Item>[] {
  const start = axis === 'x' ? 0 : 1;
  // Where edges coincide, ends come before starts, and what is inside ends first and starts last.
  const ends = items.toReversed().flatMap((item) => edgeOf(item, opposite(start)) ?? []);
  const edges = [...ends, ...items.flatMap((item) => edgeOf(item, start) ?? [])].sort(
    (a, b) => Math.round(a.position * 2) - Math.round(b.position * 2),
  );
  return edges.flatMap((to, at) => {
    let before = at - 1;
    while (before >= 0 && !faces(edges[before]?.item.box ?? to.item.box, to.item.box, axis)) before--;
    const from = edges[before];
    // How wide a text is, is a matter of its font.
    return from && !(from.item === to.item && to.item.kind === 'text') ? [gapBetween(from, to)] : [];
  });
}

/**
 * Holds each edge against its nearest neighbour, and not against the image's corner. So roundings do not add up down
 * a long page, and a wrong padding is one wrong gap. `items` are in document order.
 */
export const gapsAmong = <Item extends Placed>(items: Item[]): Gap<Item>[] => [
  ...gapsAlong(items, 'x'),
  ...gapsAlong(items, 'y'),
];

/** From the edge above a line to the one below it. A wrong line height is shared between the two gaps of its line. */
export function gapAcross<Item extends Placed>(line: Item, gaps: Gap<Item>[]): Gap<Item> | undefined {
  const [above, below] = (['to', 'from'] as const).map((end) =>
    gaps.find((gap) => gap.axis === 'y' && gap[end].item === line),
  );
  return above && below && { ...gapBetween(above.from, below.to), across: line };
}

/** Where something has moved, the gap after it is wrong by as much the other way, though what follows has stayed. */
export const withoutEchoes = <Item extends Placed>(wrong: Gap<Item>[]): Gap<Item>[] =>
  wrong.filter(
    ({ axis, from, to, excess }) =>
      !wrong.some(
        (before) =>
          before.axis === axis &&
          before.to.position <= from.position &&
          before.excess * excess < 0 &&
          faces(before.to.item.box, from.item.box, axis) &&
          Math.abs(before.from.offset - to.offset) < Math.abs(excess) / 2,
      ),
  );

/** All that a gap says by itself: its item has moved, or has more or less room before its far edge. */
export function describeGap({ axis, to, excess }: Gap<Placed>): Pick<Change, 'kind' | 'offset'> {
  const by = -Math.round(excess);
  return { kind: to.side < 2 ? 'move' : 'size', offset: axis === 'x' ? { x: by, y: 0 } : { x: 0, y: by } };
}

/** The strip between a gap's edges. */
export function stripOf({ axis, from, to }: Gap<Placed>): Box {
  const [a, b] = [from.item.box, to.item.box];
  const [start, end] = [from.position, Math.max(to.position, from.position + 2)];
  return axis === 'x'
    ? fromEdges(start, Math.max(a.y, b.y), end, Math.min(bottom(a), bottom(b)))
    : fromEdges(Math.max(a.x, b.x), start, Math.min(right(a), right(b)), end);
}

/** Two neighbours in the page's order, which the design has the other way round. */
export type Swap<Item> = [first: Item, second: Item];

/** Texts before icons, as an icon may only have gone with its label. Each item is in one swap at most. */
export function swapsAmong<Item extends Placed>(items: Item[]): Swap<Item>[] {
  const placed = items.flatMap((item) => {
    const [x = item.offsets[2], y] = item.offsets;
    const isContent = !!item.identity && (item.kind === 'text' || item.kind === 'graphic');
    return isContent && x !== undefined && y !== undefined ? [{ item, x, y, design: move(item.box, x, y) }] : [];
  });
  const precedes = (a: Box, b: Box, axis: Axis): boolean =>
    faces(a, b, axis) && (axis === 'x' ? right(a) <= b.x + a.width / 4 : bottom(a) <= b.y + a.height / 4);
  const taken = new Set<Item>();
  const swapsOf = (isWanted: (a: Item, b: Item) => boolean): Swap<Item>[] =>
    placed.flatMap((a) =>
      placed.flatMap((b): Swap<Item>[] => {
        const isSwapped = (axis: Axis): boolean =>
          a[axis] > b[axis] && precedes(a.item.box, b.item.box, axis) && precedes(b.design, a.design, axis);
        if (
          !(isSwapped('x') || isSwapped('y')) ||
          taken.has(a.item) ||
          taken.has(b.item) ||
          a.item.identity === b.item.identity ||
          !isWanted(a.item, b.item)
        )
          return [];
        taken.add(a.item).add(b.item);
        return [[a.item, b.item]];
      }),
    );
  const ofTexts = swapsOf((a, b) => a.kind === 'text' && b.kind === 'text');
  if (ofTexts.length) return ofTexts;
  const ofIcons = swapsOf((a, b) => a.kind === 'graphic' && b.kind === 'graphic');
  return ofIcons.length ? ofIcons : swapsOf((a, b) => a.kind !== b.kind);
}

export function describeSwap<Item>(
  [first, second]: Swap<Item>,
  nameOf: (item: Item) => string,
): Pick<Change, 'kind' | 'property' | 'from' | 'to'> {
  const [a, b] = [nameOf(first), nameOf(second)];
  return { kind: 'move', property: 'order', from: `${b}, ${a}`, to: `${a}, ${b}` };
}
