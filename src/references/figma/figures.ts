import { join, round, type Box, type Point } from '../../model/geometry';
import type { Layer } from '../../model/layer';
import { bindingsOf } from './bindings';
import type { DesignNode } from './node';
import { colourOf, isDashed, shown } from './paints';

export const PATHS = ['VECTOR', 'BOOLEAN_OPERATION', 'STAR', 'REGULAR_POLYGON'];
const FIGURES = [...PATHS, 'RECTANGLE', 'ELLIPSE', 'LINE'];

/** CSS pixels. A shorter line is a part of an icon, such as a minus. */
const SHORTEST_LINE = 12;
/** A frame up to this wide that holds only a line is an icon of a line. */
const LARGEST_ICON = 48;

const isShown = ({ visible, opacity, absoluteBoundingBox }: DesignNode): boolean =>
  visible !== false && opacity !== 0 && !!absoluteBoundingBox;

export const childrenOf = ({ children = [], type }: DesignNode): DesignNode[] =>
  type === 'BOOLEAN_OPERATION' ? [] : children.filter(isShown);

export function boxOfNode({ absoluteBoundingBox: given }: DesignNode, { x, y }: Point): Box {
  return {
    x: round((given?.x ?? 0) - x, 2),
    y: round((given?.y ?? 0) - y, 2),
    width: round(given?.width ?? 0, 2),
    height: round(given?.height ?? 0, 2),
  };
}

/** The figures of a drawing, or undefined if the node holds anything else. */
function figuresOf(node: DesignNode): DesignNode[] | undefined {
  if (FIGURES.includes(node.type)) return [node];
  const parts = childrenOf(node).map((child) =>
    FIGURES.includes(child.type) || child.type === 'GROUP' ? figuresOf(child) : undefined,
  );
  return parts.length && parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

/** A line has no thickness but its stroke's, and is built as a thin box or a border. `turns` are quarters, clockwise. */
export function lineOf(
  node: DesignNode,
  box: Box,
  turns: number,
): Pick<Layer, 'kind' | 'box' | 'paint' | 'bound'> | undefined {
  const [fill, weight] = [colourOf(node.strokes), node.strokeWeight ?? 1];
  const isStraight = Math.min(box.width, box.height) <= 0.05 && Math.max(box.width, box.height) >= SHORTEST_LINE;
  if (!fill || !isStraight || !['LINE', 'VECTOR'].includes(node.type)) return undefined;
  // A LINE is drawn above itself, and a path along its middle.
  const before = node.type === 'VECTOR' ? weight / 2 : turns === 0 || turns === 3 ? weight : 0;
  const stroke = { width: weight, colour: fill, dashed: true };
  const isAcross = box.height < box.width;
  return {
    kind: 'box',
    bound: bindingsOf(undefined, { [isDashed(node) ? 'border-color' : 'background-color']: shown(node.strokes) }),
    paint: isDashed(node) ? { strokes: [isAcross ? stroke : null, null, null, isAcross ? null : stroke] } : { fill },
    box: isAcross ? { ...box, y: box.y - before, height: weight } : { ...box, x: box.x - before, width: weight },
  };
}

/** What is known of an icon, if the node holds one and nothing else. */
export function iconOf(
  node: DesignNode,
  origin: Point,
): Pick<Layer, 'kind' | 'colours' | 'drawn' | 'bound'> | undefined {
  const figures = figuresOf(node) ?? [];
  const [only, ...others] = figures;
  const isDivider =
    only && !others.length && lineOf(only, boxOfNode(only, origin), 0) && isLarge(boxOfNode(node, origin));
  if (isDivider || !figures.some(({ type }) => PATHS.includes(type))) return undefined;
  const colours = figures
    .filter(({ isMask }) => !isMask)
    .flatMap(({ fills, strokes }) => [colourOf(fills), colourOf(strokes)])
    .filter((colour) => colour !== undefined);
  const isOpaque = figures.every(({ opacity = 1 }) => opacity === 1) || only === node;
  return {
    kind: 'icon',
    bound: bindingsOf(undefined, {
      'icon-color': figures
        .filter(({ isMask }) => !isMask)
        .flatMap(({ fills, strokes }) => [...shown(fills), ...shown(strokes)]),
    }),
    colours: isOpaque && colours.every((colour) => colour !== null) ? [...new Set(colours)] : undefined,
    drawn: figures.map((figure) => boxOfNode(figure, origin)).reduce(join),
  };
}

const isLarge = ({ width, height }: Box): boolean => Math.max(width, height) > LARGEST_ICON;
