import type { PlacedShape } from '../../compare/export/deviations';
import type { Located } from '../../compare/export/locate';
import { placedOf, type Survey } from '../../compare/export/survey';
import { describeSwap, extentOf, gapsAmong, swapsAmong, type Gap, type Placed } from '../../compare/spacing';
import { sideProperty, sidesOf, spacersBetween, type End, type Spacer } from '../../compare/spacing-styles';
import { inPx } from '../../model/css';
import { ancestry, type ElementNode } from '../../model/element-tree';
import { formatSize, join, type Box, type Size } from '../../model/geometry';
import { edgesOf, mapEdges } from '../../model/edges';
import { layersIn, type LayerTree } from '../../model/layer';
import type { Leeway, Override } from '../../model/shape';
import type { Painted } from '../../page/trial';
import { nameOf, type Found } from '../element-names';
import { changeOfShape, styleGuess, type Context, type Guess } from './guess';

type WrongGap = Gap<PlacedShape>;

/** Beyond this many CSS pixels, an alignment is a likelier cause than a spacing. */
const FAR = 6;

const endOf = ({ nodes, top }: Context, { item, side }: WrongGap['from']): End => ({
  node: nodes[item.kind === 'frame' ? top : item.located.shape.element],
  side,
  inner: item.kind === 'text',
});

/** The element alone, and with all that have its name and its value, as one rule of a style sheet would. */
function scopesOf({ nodes }: Context, node: ElementNode, style: string): { element: number }[][] {
  const like = nodes.flatMap((other, element) =>
    nameOf(other) === nameOf(node) && other.styles[style] === node.styles[style] ? [{ element }] : [],
  );
  return like.length > 1 ? [like, [{ element: nodes.indexOf(node) }]] : [like];
}

function spacerGuesses(context: Context, { node, family, property, value }: Spacer, gap: WrongGap): Guess[] {
  const sides = sidesOf(node.styles[family]);
  const start = gap.axis === 'x' ? 0 : 1;
  // The room may hold this style twice, as between two padded neighbours.
  const values = new Set(
    [Math.floor(gap.excess), Math.ceil(gap.excess), Math.round(gap.excess / 2)].map((by) => Math.round(value + by)),
  );
  const groups: [name: string, properties: string[]][] = [[family === 'gap' ? 'gap' : property, [property]]];
  if (family !== 'gap' && value && sides[start] === sides[start + 2])
    groups.unshift([
      `${family}-${start ? 'block' : 'inline'}`,
      [start, start + 2].map((side) => sideProperty(family, side)),
    ]);
  if (family !== 'gap' && value && sides.every((side) => side === value)) groups.splice(1, 0, [family, [family]]);
  return [...values]
    .filter((wanted) => wanted >= 0 && wanted !== value)
    .sort((a, b) => (a % 2) - (b % 2))
    .flatMap((wanted) =>
      groups.flatMap(([name, properties]) =>
        scopesOf(context, node, family).map((scope) =>
          styleGuess(
            context,
            scope,
            name,
            [inPx(wanted), inPx(value)],
            Object.fromEntries(properties.map((one) => [one, inPx(wanted)])),
          ),
        ),
      ),
    );
}

/** The whole numbers on both sides of a measure, the nearer first. */
const nearestWhole = (value: number): number[] =>
  [Math.floor(value), Math.ceil(value)].sort((a, b) => Math.abs(a - value) - Math.abs(b - value));

function lineHeightGuesses(context: Context, { from, to, excess }: WrongGap): Guess[] {
  return [from, to].flatMap(
    ({
      item: {
        located: { shape },
      },
    }) => {
      const node = context.nodes[shape.element];
      if (!shape.font || !node) return [];
      const height = shape.font.lineHeight ?? shape.box.height;
      // A gap holds half of a line's change or all of it, and one to a line of another height lies between.
      const steps = [1, 2, 1.5].flatMap((times) => nearestWhole(excess * times));
      const values = new Set(steps.map((by) => Math.round(height) + by));
      // An inline text is as tall as the line of the block around it, at least.
      const withBlock = (scope: { element: number }[]): Override[] =>
        scope
          .flatMap(({ element }) =>
            ancestry(context.nodes[element])
              .slice(1, 2)
              .filter(({ children, text }) => children.length === 1 && !text),
          )
          .map((block) => ({ element: context.nodes.indexOf(block), styles: {} }));
      return [...values]
        .filter((value) => value > 0 && value !== Math.round(height))
        .flatMap((value) =>
          scopesOf(context, node, 'line-height').map((scope) => {
            const guess = styleGuess(context, scope, 'line-height', [
              inPx(value),
              shape.font?.lineHeight ? inPx(height) : 'normal',
            ]);
            return {
              ...guess,
              overrides: [
                ...guess.overrides,
                ...withBlock(scope).map((block) => ({ ...block, styles: { 'line-height': inPx(value) } })),
              ],
            };
          }),
        );
    },
  );
}

