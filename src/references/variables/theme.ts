import { alphaOf, distance, faded, fromHex } from '../../model/colour';
import { layersIn, type Layer } from '../../model/layer';
import type { Rung } from '../../model/rung';
import { wordsIn, type Collection, type Variables } from '../../model/variables';
import { modeNamed, ownWordsOf, saidBy } from './modes';
import type { Collections, Held, Value, View } from './resolve';

type Bound = NonNullable<Layer['bound']>;

/** Levels between a layer's colour and its variable's: each is rounded to 8 bits. */
const SAME = 1;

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

/** A bound value as the design shows it. Undefined for a size that its layer does not keep. */
interface Binding {
  id: string;
  shown?: Value;
}

function sizesOf({ padding = [], gap, paint, runs }: Layer): Record<string, number | null | undefined> {
  const [left, top, right, bottom] = padding;
  const font = runs?.[0]?.font;
  return {
    'padding-left': left,
    'padding-top': top,
    'padding-right': right,
    'padding-bottom': bottom,
    gap: gap?.find((one) => one),
    'border-radius': paint?.radii?.[0],
    'font-size': font?.size,
    'font-weight': font?.weight,
  };
}

function bindingsIn(root: Layer): { colours: Binding[]; sizes: Binding[] } {
  const colours: Binding[] = [];
  recoloured(root, (shown, id) => (colours.push({ id, shown }), shown));
  const sizes = layersIn(root).flatMap((layer) =>
    [layer, ...(layer.runs ?? [])]
      .flatMap(({ bound = {} }) => Object.entries(bound))
      .filter(([property]) => !/color|shadow/.test(property))
      .map(([property, id]) => ({ id, shown: sizesOf(layer)[property] ?? undefined })),
  );
  return { colours, sizes };
}

const fits = (shown: Value | undefined, value: Value | undefined): boolean =>
  isColour(shown) ? isDrawnIn(shown, value) : shown !== undefined && shown === value;

/** For each id of a design, its variable. Where collections share the id, it is of those that fit the design best. */
function heldBy(bindings: Binding[], collections: Collections): Map<string, Held[]> {
  const anyMode: View = { modesOf: (one) => collections.modesOf(one), trustsLiteral: () => true };
  const scores = new Map<Collection, number>();
  for (const { id, shown } of bindings)
    for (const held of collections.withId(id))
      if (collections.valuesOf(held, anyMode).some((value) => fits(shown, value)))
        scores.set(held.collection, (scores.get(held.collection) ?? 0) + 1);
  // An extended collection has most of its parent's values, so it must fit better to be the one.
  const scoreOf = ({ collection }: Held): number => (scores.get(collection) ?? 0) - (collection.extends ? 0.5 : 0);
  return new Map(
    bindings.map(({ id }) => {
      const best = Math.max(...collections.withId(id).map(scoreOf));
      return [id, collections.withId(id).filter((one) => scoreOf(one) === best)];
    }),
  );
}

/** Of all variables, those that a design's layers are bound to. */
export function variablesOf(root: Layer, collections: Collections): Variables {
  if (!collections.all.length) return {};
  const { colours, sizes } = bindingsIn(root);
  return Object.fromEntries(
    [...heldBy([...colours, ...sizes], collections)].flatMap(([id, [first, ...others]]) =>
      first && others.every(({ variable }) => variable.name === first.variable.name) ? [[id, first.variable]] : [],
    ),
  );
}

/** For each collection, the modes that fit most of a design's values. Of several, it is the one that `drawnFor` names. */
function modesDrawnIn(
  bindings: Binding[],
  held: Map<string, Held[]>,
  collections: Collections,
  drawnFor: Rung,
): Map<Collection, string[]> {
  const drawn = new Map(collections.all.map((one) => [one, collections.modesOf(one)]));
  for (const [collection, modes] of drawn) {
    if (modes.length < 2) continue;
    const votes = modes.map((mode) => {
      const view: View = {
        modesOf: (one) => (one === collection ? [mode] : (drawn.get(one) ?? [])),
        trustsLiteral: () => true,
      };
      return bindings.filter(({ id, shown }) =>
        held.get(id)?.some((one) => collections.valuesOf(one, view).some((value) => fits(shown, value))),
      ).length;
    });
    const best = modes.filter((_, at) => votes[at] === Math.max(...votes));
    const named = modeNamed(saidBy(drawnFor), modes);
    drawn.set(collection, named && best.includes(named) ? [named] : best);
  }
  return drawn;
}

