// The matching of variants, run backwards: from a value in Figma to what makes it in the code.
import type { Action, EveryVariant, Recipe, StoryParameters } from '../../model/parameters';
import type { Scalars } from '../../model/rung';
import type { ArgKind } from '../../page/storybook/arg-kinds';
import type { Globals } from '../../page/storybook/preview';
import { isSameProp, needing, type PropMap } from '../code-connect/connections';
import { CONTENT, keyOf, leftOut, SYNONYMS, valuesIn } from './fit';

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

/** The story's own among these args, each taken away. */
const unset = (names: string[], { args }: Means): NonNullable<Made['args']> =>
  Object.fromEntries(
    names.filter((arg) => arg in args).map((arg) => [arg, typeof args[arg] === 'boolean' ? false : null]),
  );

function kindsOf({ args, argKinds }: Means): [string, ArgKind][] {
  const given = Object.entries(args).map(([name, value]) => [name, { type: typeof value, ...argKinds[name] }] as const);
  return Object.entries({ ...argKinds, ...Object.fromEntries(given) });
}

/** The story's arg for a prop of Code Connect. One that the story sets comes first, as it would override another. */
function argFor({ args: names }: PropMap, means: Means): string {
  const known = kindsOf(means).map(([arg]) => arg);
  const found = [
    ...Object.keys(means.args).filter((arg) => names.some((one) => isSameProp(arg, one))),
    ...names.flatMap((one) => known.find((other) => other === one) ?? known.find((other) => isSame(other, one)) ?? []),
  ];
  return found[0] ?? names[0] ?? '';
}

const mapsFor = ({ name }: Property, { props }: Means): PropMap[] =>
  props.filter(({ property }) => isSame(property, name));

const byCodeConnect: Finder = (value, property, means) => {
  const args = mapsFor(property, means).flatMap((map) => {
    const [arg, { options, filled = [] }] = [argFor(map, means), map];
    const literal = options
      ? Object.entries(options).find(([option]) => (filled.length ? option === value : isSame(option, value)))?.[1]
      : (booleanOf(value) ?? value);
    const given = filled.some((option) => isSame(option, value)) ? means.args[arg] : literal;
    return given === undefined ? [] : [[arg, given] as const];
  });
  return args.length ? { args: Object.fromEntries(args) } : undefined;
};

/** The one value that Code Connect gives no prop for is made by passing none. */
const byPassingNone: Finder = (value, property, means) => {
  const lacking = mapsFor(property, means).flatMap(needing);
  if (leftOut(keyOf(property.name), property.values.map(keyOf), lacking) !== keyOf(value)) return undefined;
  return {
    args: unset(
      mapsFor(property, means).map((map) => argFor(map, means)),
      means,
    ),
  };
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

const FINDERS = [
  byCodeConnect,
  byOwnArg,
  bySwitch,
  byOption,
  byAction,
  byMode,
  byPassingNone,
  asItIs,
  bySpelling,
  byLeavingOut,
];

/** For each value of a property, what makes it. One that the code has no way to make is absent. */
export function recipesFor(property: Property, all: Property[], means: Means): Map<string, Made> {
  const others = all.filter((other) => other !== property);
  const mapped = Object.entries(means.map ?? {}).filter(([key]) => valuesIn(key).has(keyOf(property.name)));
  const found = property.values.flatMap((value) => {
    const given = mapped.find(([key]) => valuesIn(key).get(keyOf(property.name)) === keyOf(value));
    const made = given
      ? given[1] && { ...given[1], mode: given[1].globals && value }
      : FINDERS.reduce<Made | undefined>(
          (earlier, finder) => earlier ?? finder(value, property, means, others),
          undefined,
        );
    return made ? [{ value, made, isMapped: !!given }] : [];
  });
  // The args that make the story's own value must not stay behind in another's. A map speaks only of its own value.
  const owners = found.filter(({ value, isMapped }) => !isMapped || value === property.own);
  const cleared = unset(
    owners.flatMap(({ made }) => Object.keys(made.args ?? {})),
    means,
  );
  const canLeaveOwn = property.own === undefined || isRest(property.own) || Object.keys(cleared).length > 0;
  return new Map(
    found.flatMap(({ value, made, isMapped }) => {
      const isOwn = value === property.own;
      if (isOwn && !isMapped) return [[value, { ...made, args: {} }]];
      const isEmpty = !made.args && !made.globals && !made.actions;
      return isEmpty && !canLeaveOwn && !isOwn
        ? []
        : [[value, { ...made, args: { ...(!isOwn && cleared), ...made.args } }]];
    }),
  );
}
