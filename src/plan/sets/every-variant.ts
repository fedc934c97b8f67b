import { isDeepStrictEqual } from 'node:util';
import { figmaLink, type FigmaNode } from '../../model/figma-link';
import { groupBy } from '../../model/group';
import { LIMITS } from '../../model/limits';
import type { Action, EveryVariant } from '../../model/parameters';
import { rungId, scalarsIn, type Rung, type SetCell } from '../../model/rung';
import type { LinkRecord } from '../../model/stored';
import { tooManyVariants, unknownVariantName } from '../../wording/links';
import type { StoryPlan, StoryRung } from '../story-rungs';
import { fittingVariants, keyOf, spelledValuesIn, wishOf } from './fit';
import { recipesFor, type Made, type Property } from './recipes';

/** Focus comes first, as a key would end a hover's tooltip, and the pointer goes down last. */
const ACTION_ORDER: Action['type'][] = ['focus', 'hover', 'hold'];

function onlyFit({ variants, defaults }: LinkRecord, rung: Rung): string | undefined {
  const [only, ...others] = fittingVariants(variants, defaults, wishOf(rung));
  return others.length ? undefined : only?.name;
}

const slug = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');

/** By the properties' names, so that an id outlasts a new order of them in Figma. */
const suffixOf = (values: SetCell['values']): string =>
  rungId(
    ...Object.entries(values)
      .map(([property, value]) => slug(`${property} ${value}`))
      .sort(),
  );

/** A name in `only` or `map` that the set does not have is a typing error, or out of date. */
function checkNames({ only = {}, map = {} }: EveryVariant, set: string, properties: Property[]): void {
  const known = properties.flatMap(({ name, values }) => values.map((value) => `${name}=${value}`));
  const typed = [
    ...Object.entries(only).flatMap(([name, values]) => [values].flat().map((value) => `${name}=${value}`)),
    ...Object.keys(map),
  ];
  const keysOf = (text: string): string[] => spelledValuesIn(text).flat().map(keyOf);
  const unknown = typed.find((one) => !known.some((other) => isDeepStrictEqual(keysOf(one), keysOf(other))));
  if (unknown) throw unknownVariantName(set, unknown, known);
}

const isAmong = ({ values }: SetCell, only: EveryVariant['only'] = {}): boolean =>
  Object.entries(only).every(([name, wanted]) =>
    Object.entries(values).some(
      ([property, value]) =>
        keyOf(property) === keyOf(name) && [wanted].flat().some((one) => keyOf(one) === keyOf(value)),
    ),
  );

function rungFor(story: StoryPlan, cell: SetCell, id: string, parts: [property: string, Made][]): StoryRung {
  const all = parts.map(([, made]) => made);
  const args = Object.fromEntries(all.flatMap((made) => Object.entries(made.args ?? {})));
  const [firstMode, firstGlobals = {}] = story.means.modes[0] ?? [];
  const rank = ({ type }: Action): number => ACTION_ORDER.indexOf(type);
  const planned = story.rungFor({
    mode: all.findLast(({ mode }) => mode)?.mode ?? firstMode,
    globals: Object.fromEntries([firstGlobals, ...all.map((made) => made.globals ?? {})].flatMap(Object.entries)),
    actions: all
      .map(({ actions = [] }) => actions)
      .sort(([a], [b]) => (a ? rank(a) : 0) - (b ? rank(b) : 0))
      .flat(),
    firstMode: true,
    resting: true,
  });
  const { rules } = planned.rung;
  const byArgs = parts.filter(([, made]) => Object.keys(made.args ?? {}).length && !made.actions && !made.globals);
  return {
    ...planned,
    args,
    rung: {
      ...planned.rung,
      id,
      figmaUrl: rules.sharedLink,
      cell: { variant: cell.variant, args, byArgs: byArgs.map(([property]) => property) },
      rules: {
        ...rules,
        ref: undefined,
        variant: undefined,
        lacking: undefined,
        args: scalarsIn({ ...rules.args, ...args }),
      },
    },
  };
}

/** A story's rungs, and one more for each variant of its set that none of the `written` ones shows. */
export function withEveryVariant(story: StoryPlan, written: Rung[], node: FigmaNode, set: LinkRecord): StoryRung[] {
  const [first, ...others] = story.rungs;
  if (!first) return [];
  const settings = typeof story.variants === 'object' ? story.variants : {};
  const all = [...new Map(set.variants.map((one) => [one.name, one])).values()].map(({ name, box }): SetCell => ({
    variant: name,
    values: Object.fromEntries(spelledValuesIn(name)),
    box,
  }));
  const ownVariant = onlyFit(set, first.rung);
  const own = all.find(({ variant }) => variant === ownVariant)?.values ?? {};
  const usual = new Map(Object.entries(set.defaults).map(([name, value]) => [keyOf(name), value]));
  const properties = [
    ...groupBy(
      all.flatMap(({ values }) => Object.entries(values)),
      ([name]) => [name],
    ),
  ].map(([name, pairs]): Property => ({
    name,
    values: [...new Set(pairs.map(([, value]) => value))],
    own: own[name],
    usual: usual.get(keyOf(name)),
  }));
  checkNames(settings, set.name, properties);
  const wanted = all.filter((cell) => isAmong(cell, settings.only));
  if (wanted.length > LIMITS.variants) throw tooManyVariants(set.name, wanted.length, properties[0]);

  const means = { ...story.means, map: settings.map };
  const recipes = new Map(properties.map((property) => [property.name, recipesFor(property, properties, means)]));
  const covered = new Map(written.toReversed().map((rung) => [onlyFit(set, rung), rung.id]));
  const taken = new Set(story.rungs.map(({ rung }) => rung.id));
  const made: StoryRung[] = [];
  const cells = wanted.map((cell): SetCell => {
    if (covered.has(cell.variant)) return { ...cell, rung: covered.get(cell.variant) };
    const parts: [string, Made][] = [];
    for (const [property, value] of Object.entries(cell.values)) {
      const recipe = recipes.get(property)?.get(value);
      if (!recipe) return { ...cell, lacks: `${property}=${value}` };
      parts.push([property, recipe]);
    }
    // Values that differ only in their signs, such as -1 and 1, have one slug.
    let id = rungId(first.rung.base, suffixOf(cell.values) || slug(cell.variant));
    while (taken.has(id)) id += '-';
    taken.add(id);
    made.push(rungFor(story, cell, id, parts));
    return { ...cell, rung: id };
  });
  const setPlan = { name: set.name, link: figmaLink(node), own, cells };
  return [{ ...first, rung: { ...first.rung, rules: { ...first.rung.rules, setPlan } } }, ...others, ...made];
}
