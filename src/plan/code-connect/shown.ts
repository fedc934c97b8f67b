// What a story or an example shows, as far as its source says. Nothing is run.
import type { Function as FunctionNode, JSXElement, JSXFragment, Node, TemplateLiteral } from '@babel/types';
import type * as Html from 'htmlparser2';
import { createRequire } from 'node:module';
import type { Scalars } from '../../model/rung';
import { bare, childrenOf, literalOf, nameOf, propertiesOf } from '../../project/script';
import type { Definition, Modules } from './modules';

/** A component of the code, by its definition or by its tag. */
export interface Component {
  definition?: Definition;
  tag?: string;
}

/** Null for a value that only running the code would give. */
export type Props = Record<string, Scalars[string] | null>;

/** An element. Text, a loop and whatever else cannot be read are elements with no name. */
export interface Shown {
  name: string;
  /** Absent for plain HTML. */
  component?: Component;
  props: Props;
  children: Shown[];
}

/** What the names in a function stand for. Undefined is an arg that the story does not have. */
type Names = Map<string, Props | Props[string] | undefined>;

const UNREAD: Shown = { name: '', props: {}, children: [] };
/** Ends helpers that call each other. */
const MAX_DEPTH = 6;
const SLOT = /__slot(\d+)__/g;

export const camel = (name: string): string => name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
export const shownIn = (one: Shown): Shown[] => [one, ...one.children.flatMap(shownIn)];
export const isFunction = (node: Node): node is FunctionNode =>
  /^(ArrowFunctionExpression|Function(Expression|Declaration)|ObjectMethod)$/.test(node.type);
const isProps = (value: unknown): value is Props => !!value && typeof value === 'object';

const returnsIn = (node: Node): Node[] =>
  node.type === 'ReturnStatement'
    ? [node.argument ?? node]
    : childrenOf(node).flatMap((child) => (isFunction(child) ? [] : returnsIn(child)));

function withProp(props: Props, name: string, value: ReturnType<Names['get']>): Props {
  const { [name]: _replaced, ...others } = props;
  return value === undefined ? others : { ...others, [name]: isProps(value) ? null : value };
}

/** Reads the markup that the functions of one file return. */
export class MarkupReader {
  /** The function's own names for things of the file, such as `Header` for `Card.Header`. */
  private readonly aliases = new Map<string, string>();

  constructor(
    private readonly modules: Modules,
    private readonly file: string,
    private readonly names: Names = new Map(),
    private readonly depth = 0,
  ) {}

  /** What a function returns for these props. With none given, nothing is known of them. */
  call(given: Node, props?: Props): Shown[] {
    const own = this.modules.valueOf(this.file, given);
    if (!isFunction(own) || this.depth > MAX_DEPTH) return [UNREAD];
    const inner = new MarkupReader(this.modules, this.file, new Map(), this.depth + 1);
    if (own.params[0]) inner.bind(own.params[0], props ?? null);
    if (own.body.type !== 'BlockStatement') return inner.read(own.body);
    for (const statement of own.body.body)
      if (statement.type === 'VariableDeclaration')
        for (const { id, init } of statement.declarations) {
          if (init) inner.alias(id, bare(init));
          inner.bind(id, init ? inner.valueOf(init) : null);
        }
    const [only, ...others] = returnsIn(own.body);
    return only && !others.length ? inner.read(only) : [UNREAD];
  }

  private alias(pattern: Node, value: Node): void {
    const isPath = value.type === 'Identifier' || (value.type === 'MemberExpression' && !value.computed);
    const path = isPath ? this.inFile(nameOf(value)) : undefined;
    if (path && pattern.type === 'Identifier') this.aliases.set(pattern.name, path);
    for (const one of path && pattern.type === 'ObjectPattern' ? pattern.properties : [])
      if (one.type === 'ObjectProperty' && one.value.type === 'Identifier')
        this.aliases.set(one.value.name, `${path}.${nameOf(one.key)}`);
  }

  /** A name as the top of the file knows it. Undefined if only running the function would say what it stands for. */
  private inFile(dotted: string): string | undefined {
    const [first = '', ...members] = dotted.split('.');
    const own = this.aliases.get(first) ?? (this.names.has(first) ? undefined : first);
    return own && [own, ...members].join('.');
  }

  private bind(pattern: Node, value: ReturnType<Names['get']>): void {
    if (pattern.type === 'Identifier') this.names.set(pattern.name, value);
    if (pattern.type === 'AssignmentPattern')
      this.bind(pattern.left, value === undefined ? this.valueOf(pattern.right) : value);
    if (pattern.type !== 'ObjectPattern') return;
    let rest = isProps(value) ? value : null;
    for (const one of pattern.properties)
      if (one.type === 'RestElement') this.bind(one.argument, rest);
      else {
        this.bind(one.value, rest && rest[nameOf(one.key)]);
        rest &&= withProp(rest, nameOf(one.key), undefined);
      }
  }

  private valueOf(given: Node): ReturnType<Names['get']> {
    const node = bare(given);
    if (node.type === 'JSXExpressionContainer') return this.valueOf(node.expression);
    if (node.type === 'Identifier' && (this.names.has(node.name) || node.name === 'undefined'))
      return this.names.get(node.name);
    if (node.type === 'MemberExpression' && this.names.has(nameOf(node.object))) {
      const object = this.names.get(nameOf(node.object));
      return isProps(object) && (!node.computed || literalOf(node.property)) ? object[nameOf(node.property)] : null;
    }
    if (node.type === 'CallExpression' && nameOf(node) === 'ifDefined' && node.arguments[0])
      return this.valueOf(node.arguments[0]);
    if (node.type === 'LogicalExpression' && node.operator !== '&&') {
      const left = this.valueOf(node.left);
      const isPassedOver = left === undefined || (node.operator === '||' && left !== null && !left);
      return isPassedOver ? this.valueOf(node.right) : left;
    }
    return this.modules.constantOf(this.file, node) ?? null;
  }