export interface Themed {
  mode: string;
  root: Layer;
  /** The design is drawn in that mode. */
  isAsDrawn: boolean;
  /** A size that is another in this mode, which would move the layers in ways that only Figma knows. */
  resizedBy?: string;
}

/** These tell no theme from another. */
const EMPTY_WORDS = /^(default|mode|value|base|\d+)$/;

/** The layers of the design of `drawnFor`, in the modes that a rung names. Undefined if it names none. */
export function themed(root: Layer, rung: Rung, drawnFor: Rung, collections: Collections): Themed | undefined {
  const said = saidBy(rung);
  const named = new Map(
    collections.all.flatMap((one): [Collection, string][] => {
      const mode = collections.modesOf(one).length > 1 && modeNamed(said, collections.modesOf(one));
      return mode ? [[one, mode]] : [];
    }),
  );
  const { colours, sizes } = bindingsIn(root);
  const held = heldBy([...colours, ...sizes], collections);
  if (!named.size || ![...held.values()].flat().length) return undefined;
  const drawn = modesDrawnIn([...colours, ...sizes], held, collections, drawnFor);
  const switched = [...named].filter(([one, mode]) => drawn.get(one)?.join() !== mode);
  const extensions = collections.all.filter(
    (one) => one.extends && said.some((words) => wordsIn(one.name).every((word) => words.includes(word))),
  );
  const leftWords = switched.flatMap(([one, mode]) =>
    (drawn.get(one) ?? [])
      .flatMap((was) => ownWordsOf(was, collections.modesOf(one)))
      .filter((word) => !wordsIn(mode).includes(word) && !EMPTY_WORDS.test(word)),
  );

  const before: View = { modesOf: (one) => drawn.get(one) ?? [], trustsLiteral: () => true };
  const after = (unnamed: View['modesOf']): View => ({
    modesOf: (one) => {
      const mode = named.get(one);
      return mode ? [mode] : unnamed(one);
    },
    // A theme that picks another target for this mode picks from a palette. The same target may have modes of its own.
    trustsLiteral: ({ collection, variable: { aliases } }, mode) =>
      !switched.length ||
      (named.has(collection) &&
        !!drawn.get(collection)?.every((was) => aliases?.[was]?.name !== aliases?.[mode]?.name)),
    inForce: ({ id, variable }) =>
      collections.withId(id).find((one) => extensions.includes(one.collection) && one.variable.name === variable.name),
  });
  // A collection that the rung does not name may still be a theme, under other names or with its "Light" alone imported.
  const forColours = after((one) => {
    const modes = collections.modesOf(one);
    if (!switched.length) return before.modesOf(one);
    return modes.length === 1 && wordsIn(modes.join()).some((word) => leftWords.includes(word)) ? [] : modes;
  });
  const valuesOf = (id: string, view: View): (Value | undefined)[] => [
    ...new Set(held.get(id)?.flatMap((one) => collections.valuesOf(one, view))),
  ];

  const change = (colour: string, id: string): string | undefined => {
    const was = valuesOf(id, before).find((value) => isDrawnIn(colour, value));
    const [now, ...others] = valuesOf(id, forColours);
    // A paint may have an opacity of its own, on top of its variable's.
    return isColour(was) && isColour(now) && !others.length
      ? faded(now, Math.min(1, alphaOf(colour) / (alphaOf(was) || 1)))
      : undefined;
  };
  const forSizes = { ...after(before.modesOf), trustsLiteral: () => true };
  const resized = sizes.find(({ id }) => valuesOf(id, before).sort().join() !== valuesOf(id, forSizes).sort().join());
  return {
    mode: [...new Set((switched.length ? switched : [...named]).map(([, mode]) => mode))].join(', '),
    root: recoloured(root, change),
    isAsDrawn: !switched.length,
    resizedBy: resized && held.get(resized.id)?.[0]?.variable.name,
  };
}
