import { inPx } from '../../model/css';
import type { ElementNode } from '../../model/element-tree';
import { grow, holds, join, overlaps, type Box } from '../../model/geometry';
import { groupBy } from '../../model/group';
import type { Layer } from '../../model/layer';
import { SPACING } from '../limits';
import {
  describeGap,
  describeSwap,
  extentOf,
  gapAcross,
  gapsAmong,
  stripOf,
  swapsAmong,
  withoutEchoes,
  type Gap,
} from '../spacing';
import { sidesOf, spacersBetween, type End, type Spacer } from '../spacing-styles';
import { changeFrom, type LayerChange } from './proposals';
import type { TextPair } from './match-text';
import { lineageOf, type LayerNode } from './pairs';
import type { Placement } from './placement';
import { lineHeightRule } from './text-rules';

type WrongGap = Gap<Placement>;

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
  const slack = gap.from.item.kind === 'text' && gap.axis === 'x' ? SPACING.doubtful : SPACING.fit;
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
  const isOwn = wanted.family === found.family || !wanted.value;
  const property =
    found.family === 'gap' || (!isOwn && wanted.family === 'gap')
      ? 'gap'
      : found.property.replace('margin', isOwn ? 'margin' : 'padding');
  return changeFrom(
    wanted.layer,
    { element: found.node.index, box: found.node.box },
    { property, from: inPx(wanted.value), to: inPx(found.value), undo: { [found.property]: inPx(wanted.value) } },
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
    Math.abs(before.excess) > SPACING.even &&
    !(item.node.layer.hugs?.[0] && wanted === 'left' && before.excess > 0)
  )
    return changeFrom(item.node.layer, item.shape, { property: 'text-align', from: wanted, to: found });
  const after = gaps.find(({ axis, from }) => axis === before.axis && from.item === item);
  if (
    !after ||
    before.to.side > 1 ||
    Math.abs(before.excess + after.excess) > SPACING.even ||
    Math.abs(before.excess) <= SPACING.even
  )
    return undefined;
  const names = before.axis === 'x' ? ['left', 'center', 'right'] : ['top', 'center', 'bottom'];
  const nameOf = (ahead: number, behind: number): string | undefined =>
    names[Math.abs(ahead - behind) <= SPACING.even ? 1 : ahead < behind ? 0 : 2];
  const [ahead, behind] = [before.to.position - before.from.position, after.to.position - after.from.position];
  const [from, to] = [nameOf(ahead + before.excess, behind + after.excess), nameOf(ahead, behind)];
  return from && to && from !== to
    ? changeFrom(item.node.layer, item.shape, { property: 'alignment', from, to, undo: null })
    : undefined;
}

/** A single line's height shows only in the room above and below it. */
function byLineHeight({ axis, from, to, across, excess }: WrongGap): LayerChange | undefined {
  for (const { node, shape, text } of across ? [across] : axis === 'y' ? [from.item, to.item] : []) {
    const answer = text && lineHeightRule(text);
    const fits = answer && Math.sign(parseFloat(answer.from) - parseFloat(answer.to)) === Math.sign(excess);
    if (answer && (fits || answer.to === 'normal')) return changeFrom(node.layer, shape, answer);
  }
  return undefined;
}

/** The innermost boxes whose own size is wrong, among those that `isOwn` says do not follow from their content. */
function wrongSizes(items: Placement[], isOwn: (item: Placement, axis: number) => boolean): LayerChange[] {
  const wrong = items.flatMap((item) =>
    (['x', 'y'] as const).flatMap((axis, at) => {
      const gap = item.kind !== 'text' && item.kind !== 'graphic' && isOwn(item, at) ? extentOf(item, axis) : undefined;
      return gap?.wrong ? [{ item, axis }] : [];
    }),
  );
  return wrong
    .filter(
      ({ item, axis }) =>
        !wrong.some((other) => other.axis === axis && other.item !== item && holds(item.box, other.item.box)),
    )
    .map(({ item, axis }) => {
      const property = axis === 'x' ? 'width' : 'height';
      const from = inPx(item.node.layer.box[property]);
      const undo = {
        [property]: from,
        [`min-${property}`]: from,
        [`max-${property}`]: from,
        'box-sizing': 'border-box',
      };
      return changeFrom(item.node.layer, item.shape, { property, from, to: inPx(item.box[property]), undo });
    });
}

function byDistance(gap: WrongGap): LayerChange {
  const { node, shape, box } = gap.to.item;
  return { ...describeGap(gap), layer: node.layer, shape, region: box };
}

const SHORTHANDS: [name: string, sides: string[]][] = [
  ['', ['-left', '-top', '-right', '-bottom']],
  ['-inline', ['-left', '-right']],
  ['-block', ['-top', '-bottom']],
];

