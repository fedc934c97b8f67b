import { centreOf, right } from '../../model/geometry';
import { edgesOf, mapEdges } from '../../model/edges';
import type { Shape } from '../../model/shape';
import { SPACING } from '../limits';
import type { Placed } from '../spacing';
import type { PairedShape } from './proposals';
import { boxOfNodes, boxOfRuns, type TextPair } from './match-text';
import type { Anchor, LayerNode } from './pairs';

/** A layer and its counterpart, as the spacing rules take them. */
export interface Placement extends Placed {
  node: LayerNode;
  shape: PairedShape;
  text?: TextPair;
}

/** The height of capitals in em, as in most text faces. Trimmed text is measured from their top. */
const CAP_HEIGHT = 0.72;
/** A line's height in em, where the design gives none. */
const USUAL_LINE = 1.2;

export function placeBox(
  node: LayerNode,
  shape: PairedShape & Pick<Shape, 'leeway' | 'estimated'>,
  { design, page }: Anchor,
  kind: Placed['kind'],
): Placement {
  const centred = (side: number): number =>
    side % 2 ? centreOf(design).y - centreOf(page).y : centreOf(design).x - centreOf(page).x;
  const offsets = mapEdges((side) =>
    kind === 'graphic' ? centred(side) : edgesOf(design)[side] - edgesOf(page)[side],
  );
  return {
    node,
    shape,
    kind,
    box: page,
    leeway: shape.leeway,
    offsets: shape.estimated ? [] : offsets,
    precision: SPACING.precision,
  };
}

/** Where a text's rows lie in the design, and how many each side has. */
export function rowsOf({ nodes, runs }: TextPair): {
  design: number;
  page: number;
  pitch: number;
  y: number;
  height: number;
} {
  const { verticalAlign, trimmed } = nodes[0].layer;
  const fonts = nodes.flatMap(({ layer }) => layer.runs?.map(({ font }) => font) ?? []);
  const pitch = Math.round(Math.max(...fonts.map(({ lineHeight, size }) => lineHeight ?? size * USUAL_LINE)));
  const [top, last = top] = [runs[0].lines[0], runs.at(-1)?.lines.at(-1)];
  const page = 1 + Math.round((centreOf(last.box).y - centreOf(top.box).y) / (top.font?.lineHeight ?? top.box.height));
  const box = boxOfNodes(nodes);
  const leading = trimmed ? pitch - Math.max(...fonts.map(({ size }) => size)) * CAP_HEIGHT : 0;
  const room = box.height + leading;
  // Rows in a box of a fixed height take what they take in the page, with the room between its paragraphs.
  const spacing = centreOf(last.box).y - centreOf(top.box).y - (page - 1) * (top.font?.lineHeight ?? pitch);
  const height = verticalAlign === undefined ? room : page * pitch + (page > 1 ? spacing : 0);
  const y = box.y - leading / 2 + (room - height) * (verticalAlign ?? 0);
  return { design: Math.max(1, Math.round(height / pitch)), page, pitch, y, height };
}

/** The first line of a text, and its last if either side has several. `isBulleted`: its start is not that of its words. */
export function placeText(text: TextPair, isBulleted: boolean): Placement[] {
  const { nodes, runs } = text;
  const [node, design, lines] = [nodes[0], boxOfNodes(nodes), runs.flatMap((run) => run.lines)];
  const { hugs = [], trimmed, runs: [first] = [] } = node.layer;
  const level = lines.filter(({ font }) => !font?.position);
  const [top = runs[0].lines[0], last = top] = [level[0], level.at(-1)];
  if (!first || lines.some(({ estimated }) => estimated)) return [];
  const [page, rows] = [boxOfRuns(runs), rowsOf(text)];

  const { align, size } = first.font;
  const centred = centreOf(design).x - centreOf(page).x;
  const isCut = lines.some(({ tail }) => tail !== undefined);
  const left =
    hugs[0] || isCut || align === 'left' || align === 'justify'
      ? design.x - page.x
      : align === 'center'
        ? centred
        : undefined;
  const toRight = hugs[0] || align === 'right' ? right(design) - right(page) : align === 'center' ? centred : undefined;
  // Runs of several sizes share a baseline, and not a middle.
  const mixed = (Math.max(...runs.map(({ font }) => font.size)) - Math.min(...runs.map(({ font }) => font.size))) / 2;
  // A centred text's box says only where the middle of its words is, so both its edges move as that does.
  const [start, end] = [top.leeway.narrowed[0], last.leeway.narrowed[2]];
  const [startShift, endShift] = align === 'center' && !hugs[0] ? [(start + end) / 2, (start + end) / 2] : [start, end];
  const isOneRow = rows.page === 1 && rows.design === 1;
  const place = (shape: Shape, middle: number): Placement => ({
    node,
    shape,
    text,
    kind: 'text',
    label: runs[0].text,
    identity: runs[0].text,
    box: { ...page, y: shape.box.y, height: shape.box.height },
    leeway: { ...shape.leeway, narrowed: [startShift, shape.leeway.narrowed[1], endShift, shape.leeway.narrowed[3]] },
    offsets: [isBulleted ? undefined : left, middle - centreOf(shape.box).y, isCut ? undefined : toRight],
    precision: SPACING.precision + mixed + (trimmed ? size * SPACING.capHeight : 0),
    letterSpacing: shape.font?.letterSpacing,
  });
  return isOneRow
    ? [place(top, rows.y + rows.height / 2)]
    : [place(top, rows.y + rows.pitch / 2), place(last, rows.y + rows.height - rows.pitch / 2)];
}
