import { ancestry, type ElementNode } from '../model/element-tree';
import type { Edges } from '../model/shape';
import type { Side } from './spacing';

const SIDES = ['left', 'top', 'right', 'bottom'] as const;

/** A style of an element that makes up some of the room between two edges. */
export interface Spacer {
  node: ElementNode;
  /** Such as `padding` or `gap`. */
  family: 'padding' | 'margin' | 'gap';
  /** Such as `padding-left` or `row-gap`. */
  property: string;
  value: number;
}

/** Left, top, right and bottom, from a shorthand as a browser writes it. */
export function sidesOf(shorthand = '0'): Edges {
  const [top = 0, right = top, bottom = top, left = right] = shorthand.split(' ').map((part) => parseFloat(part) || 0);
  return [left, top, right, bottom];
}

export const sideProperty = (family: string, side: number): string => `${family}-${SIDES[side]}`;

export interface End {
  node: ElementNode | undefined;
  side: Side;
  /** It is inside its element's padding, as text is. */
  inner: boolean;
}

/** The paddings, margins and gap that lie between two edges, those that are set first. */
export function spacersBetween(from: End, to: End): Spacer[] {
  const start = (from.side % 2) as Side;
  const [above, below] = [ancestry(from.node), ancestry(to.node)];
  const common = above.find((node) => below.includes(node));
  const spacer = (node: ElementNode, family: 'padding' | 'margin', side: number): Spacer => ({
    node,
    family,
    property: sideProperty(family, side),
    value: sidesOf(node.styles[family])[side] ?? 0,
  });
  const crossed = (line: ElementNode[], { inner }: End, side: number): Spacer[] =>
    line
      .slice(0, common && line.indexOf(common))
      .flatMap((node, at) => [...(at || inner ? [spacer(node, 'padding', side)] : []), spacer(node, 'margin', side)]);

  // From a box's own start the way leads inwards, and to its own end outwards.
  const entersFrom = !from.inner && from.side === start && (from.node === common || !from.node);
  const leavesTo = !to.inner && to.side !== start && (to.node === common || !to.node);
  const [row = 0, column = row] = (common?.styles.gap ?? '0').split(' ').map((part) => parseFloat(part) || 0);
  const own: Spacer[] = !common
    ? []
    : entersFrom || leavesTo
      ? [spacer(common, 'padding', entersFrom ? start : start + 2)]
      : [{ node: common, family: 'gap', property: start ? 'row-gap' : 'column-gap', value: start ? row : column }];
  return [...own, ...crossed(above, from, start + 2), ...crossed(below, to, start)].sort(
    (a, b) => Number(!a.value) - Number(!b.value),
  );
}
