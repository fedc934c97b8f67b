// The matching of variants, run backwards: from a value in Figma to what makes it in the code.
import type { Action, EveryVariant, Recipe, StoryParameters } from '../../model/parameters';
import type { Scalars } from '../../model/rung';
import type { ArgKind } from '../../page/storybook/arg-kinds';
import type { Globals } from '../../page/storybook/preview';
import type { PropMap } from '../code-connect/connections';
import { CONTENT, keyOf, SYNONYMS, valuesIn } from './fit';

/** All that a story offers for making a variant. */
export interface Means extends Pick<StoryParameters, 'states'>, Pick<EveryVariant, 'map'> {
  args: Scalars;
  argKinds: Record<string, ArgKind>;
  props: PropMap[];
  modes: [string | undefined, Globals][];
  /** The values that the toolbar offers for each global. */
  toolbar: Record<string, string[]>;
}

/** A property of a set. `own` is the story's value, and `usual` the set's default. */
export interface Property {
  name: string;
  values: string[];
  own?: string;
  usual?: string;
}

export interface Made extends Recipe {
  mode?: string;
}

type Finder = (value: string, property: Property, means: Means, others: Property[]) => Made | undefined;

const isSame = (a: unknown, b: unknown): boolean => keyOf(String(a)) === keyOf(String(b));
const booleanOf = (value: string): boolean | undefined => ({ true: true, false: false })[keyOf(value)];
const isRest = (value: string): boolean => ['default', 'false', 'none', 'normal'].includes(keyOf(value));

/** The word that a value is asked for by: its own, or its property's if it only switches that on. */
const wordFor = (value: string, { name }: Property): string => (booleanOf(value) ? name : value);

function kindsOf({ args, argKinds }: Means): [string, ArgKind][] {
  const given = Object.entries(args).map(([name, value]) => [name, { type: typeof value, ...argKinds[name] }] as const);
  return Object.entries({ ...argKinds, ...Object.fromEntries(given) });
}

const byCodeConnect: Finder = (value, { name }, means) => {
  const known = kindsOf(means).map(([arg]) => arg);
  const args = means.props
    .filter(({ property }) => isSame(property, name))
    .flatMap(({ args: names, options }) => {
      const arg =
        names.flatMap(
          (one) => known.find((other) => other === one) ?? known.find((other) => isSame(other, one)) ?? [],
        )[0] ?? names[0];
      const given = options
        ? Object.entries(options).find(([option]) => isSame(option, value))?.[1]
        : (booleanOf(value) ?? value);
      return arg === undefined || given === undefined ? [] : [[arg, given] as const];
    });
  return args.length ? { args: Object.fromEntries(args) } : undefined;
};

const byOwnArg: Finder = (value, { name }, means) => {
  const [arg, { options, type } = {}] = kindsOf(means).find(([other]) => isSame(other, name)) ?? [];
  const given = options?.find((option) => isSame(option, value)) ?? (type === 'boolean' ? booleanOf(value) : undefined);
  return arg === undefined || given === undefined ? undefined : { args: { [arg]: given } };
};

/** As `disabled` makes State=Disabled. */
const bySwitch: Finder = (value, _property, means) => {
  const [arg] =
    kindsOf(means).find(([name, { type }]) => type === 'boolean' && isSame(name, value) && !isRest(value)) ?? [];
  return arg === undefined ? undefined : { args: { [arg]: true } };
};

/** As `variant` makes Type=Primary, unless another property has that arg's name. */
const byOption: Finder = (value, _property, means, others) => {
  if (isRest(value) || booleanOf(value)) return undefined;
  const [only, ...rivals] = kindsOf(means)
    .filter(([arg]) => !CONTENT.test(arg) && !others.some(({ name }) => isSame(name, arg)))
    .flatMap(([arg, { options = [] }]) =>
      options.filter((option) => isSame(option, value)).map((option) => ({ [arg]: option })),
    );
  return only && !rivals.length ? { args: only } : undefined;
};

const ACTIONS: Record<string, Action> = { hover: { type: 'hover' }, focus: { type: 'focus' }, press: { type: 'hold' } };

