import type { Scalars } from '../../model/rung';
import type { Connection } from './connections';

/** A story's link from Code Connect, with the values that its args give the properties in Figma. */
export interface ConnectedLink {
  url: string;
  properties: Scalars;
}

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

/** How well a connection fits a story: higher for each attribute or limit that its args share, and not at all if one clashes. */
function fitOf(connection: Connection, args: Scalars): number {
  const mapped = propertiesFor(connection, args);
  const pairs = [
    ...Object.entries(connection.literals).map(([name, value]) => [args[name], value]),
    ...Object.entries(connection.limits).map(([name, value]) => [mapped[name] ?? valueIn(args, name), value]),
  ];
  const scores = pairs.map(([own, value]) =>
    own === undefined ? (isSame(value, false) ? 0 : -1) : isSame(own, value) ? 100 : -100,
  );
  return scores.reduce<number>((sum, score) => sum + score, 0);
}

/** Of a component's connections, the link for one story. Undefined if several with other links fit as well. */
export function chooseLink(connections: Connection[], args: Scalars): ConnectedLink | undefined {
  const most = Math.max(...connections.map((one) => fitOf(one, args)));
  const [best, ...others] = connections.filter((one) => fitOf(one, args) === most);
  if (!best || others.some(({ url }) => url !== best.url)) return undefined;
  const limits = Object.entries(best.limits).filter(([name, value]) =>
    others.every((other) => other.limits[name] === value),
  );
  // A limit that the args speak against leaves the choice to them.
  const holding = limits.filter(([name, value]) => isSame(valueIn(args, name) ?? value, value));
  return { url: best.url, properties: { ...Object.fromEntries(holding), ...propertiesFor(best, args) } };
}
