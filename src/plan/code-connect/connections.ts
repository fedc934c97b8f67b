import type { CallExpression, Node } from '@babel/types';
import { posix } from 'node:path';
import * as z from 'zod';
import { firstLine } from '../../model/errors';
import { parseFigmaLink } from '../../model/figma-link';
import type { Lacking, Scalars } from '../../model/rung';
import { bare, literalOf, nameOf, nodesIn, propertiesOf } from '../../project/script';
import type { Modules } from './modules';
import { camel, MarkupReader, shownIn, type Component } from './shown';

export interface Place {
  file: string;
  line: number;
}

/** How an arg stands for a property in Figma. With no `options`, it has the property's own value. */
export interface PropMap {
  args: string[];
  property: string;
  options?: Scalars;
  /** The options for which the arg has a value that only running the code would give, such as a text or an image. */
  filled?: string[];
}

/** The values in Figma that need this prop. */
export const needing = ({ property, options = {}, filled = [] }: PropMap): Lacking => [
  ...filled.map((value) => ({ property, value, isSure: true })),
  ...Object.entries(options).flatMap(([value, given]) =>
    given === false ? [] : [{ property, value, isSure: given === true }],
  ),
];

/** `selected`, `isSelected` and `defaultSelected` are one prop, controlled or not. */
export const isSameProp = (a: string, b: string): boolean => {
  const [one, other] = [a, b].map((name) => name.replace(/^(is|default)(?=[A-Z])/, '').toLowerCase());
  return one === other;
};

/** One component's link to Figma. */
export interface Connection extends Place, Component {
  url: string;
  props: PropMap[];
  /** The variants that it is limited to, and the attributes that its example spells out. */
  limits: Scalars;
  literals: Scalars;
  /** The components that its example spells out inside it. */
  parts: string[];
}

export interface Problem extends Place {
  text: string;
  /** The whole file cannot be read. */
  isDamage?: boolean;
}

export interface Scope {
  modules: Modules;
  /** The folder that the paths of its figma.config.json start from. */
  folder: string;
  substitutions: Record<string, string>;
}

type Read = Connection | Problem;

type Constant = (node: Node) => Scalars[string] | undefined;

const scalarsOf = (properties: Iterable<[string, Node]>, constantOf: Constant): Scalars =>
  Object.fromEntries(
    [...properties].flatMap(([name, value]) => {
      const constant = constantOf(value);
      return constant === undefined ? [] : [[name, constant]];
    }),
  );

const firstTagIn = (text: string): string | undefined =>
  /<([a-z][a-z\d]*(?:-[a-z\d]+)+)/.exec(text.replace(/<!--[^]*?-->|\/\*[^]*?\*\/|^\s*\/\/.*/gm, ''))?.[1];

/** `key` is the name that the example knows it by, which it may pass on under another. */
function propMapOf(key: string, node: Node, example: string, constantOf: Constant): PropMap[] {
  const call = bare(node);
  if (call.type !== 'CallExpression' || !/\.(enum|boolean|string|get(Enum|Boolean|String))$/.test(nameOf(call.callee)))
    return [];
  const [name, options] = call.arguments;
  const property = literalOf(name);
  const use = `\\$?\\{\\s*(?:\\w+\\.)?${key.replace(/\W/g, '\\$&')}\\s*\\}`;
  const attributes = [...example.matchAll(new RegExp(`([\\w-]+)\\]?=["']?${use}`, 'g'))].map(([, attribute = '']) =>
    camel(attribute),
  );
  const args = [...attributes, key, ...(new RegExp(`>\\s*${use}`).test(example) ? ['children'] : [])];
  if (typeof property !== 'string') return [];
  const given = [...propertiesOf(options)];
  const literals = scalarsOf(given, constantOf);
  const filled = given.filter(([option, value]) => !(option in literals) && nameOf(bare(value)) !== 'undefined');
  return [{ args, property, options: options && literals, filled: filled.map(([option]) => option) }];
}

function linked(
  place: Place,
  { substitutions }: Scope,
  given: unknown,
  rest: Omit<Connection, keyof Place | 'url'>,
): Read {
  if (typeof given !== 'string')
    return { ...place, text: 'its Figma link is not a literal, and the file is never run' };
  // The longest first, or FIGMA_INPUT would take the start of FIGMA_INPUT2.
  const url = Object.entries(substitutions)
    .sort(([a], [b]) => b.length - a.length)
    .reduce((text, [from, to]) => text.replace(from, () => to), given.trim());
  if (/^<.*>/.test(url)) return { ...place, text: `figma.config.json has no documentUrlSubstitutions for ${url}` };
  if (!rest.definition && !rest.tag) return { ...place, text: 'it names no component, and its example shows none' };
  try {
    parseFigmaLink(url);
  } catch (error) {
    return { ...place, text: firstLine(error) };
  }
  return { ...place, url, ...rest };
}

