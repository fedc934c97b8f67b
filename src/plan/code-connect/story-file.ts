import type { Node } from '@babel/types';
import type { Scalars } from '../../model/rung';
import { bare, childrenOf, literalOf, nameOf, nodesIn, propertiesOf } from '../../project/script';
import type { Modules } from './modules';
import { isFunction, MarkupReader, shownIn, type Component, type Shown } from './shown';

/** Ends stories that spread each other. */
const MAX_DEPTH = 8;

/** One spelling for a name in code, in an id and in a title. */
export const lettersOf = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Whether a decorator shows its story more than once, as for each theme side by side. */
function repeatsStory(decorator: Node): boolean {
  const story = isFunction(decorator) && decorator.params[0] && nameOf(decorator.params[0]);
  const usesIn = (node: Node, times: number): number => {
    const isUse =
      (node.type === 'JSXOpeningElement' ? nameOf(node.name) : node.type === 'CallExpression' && nameOf(node)) ===
      story;
    const inner = node.type === 'CallExpression' && /\.(map|flatMap)$/.test(nameOf(node)) ? 2 : times;
    return childrenOf(node).reduce((sum, child) => sum + usesIn(child, inner), isUse ? times : 0);
  };
  return !!story && usesIn(decorator, 1) > 1;
}

/** A file of stories, in any version of Storybook's format. */
export class StoryFile {
  /** The `component` of its meta. */
  readonly component?: Pick<Shown, 'name' | 'component'>;
  private readonly meta: Map<string, Node>;

  constructor(
    private readonly modules: Modules,
    private readonly file: string,
  ) {
    const body = modules.bodyOf(file);
    const meta =
      body.find((one) => one.type === 'ExportDefaultDeclaration')?.declaration ??
      modules.declared(file, 'meta') ??
      body.flatMap(nodesIn).find((one) => one.type === 'CallExpression' && /(\.meta|^defineMeta)$/.test(nameOf(one)));
    this.meta = (meta && this.annotationsOf(meta)) ?? new Map<string, Node>();
    const named = this.meta.get('component');
    const name = named && nameOf(bare(named));
    if (name) this.component = { name, component: literalOf(named) ? { tag: name } : this.definitionOf(name) };
  }

  private definitionOf(name: string): Component {
    return { definition: this.modules.local(this.file, name) };
  }

  /** The keys of a story or a meta, with those that it takes from others. Undefined if some cannot be read. */
  private annotationsOf(given: Node, depth = 0): Map<string, Node> | undefined {
    const node = this.modules.valueOf(this.file, given);
    if (isFunction(node)) return new Map([['render', node]]);
    let parts: (Node | Map<string, Node>)[] | undefined;
    if (node.type === 'ObjectExpression')
      parts = node.properties.map((one) =>
        one.type === 'SpreadElement' ? one.argument : propertiesOf({ ...node, properties: [one] }),
      );
    if (node.type === 'MemberExpression' && /\.(input|composed)$/.test(nameOf(node))) parts = [node.object];
    if (node.type === 'CallExpression' && /(\.(story|meta)|^defineMeta)$/.test(nameOf(node))) parts = node.arguments;
    if (
      node.type === 'CallExpression' &&
      node.callee.type === 'MemberExpression' &&
      /\.(bind|extend)$/.test(nameOf(node))
    )
      parts = [node.callee.object, ...node.arguments];
    if (!parts || depth > MAX_DEPTH) return undefined;
    const read = parts.map((part) => (part instanceof Map ? part : this.annotationsOf(part, depth + 1)));
    return read.every((one) => !!one) ? new Map(read.flatMap((one) => [...one])) : undefined;
  }

  private svelteStories(): Shown[] {
    const all = new MarkupReader(this.modules, this.file).readHtml(this.modules.textOf(this.file)).flatMap(shownIn);
    return all.filter(({ name }) => name === 'Story');
  }

  /** The names of its stories. */
  get names(): string[] {
    return this.file.endsWith('.svelte')
      ? this.svelteStories().map(({ props }) => String(props.exportName ?? props.name))
      : [...this.modules.exportsOf(this.file).keys()].filter((name) => name !== 'default');
  }

  /** What the story of this export shows. Nothing, if its source does not say. */
  shownBy(name: string, args: Scalars): Shown[] {
    const alone = this.component ? [{ ...this.component, props: args, children: [] }] : [];
    if (this.file.endsWith('.svelte')) {
      const story = this.svelteStories()[this.names.indexOf(name)];
      return story && !story.children.length && !('template' in story.props) && !this.meta.has('render') ? alone : [];
    }
    const definition = this.modules.exported(this.file, name);
    const declared = definition?.file === this.file ? this.modules.declared(this.file, definition.name) : undefined;
    const story = declared && this.annotationsOf(declared);
    if (!story) return [];
    for (const one of this.modules.bodyOf(this.file)) {
      const set =
        one.type === 'ExpressionStatement' && one.expression.type === 'AssignmentExpression' && one.expression;
      if (set && nameOf(set.left).startsWith(`${name}.`)) story.set(nameOf(set.left).slice(name.length + 1), set.right);
    }
    const decorators = [story, this.meta]
      .flatMap((own) => own.get('decorators') ?? [])
      .flatMap((list) => (list.type === 'ArrayExpression' ? childrenOf(list) : [list]));
    if (decorators.some((one) => repeatsStory(this.modules.valueOf(this.file, one)))) return [];
    const render = story.get('render') ?? this.meta.get('render');
    const reader = new MarkupReader(this.modules, this.file);
    if (render) return reader.call(render, args);
    // A meta may name a component of its own file, which sets the scene for the real one.
    const helper = this.component && this.modules.declared(this.file, this.component.name);
    return helper ? reader.call(helper, args) : alone;
  }
}
