import type { Lacking, Rung, Scalars } from '../../model/rung';

/** One variant of a component set, named as Figma names it: `Size=Large, State=Hover`. */
export interface Named {
  name: string;
}

/** What a rung says about which variant it shows. */
export type Wish = Pick<Rung, 'mode' | 'state'> &
  Pick<Rung['rules'], 'variant' | 'connected' | 'lacking' | 'args' | 'globals' | 'firstMode'>;

/** Words that mean the same in code and in Figma. */
export const SYNONYMS = [
  ['xs', 'xsmall', 'extrasmall'],
  ['sm', 's', 'small'],
  ['md', 'm', 'medium'],
  ['lg', 'l', 'large'],
  ['xl', 'xlarge', 'extralarge'],
  ['true', 'yes', 'on'],
  ['false', 'no', 'off'],
  ['hover', 'hovered', 'hovering'],
  ['focus', 'focused', 'focussed', 'focusvisible'],
  ['press', 'pressed', 'pressing', 'hold', 'held'],
  ['default', 'rest', 'enabled', 'idle'],
];
const MEANINGS = new Map(SYNONYMS.flatMap((words) => words.map((word) => [word, words[0] ?? word])));
/** These args hold a story's words, which may happen to be the name of an option. */
export const CONTENT = /^(children|label|text|title|placeholder|value|content|name)$/i;

/** The values of HTML's `type`, for buttons and for fields. As an arg, it is that attribute unless the set has such options. */
const HTML_TYPES = [
  /^(submit|button|reset)$/,
  /^(text|email|password|search|number|tel|url|date|time|file|checkbox|radio)$/,
];

export function keyOf(text: string | number | boolean): string {
  const bare = String(text)
    .trim()
    .replace(/^([iI]s|[hH]as)(?=[A-Z _-])/, '');
  const letters = bare
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
  return MEANINGS.get(letters) ?? letters;
}

/** Each property's value, as Figma spells them. Empty for a name that is not a variant's. */
export const spelledValuesIn = (name: string): [property: string, value: string][] =>
  name.split(',').flatMap((part): [string, string][] => {
    const [property = '', ...value] = part.split('=');
    return value.length ? [[property.trim(), value.join('=').trim()]] : [];
  });

export const valuesIn = (name: string): Map<string, string> =>
  new Map(spelledValuesIn(name).map(([property, value]) => [keyOf(property), keyOf(value)]));

/** The options of `property` that a word asks for: the one of that name, or true if the property has that name. */
const askedBy = (word: string | number | boolean | undefined, property: string, options: string[]): string[] =>
  word === undefined
    ? []
    : keyOf(word) === property && options.includes('true')
      ? ['true']
      : options.filter((option) => option === keyOf(word));

/** Whether an arg that has a property's name means something else: an HTML attribute, a story's words or a number. */
function isNamesake(name: string, value: Scalars[string], options: string[]): boolean {
  if (options.includes(keyOf(value))) return false;
  if (typeof value === 'number') return !options.some((option) => /^\d/.test(option));
  const family = name === 'type' && HTML_TYPES.find((types) => types.test(String(value)));
  return family ? !options.some((option) => family.test(option)) : CONTENT.test(name) || name === 'role';
}

/** The options that the args of a property's name ask for. Any words switch on what is only on or off. */
function askedByArgs(property: string, options: string[], args: Scalars): string[] {
  return Object.entries(args).flatMap(([name, value]) => {
    if (keyOf(name) !== property) return [];
    if (options.includes('true') && !options.includes(keyOf(value)) && typeof value === 'string')
      return [String(!!value)];
    return isNamesake(name, value, options) ? [] : [keyOf(value)];
  });
}

