import { alphaOf, distance, faded, fromHex } from '../../model/colour';
import { layersIn, type Layer, type LayerTree } from '../../model/layer';
import type { Rung } from '../../model/rung';
import { wordsIn, type Variable, type Variables } from '../../model/variables';

type Bound = NonNullable<Layer['bound']>;

/** Levels between a layer's colour and its variable's: each is rounded to 8 bits. */
const SAME = 1;

const bindingsIn = (root: Layer): [property: string, id: string][] =>
  layersIn(root).flatMap(({ bound, runs = [] }) =>
    [bound, ...runs.map((run) => run.bound)].flatMap((one) => Object.entries(one ?? {})),
  );

/** Of all variables, those that a design's layers are bound to. */
export const variablesOf = (root: Layer, all: Variables): Variables =>
  Object.fromEntries(bindingsIn(root).flatMap(([, id]) => (all[id] ? [[id, all[id]]] : [])));

/** The mode that a rung names: `dark` names "SDS Dark", and "Dark" sooner than "Dark high contrast". */
function modeNamedBy({ mode, colorScheme, rules }: Rung, modes: string[]): string | undefined {
  const said = [mode, ...Object.values(rules.globals ?? {}), colorScheme].flatMap((word) =>
    typeof word === 'string' ? [wordsIn(word)] : [],
  );
  for (const words of said.filter(({ length }) => length)) {
    const size = (name: string): number => wordsIn(name).length;
    const [best, next] = modes
      .filter((name) => words.every((word) => wordsIn(name).includes(word)))
      .sort((a, b) => size(a) - size(b));
    if (best && (!next || size(next) > size(best))) return best;
  }
  return undefined;
}

const isColour = (value: unknown): value is string => typeof value === 'string' && value.startsWith('#');
const isDrawnIn = (colour: string, value: unknown): value is string =>
  isColour(value) && distance(fromHex(value), fromHex(colour)) <= SAME;

/** A layer with each bound colour changed by `change`, which gives undefined where it does not know. */
function recoloured(layer: Layer, change: (colour: string, id: string) => string | undefined): Layer {
  let hasUnknownColour: true | undefined;
  const swap = (colour: string, property: string, bound: Bound = layer.bound ?? {}): string => {
    const next = bound[property] ? change(colour, bound[property]) : colour;
    if (!next) hasUnknownColour = true;
    return next ?? colour;
  };
  const { paint, colours, runs, children } = layer;
  // A gradient or a drawing of several colours has no one colour to change.
  if ((paint?.image && layer.bound?.['background-color']) || (!colours && layer.bound?.['icon-color']))
    hasUnknownColour = true;
  const changed = {
    paint: paint && {
      ...paint,
      fill: paint.fill && swap(paint.fill, 'background-color'),
      strokes: paint.strokes?.map((stroke) => stroke && { ...stroke, colour: swap(stroke.colour, 'border-color') }),
      shadows: paint.shadows?.map((shadow) => ({ ...shadow, colour: swap(shadow.colour, 'box-shadow') })),
    },
    colours: colours?.map((colour) => swap(colour, 'icon-color')),
    runs: runs?.map((run) => ({
      ...run,
      font: { ...run.font, colour: run.font.colour && swap(run.font.colour, 'color', run.bound ?? {}) },
    })),
  };
  return { ...layer, ...changed, hasUnknownColour, children: children?.map((child) => recoloured(child, change)) };
}

/** The mode that most of a design's bound colours are drawn in. */
function modeDrawnIn(root: Layer, variables: Variables, modes: string[]): string | undefined {
  const votes = new Map(modes.map((mode) => [mode, 0]));
  recoloured(root, (colour, id) => {
    for (const mode of modes)
      votes.set(mode, (votes.get(mode) ?? 0) + Number(isDrawnIn(colour, variables[id]?.values[mode])));
    return colour;
  });
  return [...votes].sort(([, a], [, b]) => b - a)[0]?.[0];
}

export interface Themed {
  mode: string;
  root: Layer;
  /** A size that is another in this mode, which would move the layers in ways that only Figma knows. */
  resizedBy?: string;
}

/** A design's layers in the mode of its variables that a rung names. Undefined if it names none. */
export function themed(
  { root, variables = {} }: LayerTree,
  rung: Rung,
  all: Variables,
): (Themed & { isAsDrawn: boolean }) | undefined {
  const varying = Object.values(all).filter(({ values }) => Object.keys(values).length > 1);
  const mode = modeNamedBy(rung, [...new Set(varying.flatMap(({ values }) => Object.keys(values)))]);
  if (!mode || !Object.keys(variables).length) return undefined;
  const follows = (variable: Variable | undefined): variable is Variable => !!variable && mode in variable.values;
  const siblings = [...new Set(varying.filter(follows).flatMap(({ values }) => Object.keys(values)))];
  const drawn = modeDrawnIn(root, variables, [...siblings.filter((one) => one !== mode), mode]) ?? mode;
  const change = (colour: string, id: string): string | undefined => {
    const variable = variables[id];
    if (!follows(variable)) return variable && colour;
    const [was, now] = [variable.values[drawn], variable.values[mode]];
    // A paint may have an opacity of its own, on top of its variable's.
    return isDrawnIn(colour, was) && isColour(now)
      ? faded(now, Math.min(1, alphaOf(colour) / (alphaOf(was) || 1)))
      : undefined;
  };
  const resized = Object.values(variables).find(
    (variable) =>
      follows(variable) && !isColour(variable.values[mode]) && variable.values[mode] !== variable.values[drawn],
  );
  return { mode, root: recoloured(root, change), isAsDrawn: drawn === mode, resizedBy: resized?.name };
}
