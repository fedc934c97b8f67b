import { inPx } from '../../model/css';
import type { ElementNode } from '../../model/element-tree';
import { right } from '../../model/geometry';
import type { Layer } from '../../model/layer';
import { edgesOf, mapEdges, type Shape } from '../../model/shape';
import { extentOf, gapsAmong, type Gap, type Placed } from '../spacing';
import { spacersBetween, type End, type Spacer } from '../spacing-styles';
import { lineHeightChange } from './compare-text';
import { boxOfNodes, boxOfRuns, type TextPair } from './match-text';
import { centreOf, holds, lineageOf, valueChange, type Anchor, type LayerChange, type LayerNode } from './pairs';

/** CSS pixels by which an edge may be off: half a pixel of rounding, and a little. */
const PRECISION = 0.76;
/** Up to here, a gap is wrong only if a style can be named that makes it so. */
const DOUBTFUL = 1.3;

/** A layer and its counterpart, as the spacing rule takes them. */
export interface Placement extends Placed {
  node: LayerNode;
  shape: Pick<Shape, 'element' | 'pseudo' | 'box'>;
  text?: TextPair;
}

type WrongGap = Gap<Placement>;

export function placeBox(
  node: LayerNode,
  shape: Pick<Shape, 'element' | 'pseudo' | 'box' | 'leeway' | 'estimated'>,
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
    precision: PRECISION + (node.layer.outset ?? 0),
  };
}

/** The first line of a text, and its last if either side has several. `isBulleted`: its start is not that of its words. */
export function placeText(text: TextPair, isBulleted: boolean): Placement[] {
  const { nodes, runs } = text;
  const [node, design, lines] = [nodes[0], boxOfNodes(nodes), runs.flatMap((run) => run.lines)];
  const { hugs = [], verticalAlign, runs: [first] = [] } = node.layer;
  const [top, last = top] = [runs[0].lines[0], lines.at(-1)];
  if (!first || lines.some(({ estimated }) => estimated)) return [];
  const page = boxOfRuns(runs);
  const pitch = Math.round(
    Math.max(...nodes.flatMap(({ layer }) => layer.runs?.map(({ font }) => font.lineHeight ?? font.size * 1.2) ?? [])),
  );
  const rows = 1 + Math.round((centreOf(last.box).y - centreOf(top.box).y) / (top.font?.lineHeight ?? top.box.height));
  const height = verticalAlign === undefined ? design.height : rows * pitch;
  const y = design.y + (design.height - height) * (verticalAlign ?? 0);

  const { align } = first.font;
  const centred = centreOf(design).x - centreOf(page).x;
  const left =
    hugs[0] || align === 'left' || align === 'justify' ? design.x - page.x : align === 'center' ? centred : undefined;
  const toRight = hugs[0] || align === 'right' ? right(design) - right(page) : align === 'center' ? centred : undefined;
  // Runs of several sizes share a baseline, and not a middle.
  const mixed = (Math.max(...runs.map(({ font }) => font.size)) - Math.min(...runs.map(({ font }) => font.size))) / 2;
  // A centred text's box says only where the middle of its words is, so both its edges move as that does.
  const [start, end] = [top.leeway.narrowed[0], last.leeway.narrowed[2]];
  const [startShift, endShift] = align === 'center' && !hugs[0] ? [(start + end) / 2, (start + end) / 2] : [start, end];
  const place = (shape: Shape, middle: number): Placement => ({
    node,
    shape,
    text,
    kind: 'text',
    box: { ...page, y: shape.box.y, height: shape.box.height },
    leeway: {
      ...shape.leeway,
      narrowed: [startShift, shape.leeway.narrowed[1], endShift, shape.leeway.narrowed[3]],
    },
    offsets: [isBulleted ? undefined : left, middle - centreOf(shape.box).y, toRight],
    precision: PRECISION + mixed,
    letterSpacing: shape.font?.letterSpacing,
  });
  return rows > 1 || height > pitch * 1.5
    ? [place(top, y + pitch / 2), place(last, y + height - pitch / 2)]
    : [place(top, y + height / 2)];
}

interface DesignSpacer {
  layer: Layer;
  family: 'padding' | 'gap';
  value: number;
}