function readCall(file: string, call: CallExpression, scope: Scope): Read {
  const { modules } = scope;
  const valueOf = (node: Node | undefined): Node | undefined => node && modules.valueOf(file, node);
  const [first] = call.arguments;
  const second = valueOf(call.arguments[1]);
  const hasComponent = !!second && bare(second).type !== 'ObjectExpression';
  const [url, options] = call.arguments.slice(Number(hasComponent)).map(valueOf);
  const settings = propertiesOf(options);
  const shown = settings.get('example');
  const example = shown ? modules.textOf(file).slice(shown.start ?? 0, shown.end ?? 0) : '';
  const constantOf: Constant = (node) => modules.constantOf(file, node);
  const elements = (shown ? new MarkupReader(modules, file).call(shown) : [])
    .flatMap(shownIn)
    .filter(({ component }) => component);
  const named = hasComponent && first ? nameOf(bare(first)) : undefined;
  // The first argument only says where the source is. An example that does not show it is of another component.
  const subject = elements.find(({ name }) => name === named) ?? elements[0];
  const spelt = Object.entries(subject?.props ?? {}).flatMap(([name, value]) =>
    value === null || name === 'children' ? [] : [[name, value] as const],
  );
  const fallback =
    named && !named.includes('-') ? { definition: modules.local(file, named) } : { tag: named ?? firstTagIn(example) };
  const spreads = (node: Node | undefined): Node[] =>
    node?.type === 'ObjectExpression'
      ? [
          ...node.properties.flatMap((one) => (one.type === 'SpreadElement' ? spreads(valueOf(one.argument)) : [])),
          node,
        ]
      : [];
  const props = spreads(valueOf(settings.get('props'))).flatMap((object) => [...propertiesOf(object)]);
  return linked({ file, line: call.loc?.start.line ?? 1 }, scope, url && constantOf(url), {
    ...(subject?.component ?? fallback),
    props: props.flatMap(([key, value]) => propMapOf(key, valueOf(value) ?? value, example, constantOf)),
    limits: scalarsOf(propertiesOf(valueOf(settings.get('variant'))), constantOf),
    literals: { ...scalarsOf(props, constantOf), ...Object.fromEntries(spelt) },
    parts: (subject?.children ?? []).flatMap(shownIn).flatMap(({ name, component }) => (component ? [name] : [])),
  });
}

const entry = z.object({ url: z.string(), source: z.string().optional(), component: z.string().optional() });

/** `source` is a path from the config's folder, or the address of the file on a code host. */
function componentOf(
  file: string,
  { source = '', component = '' }: z.infer<typeof entry>,
  { modules, folder }: Scope,
): Component {
  const path = source.replace(/^https?:.*?\/(blob|tree)\/[^/]+\/|[?#].*$/g, '');
  const own =
    path &&
    ([folder, posix.dirname(file)].map((from) => modules.fileAt(posix.join(from, path))).find(Boolean) ??
      modules.fileEndingIn(path));
  if (component.includes('-')) return { tag: component };
  const definition = own ? (modules.exported(own, component) ?? modules.exported(own, 'default')) : undefined;
  return { definition: definition ?? (component ? { file: own || '', name: component } : undefined) };
}

/** The `getEnum` and the like of a template, by the constants that hold them. */
function templateProps(file: string, { modules }: Scope): PropMap[] {
  const declarations = modules
    .parse(file)
    .flatMap(nodesIn)
    .flatMap((node) => (node.type === 'VariableDeclarator' ? [node] : []));
  return declarations.flatMap(({ id, init }) =>
    init ? propMapOf(nameOf(id), init, modules.textOf(file), (node) => modules.constantOf(file, node)) : [],
  );
}

function readBatch(file: string, scope: Scope): Read[] {
  const text = scope.modules.textOf(file);
  const entriesIn = (value: unknown, template?: string): { own: z.infer<typeof entry>; template?: string }[] => {
    const own = entry.safeParse(value).data;
    const inner = z.object({ templateFile: z.string() }).safeParse(value).data?.templateFile ?? template;
    if (own) return [{ own, template: inner }];
    return value && typeof value === 'object' ? Object.values(value).flatMap((one) => entriesIn(one, inner)) : [];
  };
  return entriesIn(JSON.parse(text)).map(({ own, template }) => {
    const line = text.slice(0, Math.max(0, text.indexOf(own.url))).split('\n').length;
    const shared = template && scope.modules.fileAt(posix.join(posix.dirname(file), template));
    const props = shared ? templateProps(shared, scope) : [];
    return linked({ file, line }, scope, own.url, {
      ...componentOf(file, own, scope),
      props,
      limits: {},
      literals: {},
      parts: [],
    });
  });
}

/** The connections of one Code Connect file, of either kind, and what could not be read of it. */
export function readConnections(file: string, scope: Scope): Read[] {
  try {
    if (file.endsWith('.json')) return readBatch(file, scope);
    const text = scope.modules.textOf(file);
    const header = entry.safeParse(
      Object.fromEntries(
        [...text.matchAll(/^\/\/\s*(url|source|component)=(.*?)\s*$/gm)].map(([, key, value]) => [key, value]),
      ),
    ).data;
    if (header) {
      const component = { tag: firstTagIn(text), ...componentOf(file, header, scope) };
      return [
        linked({ file, line: 1 }, scope, header.url, {
          ...component,
          props: templateProps(file, scope),
          limits: {},
          literals: {},
          parts: [],
        }),
      ];
    }
    const calls = scope.modules
      .parse(file)
      .flatMap(nodesIn)
      .filter((node) => node.type === 'CallExpression');
    return calls
      .filter((call) => nameOf(call.callee) === 'figma.connect' && call.callee.type === 'MemberExpression')
      .map((call) => readCall(file, call, scope));
  } catch (error) {
    const line = z.object({ loc: z.object({ line: z.int() }) }).safeParse(error).data?.loc.line ?? 1;
    return [{ file, line, text: `it cannot be read (${firstLine(error)})`, isDamage: true }];
  }
}