function wantedFor(
  property: string,
  options: string[],
  { variant = {}, connected = {}, args = {}, globals = {}, mode, state }: Wish,
): string[] {
  const named = (values: Scalars): string[] =>
    Object.entries(values).flatMap(([name, value]) => (keyOf(name) === property ? [keyOf(value)] : []));
  const others = Object.entries(args).flatMap(([name, value]) =>
    value === false || CONTENT.test(name) ? [] : askedBy(value === true ? name : value, property, options),
  );
  const inMode = [
    ...named(globals),
    ...[mode, ...Object.values(globals).filter((value) => typeof value === 'string')].flatMap((word) =>
      askedBy(word, property, options),
    ),
  ];
  const inState = askedBy(state, property, options);
  // A state is shown on top of the args, and a mode on top of both. `variant` holds for what the state does not change.
  return [
    ...new Set(
      [
        inState.length ? [...inState, ...others] : [],
        named(variant),
        inMode,
        named(connected),
        askedByArgs(property, options, args),
        others,
      ].find(({ length }) => length) ?? [],
    ),
  ];
}

/** The one option that is left when a story passes no prop for the others. Words count only if it is a plain one. */
export function leftOut(property: string, options: string[], lacking: Lacking = []): string | undefined {
  const own = lacking.filter((one) => keyOf(one.property) === property && options.includes(keyOf(one.value)));
  const [only, ...others] = options.filter((option) => !own.some(({ value }) => keyOf(value) === option));
  const isSure = own.every((one) => one.isSure) || /^(default|md|none|normal|regular)$/.test(only ?? '');
  return own.length && !others.length && isSure ? only : undefined;
}

/** The variants that fit a rung: one, or else none or several. `defaults` holds what a property is where nothing names it. */
export function fittingVariants<Variant extends Named>(
  variants: Variant[],
  defaults: Record<string, string>,
  given: Wish,
): Variant[] {
  const values = variants.map(({ name }) => valuesIn(name));
  const usual = new Map(Object.entries(defaults).map(([property, value]) => [keyOf(property), keyOf(value)]));
  const properties = [...new Set(values.flatMap((one) => [...one.keys()]))].map((property) => ({
    property,
    options: [...new Set(values.flatMap((one) => one.get(property) ?? []))],
  }));
  const isNamed = (word: string | number | boolean | undefined): boolean =>
    properties.some(({ property, options }) => askedBy(word, property, options).length);
  // Sets call the state of a pointer that is down either.
  const alias = { press: 'active', active: 'press' }[keyOf(given.state ?? '')];
  const wish = alias && !isNamed(given.state) ? { ...given, state: alias } : given;
  const overridden = Object.keys(wish.variant ?? {}).map(keyOf);
  if (overridden.some((name) => !properties.some(({ property }) => property === name))) return [];
  // The resting variant of the first mode is no design for a state or a mode that the set does not have.
  if (wish.state && !isNamed(wish.state)) return [];
  if (wish.firstMode === false && ![wish.mode, ...Object.values(wish.globals ?? {})].some(isNamed)) return [];

  const wanted = properties.map(({ property, options }) => {
    const asked = wantedFor(property, options, wish);
    const fallback =
      leftOut(property, options, wish.lacking) ??
      usual.get(property) ??
      ['default', 'false', 'md'].find((option) => options.includes(option));
    return { property, allowed: asked.length ? asked : fallback ? [fallback] : options };
  });
  return variants.filter((_, at) =>
    wanted.every(({ property, allowed }) => allowed.includes(values[at]?.get(property) ?? '')),
  );
}

export const wishOf = ({ mode, state, rules }: Rung): Wish => ({ ...rules, mode, state });

/** The component's BOOLEAN and TEXT properties that the args give another value than Figma's render shows. */
export function switchedBy(args: Scalars, properties: Record<string, string | boolean>): string[] {
  const nameOf = (text: string): string => keyOf(text.replace(/^([sS]how|[wW]ith)(?=[A-Z _-])/, ''));
  const texts = Object.values(properties).filter((value) => typeof value === 'string');
  const isSwitched = (property: string, usual: string | boolean, [name, value]: [string, Scalars[string]]): boolean => {
    if (nameOf(name) !== nameOf(property))
      return (
        typeof usual === 'string' &&
        texts.length === 1 &&
        /^(children|label|text)$/.test(name) &&
        String(value) !== usual
      );
    return typeof usual === 'boolean' ? !!value !== usual : typeof value !== 'boolean' && String(value) !== usual;
  };
  return Object.entries(properties).flatMap(([key, usual]) => {
    const property = key.replace(/#[\d:]+$/, '');
    return Object.entries(args).some((arg) => isSwitched(property, usual, arg)) ? [property] : [];
  });
}