/** The paddings and the gap that the design has between two edges. */
function designSpacers({ axis, from, to }: WrongGap): DesignSpacer[] {
  const start = axis === 'x' ? 0 : 1;
  const [above, below] = [lineageOf(from.item.node), lineageOf(to.item.node)];
  const common = above.find((node) => below.includes(node));
  if (!common) return [];
  const padding = ({ layer }: LayerNode, side: number): DesignSpacer => ({
    layer,
    family: 'padding',
    value: layer.padding?.[side] ?? 0,
  });
  const crossed = (line: LayerNode[], side: number): DesignSpacer[] =>
    line.slice(1, Math.max(1, line.indexOf(common))).map((node) => padding(node, side));
  const gap = common.layer.gap?.[start];
  const own =
    common === from.item.node && from.item.kind !== 'text'
      ? [padding(common, start)]
      : common === to.item.node && to.item.kind !== 'text'
        ? [padding(common, start + 2)]
        : typeof gap === 'number'
          ? [{ layer: common.layer, family: 'gap' as const, value: gap }]
          : [];
  return [...own, ...crossed(above, start + 2), ...crossed(below, start)].sort(
    (a, b) => Number(!a.value) - Number(!b.value),
  );
}

/** A style of the page and one of the design that differ by just what the gap does. */
function byStyles(gap: WrongGap, elements: ElementNode[]): LayerChange | undefined {
  const endOf = ({ item, side }: WrongGap['from']): End => ({
    node: elements[item.shape.element],
    side,
    inner: item.kind === 'text',
  });
  const built = spacersBetween(endOf(gap.from), endOf(gap.to));
  const slack = gap.from.item.kind === 'text' && gap.axis === 'x' ? 1.3 : 0.6;
  const options = designSpacers(gap).flatMap((wanted) =>
    built.map((found) => ({ wanted, found, by: wanted.value - found.value })),
  );
  const isLike = ({ wanted, found }: (typeof options)[number]): boolean =>
    (wanted.family === 'padding') === (found.family === 'padding');
  const borderOf = ({ node, family }: Spacer): number =>
    family === 'padding' ? parseFloat(node.styles.border ?? '') || 0 : 0;
  const fits = options
    .filter(({ by, wanted, found }) => Math.abs(by) >= 0.5 && (wanted.value || found.value))
    .map((option) => ({
      ...option,
      error: Math.min(
        ...[option.by, option.by - borderOf(option.found), option.by * 2].map(
          (by, at) => Math.abs(by - gap.excess) + at * 0.05,
        ),
      ),
    }))
    .filter(({ error }) => error <= slack);
  const cost = (option: (typeof fits)[number]): number =>
    option.error + Number(!isLike(option)) + Number(!option.found.value) + Number(!option.wanted.value);
  const [best] = fits.sort((a, b) => cost(a) - cost(b));
  if (!best) return undefined;
  const { wanted, found } = best;
  // A value that the page has somewhere else in this gap was only coded in another way.
  if (built.some(({ value, node }) => value === wanted.value && value > 0 && node !== found.node) && !found.value)
    return undefined;
  const property =
    wanted.value && !isLike(best) && wanted.family === 'gap'
      ? 'gap'
      : found.family === 'margin' && wanted.value
        ? wanted.family
        : found.family;
  return valueChange(
    wanted.layer,
    { element: elements.indexOf(found.node), box: found.node.box },
    property,
    inPx(wanted.value),
    inPx(found.value),
  );
}

/** Something that has the same room in all, shared out in another way. */
function byAlignment(before: WrongGap, gaps: WrongGap[]): LayerChange | undefined {
  const { item } = before.to;
  const wanted = item.text && item.node.layer.runs?.[0]?.font.align;
  const found = item.text?.runs[0].font.align;
  if (
    before.axis === 'x' &&
    wanted &&
    found &&
    wanted !== found &&
    !(item.node.layer.hugs?.[0] && found === 'left') &&
    Math.abs(before.excess) > 2 &&
    !(item.node.layer.hugs?.[0] && wanted === 'left' && before.excess > 0)
  )
    return valueChange(item.node.layer, item.shape, 'text-align', wanted, found);
  const after = gaps.find(({ axis, from }) => axis === before.axis && from.item === item);
  if (!after || before.to.side > 1 || Math.abs(before.excess + after.excess) > 2.5 || Math.abs(before.excess) < 3)
    return undefined;
  const names = before.axis === 'x' ? ['left', 'center', 'right'] : ['top', 'center', 'bottom'];
  const nameOf = (ahead: number, behind: number): string | undefined =>
    names[Math.abs(ahead - behind) <= 2.5 ? 1 : ahead < behind ? 0 : 2];
  const [ahead, behind] = [before.to.position - before.from.position, after.to.position - after.from.position];
  const [from, to] = [nameOf(ahead + before.excess, behind + after.excess), nameOf(ahead, behind)];
  return from && to && from !== to ? valueChange(item.node.layer, item.shape, 'alignment', from, to) : undefined;
}