/** One element's equal changes on several sides are one change, as they are one declaration. */
function withShorthands(changes: LayerChange[]): LayerChange[] {
  const familyOf = ({ property }: LayerChange): string => property?.replace(/-(left|top|right|bottom)$/, '') ?? '';
  const groups = groupBy(changes, (change) => [
    [change.shape?.element, familyOf(change), change.from, change.to].join(),
  ]);
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    const has = (side: string): boolean => group.some(({ property }) => property === familyOf(first) + side);
    const [name, sides] = SHORTHANDS.find(([, all]) => all.every(has)) ?? [];
    const joined = group.filter(({ property }) => !sides || sides.some((side) => property === familyOf(first) + side));
    const undo = Object.fromEntries(joined.flatMap((change) => Object.entries(change.undo ?? {})));
    if (!sides) return group.map((change) => (change.property === 'gap' ? { ...change, undo } : change));
    const merged = { ...first, property: familyOf(first) + name, undo };
    return [merged, ...group.filter((change) => !joined.includes(change))];
  });
}

export interface SpacingScope {
  elements: ElementNode[];
  /** The story's words are its own, so only what does not follow from them counts. */
  ownWords: boolean;
  /** Where other changes have moved things. Only a gap with a cause of its own counts there. */
  displaced: Box[];
  /** Texts whose rows in the page are not the design's in height or in number. */
  resized: Set<TextPair>;
  /** Whether a change has not been ruled out. */
  isStanding(change: LayerChange): boolean;
}

/** Swapped neighbours leave every gap around them wrong, and are one change. */
export const orderChanges = (items: Placement[]): LayerChange[] =>
  swapsAmong(items).map((swap) => ({
    ...describeSwap(swap, ({ label, node }) => label ?? node.layer.name),
    layer: swap[0].node.layer,
    shape: swap[0].shape,
    region: join(swap[0].box, swap[1].box),
  }));

/** The room between a text's own lines is the line height rule's. */
export function wrongGapsAmong(items: Placement[]): WrongGap[] {
  const gaps = gapsAmong(items).filter(({ from, to }) => !(from.item.text && from.item.text === to.item.text));
  const across = items.flatMap((item) => (item.text && lineHeightRule(item.text) && gapAcross(item, gaps)) ?? []);
  return [...gaps, ...across].filter(({ wrong }) => wrong);
}

/** One change for each cause, however many things it moves. `items` are in document order. */
export function spacingChanges(
  items: Placement[],
  wrong: WrongGap[],
  { elements, ownWords, displaced, resized, isStanding }: SpacingScope,
): LayerChange[] {
  const isMoved = ownWords || displaced.length > 0;
  const besideResized = ({ axis, from, to, across }: WrongGap): boolean =>
    axis === 'y' && [from.item, to.item, across].some((item) => item?.text && resized.has(item.text));
  // What other words push about says nothing, and a coincidence of values must not make it a change.
  const isRigid = ({ from, to }: WrongGap): boolean =>
    Math.abs(to.item.leeway.narrowed[to.side] - from.item.leeway.narrowed[from.side]) < SPACING.rigid;
  const between = wrong.filter(({ across }) => !across);
  const bySpacing = (gap: WrongGap): LayerChange | undefined =>
    (isRigid(gap) || !isMoved ? byStyles(gap, elements) : undefined) ?? byAlignment(gap, between);
  const causes = wrong
    .filter((gap) => !besideResized(gap))
    .flatMap((gap) => {
      const cause = byLineHeight(gap) ?? (gap.across ? undefined : bySpacing(gap));
      return cause ? [{ ...cause, isInferred: true }] : [];
    });
  const named = withShorthands(causes).filter(isStanding);
  if (named.length) return named;

  const holdsResized = ({ box }: Placement): boolean =>
    items.some((item) => item.text && resized.has(item.text) && holds(box, item.box));
  // A design with no auto layout does not say whether a size or a padding is meant, and a trial can.
  const isPadded = ({ node, shape }: Placement, axis: number): boolean =>
    !node.layer.fixed?.[axis] && !node.layer.padding && !!sidesOf(elements[shape.element]?.styles.padding)[axis];
  const sizes = wrongSizes(items, (item, axis) =>
    isMoved
      ? !!item.node.layer.fixed?.[axis] &&
        !!axis &&
        !holdsResized(item) &&
        !displaced.some((box) => overlaps(box, item.box))
      : item.kind === 'box' && !item.node.layer.hugs?.[axis] && !isPadded(item, axis) && !(axis && holdsResized(item)),
  ).filter(isStanding);
  if (sizes.length || ownWords) return sizes;
  const isApart = (gap: WrongGap): boolean => {
    const row = grow(stripOf(gap), Math.abs(gap.excess));
    return gap.axis === 'y' && !displaced.some((box) => box.y < row.y + row.height && box.y + box.height > row.y);
  };
  return withoutEchoes(between)
    .filter((gap) => Math.abs(gap.excess) > SPACING.doubtful && !besideResized(gap) && (!isMoved || isApart(gap)))
    .map(byDistance)
    .filter(isStanding);
}