function alignmentGuesses(context: Context, { axis, from, to }: WrongGap): Guess[] {
  const moved = [to, from]
    .filter(({ item }) => item.kind !== 'frame')
    .flatMap(({ item }) => ancestry(context.nodes[item.located.shape.element]).slice(0, 3));
  const options = {
    'text-align': ['left', 'center', 'right'],
    'justify-content': ['flex-start', 'center', 'flex-end', 'space-between'],
    'align-items': ['flex-start', 'center', 'flex-end'],
  };
  return [...new Set(moved)].flatMap((node) =>
    Object.entries(options)
      .filter(([property]) => property !== 'text-align' || (axis === 'x' && node.text))
      .flatMap(([property, values]) => {
        const built = node.styles[property] ?? (property === 'text-align' ? 'left' : 'normal');
        return values
          .filter((value) => value !== built)
          .flatMap((value) =>
            scopesOf(context, node, property).map((scope) => styleGuess(context, scope, property, [value, built])),
          );
      }),
  );
}

function sizeGuesses(context: Context, { axis, from, to, excess }: WrongGap): Guess[] {
  const property = axis === 'x' ? 'width' : 'height';
  return [to, from].flatMap(({ item }) => {
    const element = item.kind === 'frame' ? context.top : item.located.shape.element;
    const node = context.nodes[element];
    if (!node || item.kind === 'text') return [];
    const wanted = inPx(Math.round(node.box[property] + excess));
    const styles = {
      [property]: wanted,
      [`min-${property}`]: wanted,
      [`max-${property}`]: wanted,
      'box-sizing': 'border-box',
    };
    return scopesOf(context, node, property).map((scope) =>
      styleGuess(context, scope, property, [wanted, inPx(node.box[property])], styles),
    );
  });
}

/** Only the line height parts two lines of one text, even if the right one moves what follows out of place. */
export const isWithinText = ({ axis, from: { item: a }, to: { item: b } }: WrongGap): boolean =>
  axis === 'y' &&
  a.kind === 'text' &&
  b.kind === 'text' &&
  !b.label &&
  a.located.shape.element === b.located.shape.element;

/** The styles that could give a gap its width in the design. */
export function layoutGuesses(context: Context, gap: WrongGap): Guess[] {
  const spacers = spacersBetween(endOf(context, gap.from), endOf(context, gap.to));
  const guessesFor = (set: boolean): Guess[] =>
    spacers.filter(({ value }) => !!value === set).flatMap((spacer) => spacerGuesses(context, spacer, gap));
  const aligned = alignmentGuesses(context, gap);
  const all = isWithinText(gap)
    ? lineHeightGuesses(context, gap)
    : [
        ...(Math.abs(gap.excess) > FAR ? aligned : []),
        ...guessesFor(true),
        ...(gap.axis === 'y' ? lineHeightGuesses(context, gap) : []),
        ...(Math.abs(gap.excess) > FAR ? [] : aligned),
        ...sizeGuesses(context, gap),
        ...guessesFor(false),
      ];
  return [...new Map(all.map((guess) => [JSON.stringify(guess.overrides), guess])).values()];
}

/** A spacing or a line height that the layers have too is not wrong for the sake of one that they have nowhere. */
export function fitsLayers(tree: LayerTree | undefined): (guess: Guess) => boolean {
  const layers = tree ? layersIn(tree.root) : [];
  const spacings = layers.flatMap(({ padding = [], gap = [] }) => [...padding, ...gap].flatMap((one) => one ?? []));
  const lineHeights = layers.flatMap(({ runs = [] }) => runs.flatMap(({ font }) => font.lineHeight ?? []));
  return ({ changes }) =>
    changes.every(({ property, from, to }) => {
      const given = /^(padding|margin|gap)/.test(property ?? '')
        ? spacings
        : property === 'line-height'
          ? lineHeights
          : [];
      const isGiven = (length: string | null): boolean =>
        given.some((value) => Math.abs(value - parseFloat(length ?? '')) < 1);
      return isGiven(from) || !isGiven(to) || to === inPx(0);
    });
}