/** A single line's height shows only in the room above and below it. */
const byLineHeight = ({ axis, from, to, excess }: WrongGap): LayerChange | undefined =>
  axis === 'y'
    ? [from, to]
        .map(({ item }) => item.text && lineHeightChange(item.text))
        .find(
          (change) =>
            change &&
            (change.to === 'normal' ||
              Math.sign(parseFloat(change.from ?? '') - parseFloat(change.to ?? '')) === Math.sign(excess)),
        )
    : undefined;

/** The innermost boxes whose own size is wrong, though it does not follow from their content. */
function wrongSizes(items: Placement[]): LayerChange[] {
  const wrong = items.flatMap((item) =>
    (['x', 'y'] as const).flatMap((axis, at) => {
      const gap = item.kind === 'box' && !item.node.layer.hugs?.[at] ? extentOf(item, axis) : undefined;
      return gap?.wrong ? [{ item, axis, gap }] : [];
    }),
  );
  return wrong
    .filter(
      ({ item, axis }) =>
        !wrong.some((other) => other.axis === axis && other.item !== item && holds(item.box, other.item.box)),
    )
    .map(({ item, axis }) => {
      const side = axis === 'x' ? 'width' : 'height';
      return valueChange(item.node.layer, item.shape, side, inPx(item.node.layer.box[side]), inPx(item.box[side]));
    });
}

function byDistance(gap: WrongGap): LayerChange {
  const { axis, to, excess } = gap;
  const [wanted] = designSpacers(gap).filter(({ value }) => value && value >= excess);
  if (wanted)
    return valueChange(
      wanted.layer,
      to.item.shape,
      wanted.family,
      inPx(wanted.value),
      inPx(Math.round(wanted.value - excess)),
    );
  const by = -Math.round(excess);
  return {
    kind: 'move',
    layer: to.item.node.layer,
    shape: to.item.shape,
    offset: axis === 'x' ? { x: by, y: 0 } : { x: 0, y: by },
    region: to.item.box,
  };
}

export interface SpacingScope {
  elements: ElementNode[];
  /** Another change has already moved things, so only gaps with a cause of their own count. */
  displaced: boolean;
  /** Texts whose size in the page is not the design's. */
  resized: Set<TextPair>;
}

/** One change for each cause, however many things it moves. `items` are in document order. */
export function compareSpacing(items: Placement[], { elements, displaced, resized }: SpacingScope): LayerChange[] {
  const wrong = gapsAmong(items).filter(
    ({ wrong: isWrong, from, to }) => isWrong && !(from.item.text && from.item.text === to.item.text),
  );
  const isOwn = ({ axis, from, to }: WrongGap): boolean =>
    axis === 'x' || ![from, to].some(({ item }) => item.text && resized.has(item.text));
  // What other words push about says nothing, and a coincidence of values must not make it a change.
  const isRigid = ({ from, to }: WrongGap): boolean =>
    Math.abs(to.item.leeway.narrowed[to.side] - from.item.leeway.narrowed[from.side]) < 0.05;
  const causes = wrong
    .filter(isOwn)
    .flatMap(
      (gap) =>
        byLineHeight(gap) ??
        (isRigid(gap) || !displaced ? byStyles(gap, elements) : undefined) ??
        byAlignment(gap, wrong) ??
        [],
    );
  if (causes.length || displaced) return causes;
  const clear = wrong.filter(({ excess }) => Math.abs(excess) > DOUBTFUL);
  const sizes = wrongSizes(items);
  return sizes.length ? sizes : clear.slice(0, 3).map(byDistance);
}