  private read(given: Node): Shown[] {
    const node = bare(given);
    if (node.type === 'JSXElement' || node.type === 'JSXFragment') return this.readJsx(node);
    if (node.type === 'JSXExpressionContainer') return this.read(node.expression);
    if (node.type === 'JSXEmptyExpression' || (node.type === 'JSXText' && !node.value.trim())) return [];
    if (node.type === 'TaggedTemplateExpression') return this.readTemplate(node.quasi);
    if (node.type === 'TemplateLiteral') return this.readTemplate(node);
    if (node.type === 'StringLiteral') return this.readHtml(node.value);
    if (node.type === 'CallExpression') {
      const props = node.arguments[0] && this.valueOf(node.arguments[0]);
      return this.call(node.callee, isProps(props) ? props : undefined);
    }
    // Vue's and Angular's stories return an object.
    const template = propertiesOf(node).get('template');
    return template ? this.read(this.modules.valueOf(this.file, template)) : [UNREAD];
  }

  private componentNamed(name: string): Component | undefined {
    if (/^[A-Z]|\./.test(name)) return { definition: this.modules.local(this.file, name) };
    if (!name.includes('-')) return undefined;
    // Vue lets a template spell `MyButton` as `my-button`.
    const imported = this.modules.local(this.file, camel(`-${name}`));
    return imported?.file.endsWith('.vue') ? { definition: imported } : { tag: name };
  }

  private readJsx(node: JSXElement | JSXFragment): Shown[] {
    const children = node.children.flatMap((child) => this.read(child));
    const written = node.type === 'JSXElement' ? nameOf(node.openingElement.name) : '';
    const name = /^[A-Z]|\./.test(written) ? this.inFile(written) : written;
    if (name === undefined) return [UNREAD];
    if (node.type === 'JSXFragment' || /^(React\.)?Fragment$/.test(name)) return children;
    let props: Props = {};
    for (const one of node.openingElement.attributes)
      if (one.type === 'JSXAttribute')
        props = withProp(props, nameOf(one.name), one.value ? this.valueOf(one.value) : true);
      else Object.assign(props, ...[this.valueOf(one.argument)].filter(isProps));
    const [content, ...more] = node.children.filter((child) => child.type !== 'JSXText' || child.value.trim());
    if (content && !more.length)
      props = withProp(props, 'children', content.type === 'JSXText' ? content.value.trim() : this.valueOf(content));
    // A component of the file itself only sets the scene. One that takes children is a wrapper like any other.
    const helper = content ? undefined : this.modules.declared(this.file, name);
    if (helper && isFunction(bare(helper))) return this.call(helper, props);
    return [{ name, component: this.componentNamed(name), props, children }];
  }

  private readTemplate({ quasis, expressions }: TemplateLiteral): Shown[] {
    const text = quasis.map(({ value, tail }, at) => (value.cooked ?? '') + (tail ? '' : `__slot${at}__`));
    return this.readHtml(text.join(''), expressions);
  }

  /** Attributes as HTML, Lit, Vue, Angular and Svelte write them. */
  private propsOf(attributes: Record<string, string>, slots: Node[]): Props {
    let props: Props = {};
    const named = (path: string): ReturnType<Names['get']> => {
      const [first = '', key] = path.split('.');
      const value = this.names.has(first) ? this.names.get(first) : null;
      return key && isProps(value) ? value[key] : value;
    };
    for (const [key, text] of Object.entries(attributes)) {
      const spread = key === 'v-bind' ? text : /^\{\.\.\.(\w+)\}$/.exec(key)?.[1];
      const slot = slots[Number(/^__slot(\d+)__$/.exec(text)?.[1])];
      const isBound = /^[:[]/.test(key) || text.startsWith('{');
      const plain = text.includes('__slot') ? null : text || true;
      if (spread) Object.assign(props, ...[named(spread)].filter(isProps));
      else if (/^[.?:[]?[a-z][\w-]*\]?$/i.test(key))
        props = withProp(
          props,
          camel(key.replace(/[.?:[\]]/g, '')),
          slot ? this.valueOf(slot) : isBound ? named(text) : plain,
        );
    }
    return props;
  }

  readHtml(html: string, slots: Node[] = []): Shown[] {
    // Loaded late, since only projects with Code Connect and no JSX have a use for it.
    const { parseDocument, DomUtils } = createRequire(import.meta.url)('htmlparser2') as typeof Html;
    const read = (node: ReturnType<typeof parseDocument>['children'][number]): Shown[] => {
      if (DomUtils.isText(node))
        return node.data.split(SLOT).flatMap((part, at) => {
          const slot = at % 2 ? slots[Number(part)] : undefined;
          return slot ? this.read(slot) : part.trim() ? [UNREAD] : [];
        });
      if (!DomUtils.isTag(node) || ['style', 'script'].includes(node.name)) return [];
      if (['v-for', '*ngFor'].some((loop) => loop in node.attribs)) return [UNREAD];
      const { name, attribs, children } = node;
      const props = this.propsOf(attribs, slots);
      return [{ name, component: this.componentNamed(name), props, children: children.flatMap(read) }];
    };
    const options = { lowerCaseTags: false, lowerCaseAttributeNames: false, recognizeSelfClosing: true };
    return parseDocument(html, options).children.flatMap(read);
  }
}
