import type { Lacking, Scalars } from '../../model/rung';
import { isSameProp, needing, type Connection, type PropMap } from './connections';
import { shownIn, type Shown } from './shown';

/** What Code Connect has for a story. `args` are those that its component is really given. */
export type Choice =
  | { kind: 'link'; url: string; properties: Scalars; lacking: Lacking; args: Scalars; props: PropMap[] }
  | { kind: 'several'; connections: Connection[] }
  | { kind: 'unknown-prop'; prop: string };

/** An example's value for one of these says which design it is. Any other may be a placeholder. */
const NAMES_A_DESIGN = /^(variant|kind|appearance|intent)$/;

const isSame = (a: unknown, b: unknown): boolean => String(a).toLowerCase() === String(b).toLowerCase();
const valueIn = (values: Scalars, name: string): Scalars[string] | undefined =>
  Object.entries(values).find(([key]) => isSame(key.replace(/\W/g, ''), name.replace(/\W/g, '')))?.[1];

function propertiesFor({ props }: Connection, args: Scalars): Scalars {
  return Object.fromEntries(
    props.flatMap(({ args: names, property, options }) => {
      const value = names.map((name) => args[name]).find((one) => one !== undefined);
      if (value === undefined) return [];
      const [only, ...others] = options ? Object.keys(options).filter((option) => options[option] === value) : [value];
      return only === undefined || others.length ? [] : [[property, only]];
    }),
  );
}

/** What an instance says by having a prop or not, whatever its value: `initials` picks Type=Initial, and no `src` rules out Type=Image. */
function byPresence({ props }: Connection, instance: Shown): { filled: Scalars; lacking: Lacking } {
  const has = (map: PropMap): boolean =>
    Object.entries(instance.props).some(
      ([name, value]) => value !== false && value !== '' && map.args.some((one) => isSameProp(one, name)),
    );
  // Of two that the instance has, as a field's value and its placeholder, the first shows.
  const filled = props
    .filter(has)
    .reverse()
    .flatMap(({ property, filled: [only, ...others] = [] }) =>
      only && !others.length ? [[property, only] as const] : [],
    );
  const lacking = props.filter((map) => !has(map)).flatMap(needing);
  return { filled: Object.fromEntries(filled), lacking };
}

/** The story's value, if it has one, beside the connection's. */
type Pair = [own: Scalars[string] | undefined, wanted: Scalars[string]];

interface Fit {
  /** How many of the things that set a connection apart from its rivals the story has, and how many it lacks. */
  has: number;
  lacks: number;
}

/** Undefined if the story has another value than the connection is for. */
function fitOf(connection: Connection, rivals: Connection[], args: Scalars, parts: string[]): Fit | undefined {
  const mapped = propertiesFor(connection, args);
  const literals = Object.entries(connection.literals)
    .filter(([name, value]) => NAMES_A_DESIGN.test(name) || rivals.some((rival) => rival.literals[name] !== value))
    .map(([name, value]): Pair => [args[name], value]);
  const limits = Object.entries(rivals.length ? connection.limits : {}).map(([name, value]): Pair => [
    mapped[name] ?? valueIn(args, name),
    value,
  ]);
  const given = [...literals, ...limits].filter(([own]) => own !== undefined);
  if (given.some(([own, wanted]) => !isSame(own, wanted))) return undefined;
  // Designs that share a container, as the sections of a page do, differ in what it holds.
  if (rivals.length && !connection.parts.every((part) => parts.includes(part))) return undefined;
  const lacksOption = (rival: Connection, names: string[]): boolean =>
    rival.props.some(
      (map) =>
        map.options && map.args.some((name) => names.includes(name)) && !(map.property in propertiesFor(rival, args)),
    );
  const ownOptions = connection.props.filter(
    (map) => map.options && map.property in mapped && rivals.every((rival) => lacksOption(rival, map.args)),
  );
  // An example's literals are how code says what its limits say in Figma.
  const asked = literals.some(([own]) => own !== undefined) ? literals : [...literals, ...limits];
  return {
    has: given.length + ownOptions.length,
    lacks: asked.filter(([own, wanted]) => own === undefined && !isSame(wanted, false)).length,
  };
}

/** Of a component's connections, the link for one instance of it. Undefined if none fits. */
export function chooseLink(connections: Connection[], instance: Shown): Choice | undefined {
  const args = Object.fromEntries(
    Object.entries(instance.props).flatMap(([name, value]) => (value === null ? [] : [[name, value]])),
  );
  const parts = shownIn(instance).map(({ name }) => name);
  const fits = connections.flatMap((connection) => {
    const fit = fitOf(
      connection,
      connections.filter(({ url }) => url !== connection.url),
      args,
      parts,
    );
    return fit ? [{ connection, ...fit }] : [];
  });
  // One is passed over only for another that is better in one way and worse in none.
  const fitting = fits
    .filter(
      (one) =>
        !fits.some(
          ({ has, lacks }) => (has > one.has && lacks <= one.lacks) || (has >= one.has && lacks < one.lacks && !lacks),
        ),
    )
    .map(({ connection }) => connection);
  const [best, ...others] = fitting;
  if (!best) return undefined;
  if (others.some(({ url }) => url !== best.url)) return { kind: 'several', connections: fitting };
  const picking = best.props.filter(({ options = {} }) => Object.keys(options).length).flatMap((map) => map.args);
  const prop = Object.keys(instance.props).find(
    (name) => instance.props[name] === null && (picking.includes(name) || NAMES_A_DESIGN.test(name)),
  );
  if (prop) return { kind: 'unknown-prop', prop };
  const limits = Object.entries(best.limits).filter(([name, value]) =>
    others.every((other) => other.limits[name] === value),
  );
  // A limit that the args speak against leaves the choice to them.
  const holding = limits.filter(([name, value]) => isSame(valueIn(args, name) ?? value, value));
  const { filled, lacking } = byPresence(best, instance);
  return {
    kind: 'link',
    lacking,
    url: best.url,
    args,
    props: best.props,
    properties: { ...filled, ...Object.fromEntries(holding), ...propertiesFor(best, args) },
  };
}