const byAction: Finder = (value, property, { states = {} }) => {
  // "Active" is a pointer that is down only among a property's states, and where none of them is "Pressed".
  const isPress = isSame(value, 'active') && !property.values.some((other) => isSame(other, 'press'));
  const words = [wordFor(value, property), ...(isPress ? ['press'] : [])];
  const written = Object.entries(states).find(([state]) => words.some((word) => isSame(state, word)));
  const actions = written?.[1] ?? words.flatMap((word) => ACTIONS[keyOf(word)] ?? []);
  return actions.length ? { actions } : undefined;
};

const byMode: Finder = (value, property, { modes, toolbar }) => {
  const word = wordFor(value, property);
  const [mode, globals] =
    modes.find(
      ([name, own]) =>
        name && [name, ...Object.values(own)].some((one) => typeof one === 'string' && isSame(one, word)),
    ) ?? [];
  if (mode) return { mode, globals };
  if (isRest(value)) return undefined;
  const [global, items = []] =
    Object.entries(toolbar).find(
      ([name, own]) => own.some((item) => isSame(item, word)) && (isSame(name, property.name) || name === 'theme'),
    ) ?? [];
  const item = items.find((one) => isSame(one, word));
  return global === undefined || item === undefined ? undefined : { mode: item, globals: { [global]: item } };
};

const asItIs: Finder = (value, { own }) => (value === own || isRest(value) ? {} : undefined);

/** An arg that names no options is given the value as the story spells its own: `lg` beside `sm`, or `ghost` beside `primary`. */
const bySpelling: Finder = (value, { name, own = '' }, means) => {
  const kinds = kindsOf(means).filter(
    ([arg, { type, options }]) => type === 'string' && !options && !CONTENT.test(arg),
  );
  const [arg] =
    kinds.find(([other]) => isSame(other, name)) ?? kinds.find(([other]) => isSame(means.args[other], own)) ?? [];
  if (arg === undefined) return undefined;
  const example = String(means.args[arg] ?? '');
  if (example && example === own) return { args: { [arg]: value } };
  const familyOf = (word: string): string[] => SYNONYMS.find((words) => words.includes(keyOf(word))) ?? [];
  const isShort = example.length <= 2 && familyOf(example).includes(example);
  const short = isShort
    ? familyOf(value).findLast((word) => word.length <= Math.max(example.length, keyOf(value).startsWith('x') ? 2 : 0))
    : undefined;
  return { args: { [arg]: short ?? value.toLowerCase().replace(/\s+/g, '-') } };
};

/** What nothing names is the set's default. */
const byLeavingOut: Finder = (value, { usual }) => (usual !== undefined && isSame(value, usual) ? {} : undefined);

const FINDERS = [byCodeConnect, byOwnArg, bySwitch, byOption, byAction, byMode, asItIs, bySpelling, byLeavingOut];

/** For each value of a property, what makes it. One that the code has no way to make is absent. */
export function recipesFor(property: Property, all: Property[], means: Means): Map<string, Made> {
  const others = all.filter((other) => other !== property);
  const mapped = Object.entries(means.map ?? {}).filter(([key]) => valuesIn(key).has(keyOf(property.name)));
  const find = (value: string): Made | undefined => {
    const given = mapped.find(([key]) => valuesIn(key).get(keyOf(property.name)) === keyOf(value));
    if (given) return given[1] ? { ...given[1], mode: given[1].globals && value } : undefined;
    return FINDERS.reduce<Made | undefined>(
      (made, finder) => made ?? finder(value, property, means, others),
      undefined,
    );
  };
  const found = property.values.flatMap((value) => {
    const made = find(value);
    return made ? [[value, made] as const] : [];
  });
  // The args that make the story's own value must not stay behind in another's.
  const owned = [...new Set(found.flatMap(([, { args = {} }]) => Object.keys(args)))].filter(
    (arg) => arg in means.args,
  );
  const cleared = Object.fromEntries(owned.map((arg) => [arg, typeof means.args[arg] === 'boolean' ? false : null]));
  const canLeaveOwn = property.own === undefined || isRest(property.own) || owned.length > 0;
  return new Map(
    found.flatMap(([value, made]) => {
      if (value === property.own) return [[value, { ...made, args: {} }]];
      const isEmpty = !made.args && !made.globals && !made.actions;
      return isEmpty && !canLeaveOwn ? [] : [[value, { ...made, args: { ...cleared, ...made.args } }]];
    }),
  );
}