/** How far the gaps of a layout are from the design's, given where a survey found each shape. */
function misplacement(survey: Survey, before: Painted, after: Painted): number {
  if (after.shapes.length !== before.shapes.length) return Infinity;
  const places = new Map(
    survey.located.map((located) => [before.shapes.indexOf(located.shape), placedOf(located, survey)]),
  );
  const moved = (placed: Placed, from: Box, to: Box, leeway: Leeway): Placed => {
    const shifts = mapEdges((side) => edgesOf(to)[side] - edgesOf(from)[side]);
    // A line's place down the page is that of its middle.
    if (placed.kind === 'text') shifts[1] = (shifts[1] + shifts[3]) / 2;
    return {
      ...placed,
      leeway,
      offsets: placed.offsets.map((offset, side) => (offset === undefined ? undefined : offset - (shifts[side] ?? 0))),
    };
  };
  const frame = placedOf(survey.frame, survey, 'frame');
  const items = [
    before.frame && after.frame ? moved(frame, before.frame, after.frame, after.leeway) : frame,
    ...after.shapes.flatMap((shape, at) => {
      const placed = places.get(at);
      return placed ? [moved(placed, placed.located.shape.box, shape.box, shape.leeway)] : [];
    }),
  ];
  const sizes = items.slice(0, 1).flatMap((whole) => [extentOf(whole, 'x') ?? [], extentOf(whole, 'y') ?? []].flat());
  return [...gapsAmong(items), ...sizes.map((size) => ({ ...size, wrong: false }))].reduce(
    (sum, { excess, wrong }) => sum + (wrong ? 2 + Math.min(20, Math.abs(excess)) : Math.min(2, Math.abs(excess)) / 4),
    0,
  );
}

/** Where two guesses do about as well, the earlier is the likelier. */
const LATER_GUESS = 0.004;

/** The two of `guesses` that bring the layout nearest to the design. `painted` has the page as it is, and then with each. */
export function likeliestLayouts({ shapes }: Context, survey: Survey, guesses: Guess[], painted: Painted[]): Guess[] {
  const [unchanged, ...layouts] = painted;
  if (!unchanged) return [];
  const before = { ...unchanged, shapes };
  const now = misplacement(survey, before, unchanged);
  return guesses
    .map((guess, at) => ({ guess, cost: misplacement(survey, before, layouts[at] ?? unchanged) + at * LATER_GUESS }))
    .filter(({ cost }) => cost < now - 1)
    .sort((a, b) => a.cost - b.cost)
    .slice(0, 2)
    .map(({ guess }) => guess);
}

/** From this likeness on, something that was found in another place is surely the same thing. */
const SURELY_ALIKE = 0.8;

export function describeSwaps(context: Context, survey: Survey): Found[] {
  const sure = survey.located.filter(({ match }) => (match?.likeness ?? 0) >= SURELY_ALIKE);
  const name = ({ label, located }: PlacedShape): string => label ?? context.nodes[located.shape.element]?.name ?? '';
  return swapsAmong(sure.map((one) => placedOf(one, survey))).map((swap) => {
    const isTold = name(swap[0]) !== name(swap[1]);
    const said = describeSwap(swap, (item) => (isTold ? name(item) : item === swap[0] ? 'this one' : 'the next'));
    return changeOfShape(context, swap[0].located.shape, {
      ...said,
      label: undefined,
      region: join(swap[0].box, swap[1].box),
    });
  });
}

/** A box's size in each image. */
export function describeSize(
  context: Context,
  { shape, offsets: [left, top, toX, toY] }: Located,
  scale: number,
): Found {
  const { width, height } = shape.box;
  const whole = (size: Size): string => formatSize({ width: Math.round(size.width), height: Math.round(size.height) });
  const design = { width: width + (toX - left) / scale, height: height + (toY - top) / scale };
  return changeOfShape(context, shape, { kind: 'size', from: whole(design), to: whole(shape.box) });
}
