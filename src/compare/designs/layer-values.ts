import type { DesignChange } from '../../model/design-change';
import { describeGradient } from '../../model/gradient';
import type { Layer } from '../../model/layer';
import type { Font, Shadow, Stroke } from '../../model/shape';
import { px } from '../../wording/words';

export type ValueChange = Required<Pick<DesignChange, 'property' | 'from' | 'to'>>;

const NONE = 'none';
const length = (value: number): string => px(value) ?? NONE;
const distinct = (values: string[]): string => [...new Set(values)].join(', ') || NONE;

const strokeText = (stroke: Stroke | null | undefined): string =>
  stroke ? `${length(stroke.width)} ${stroke.dashed ? 'dashed' : 'solid'} ${stroke.colour}` : NONE;

const shadowText = ({ inset, x, y, blur, spread, colour }: Shadow): string =>
  `${inset ? 'inset ' : ''}${[x, y, blur, spread].map(length).join(' ')} ${colour}`;

const FONT_VALUES: Record<string, (font: Font) => string> = {
  'font-family': ({ family }) => family,
  'font-size': ({ size }) => length(size),
  'font-weight': ({ weight }) => String(weight),
  'font-style': ({ italic }) => (italic ? 'italic' : 'normal'),
  'line-height': ({ lineHeight }) => (lineHeight === null ? 'normal' : length(lineHeight)),
  'letter-spacing': ({ letterSpacing }) => length(letterSpacing),
  color: ({ colour }) => colour ?? NONE,
  'text-transform': ({ transform }) => transform,
  'text-decoration': ({ decoration }) => decoration,
  'text-align': ({ align }) => align,
};

/** The values that have one name in CSS. */
function singleValuesOf({
  paint = {},
  box,
  opacity = 1,
  gap = [],
  runs = [],
  colours = [],
}: Layer): Record<string, string> {
  const { fill = NONE, gradient, radii = [0], shadows = [] } = paint;
  // Whatever is larger than half of the box draws the same.
  const corners = radii.map((radius) => (radius >= Math.min(box.width, box.height) / 2 ? 'round' : length(radius)));
  return {
    'background-color': fill,
    'background-image': gradient ? describeGradient(gradient, box) : NONE,
    'border-radius': new Set(corners).size > 1 ? corners.join(' ') : distinct(corners),
    'box-shadow': distinct(shadows.map(shadowText)),
    opacity: String(opacity),
    gap: distinct(gap.filter((one) => one !== null).map(length)),
    'icon-color': distinct(colours),
    ...Object.fromEntries(
      Object.entries(FONT_VALUES).map(([property, read]) => [property, distinct(runs.map(({ font }) => read(font)))]),
    ),
  };
}

/** The names of a property's sides, the widest first, each with its places among top, right, bottom and left. */
const SIDES: [suffix: string, sides: number[]][] = [
  ['', [0, 1, 2, 3]],
  ['-block', [0, 2]],
  ['-inline', [1, 3]],
  ['-top', [0]],
  ['-right', [1]],
  ['-bottom', [2]],
  ['-left', [3]],
];

/** Sides that changed alike get one name. */
function changedSides(property: string, before: string[], after: string[]): ValueChange[] {
  const open = new Set([0, 1, 2, 3].filter((side) => before[side] !== after[side]));
  return SIDES.flatMap(([suffix, sides]) => {
    const [first = 0] = sides;
    const from = before[first] ?? NONE;
    const to = after[first] ?? NONE;
    if (!sides.every((side) => open.has(side) && before[side] === from && after[side] === to)) return [];
    for (const side of sides) open.delete(side);
    return [{ property: property + suffix, from, to }];
  });
}

const paddingOf = ({ padding: [left = 0, top = 0, right = 0, bottom = 0] = [] }: Layer): string[] =>
  [top, right, bottom, left].map(length);
const bordersOf = ({ paint }: Layer): string[] => [0, 1, 2, 3].map((side) => strokeText(paint?.strokes?.[side]));

export function changedValues(before: Layer, after: Layer): ValueChange[] {
  const old = singleValuesOf(before);
  return [
    ...Object.entries(singleValuesOf(after)).flatMap(([property, to]) => {
      const from = old[property] ?? NONE;
      return from === to ? [] : [{ property, from, to }];
    }),
    ...changedSides('padding', paddingOf(before), paddingOf(after)),
    ...changedSides('border', bordersOf(before), bordersOf(after)),
  ];
}

const bindingsOf = ({ bound, runs = [] }: Layer): Record<string, string> =>
  Object.fromEntries([bound, ...runs.map((run) => run.bound)].flatMap((one) => Object.entries(one ?? {})));

/** The properties that are bound to another variable. That shows only in another mode. */
export function changedBindings(before: Layer, after: Layer): ValueChange[] {
  const old = bindingsOf(before);
  const now = bindingsOf(after);
  return Object.keys({ ...old, ...now }).flatMap((property) =>
    old[property] === now[property] ? [] : [{ property, from: old[property] ?? NONE, to: now[property] ?? NONE }],
  );
}
