import type { Container, Root } from 'postcss';
import scss from 'postcss-scss';
import type { Source } from '../../model/change';
import { groupBy } from '../../model/group';
import { listFiles, readIfFile } from '../../project/impact/files';
import type { Project } from '../../project/project';
import { conditionKey, normalised, resolved, type Scope } from './selectors';

/** A declaration as it is written in one of the project's files. */
export interface Written extends Source {
  name: string;
  value: string;
  selectors: string[];
  scope?: Scope;
  /** Undefined where Sass works the condition out. */
  condition?: string;
  layers: string[];
  important: boolean;
  /** Declarations with the same one are in one rule. */
  rule: object;
}

const STYLE_FILE = /\.(css|pcss|scss|less|vue|svelte)$/;
const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;
/** Style sheets that are not parsed. */
const INDENTED_FILE = /\.(sass|styl)$/;
const MARKUP_FILE = /\.([cm]?[jt]sx?|vue|svelte|html|astro)$/;
/** A line this long is a minifier's, so the file is a build's and no source. */
const MINIFIED = /[^\n]{2000}/;

const linesOf = (text: string): string => text.replace(/[^\n]/g, '');

/** A style sheet, or the style blocks or `css` templates of a component, each on the lines that it has in the file. */
function stylesIn(file: string, text: string): { css: string; scope?: Scope }[] {
  if (SCRIPT_FILE.test(file))
    return [...text.matchAll(/\bcss`([^`]*)`/g)].map(({ index, 1: block = '' }) => ({
      // What is put into a template is as unknown as a variable of Sass.
      css: linesOf(text.slice(0, index)) + block.replace(/\$\{[^}]*\}/g, (part) => `#{$unknown}${linesOf(part)}`),
    }));
  const kind = (['vue', 'svelte'] as const).find((ending) => file.endsWith(`.${ending}`));
  if (!kind) return [{ css: text, scope: /\.module\.\w+$/.test(file) ? 'module' : undefined }];
  return [...text.matchAll(/(<style\b[^>]*>)([^]*?)<\/style>/g)].map(({ index, 1: tag = '', 2: block = '' }) => ({
    css: linesOf(text.slice(0, index + tag.length)) + block,
    scope: /\smodule\b/.test(tag) ? 'module' : kind,
  }));
}

function parse(text: string): Root[] {
  try {
    return [scss.parse(text)];
  } catch {
    return [];
  }
}

interface Place {
  file: string;
  scope?: Scope;
  levels: string[][];
  conditions: string[];
  layers: string[];
  rule: object;
  /** The mixins that it lies in, so that one which includes itself ends. */
  through: string[];
}

const mixinName = (params: string): string => /([\w-]+)\s*(\(|$)/.exec(params)?.[1] ?? '';

/** The project's style sheets and markup, read when a failure first asks for them. */
export class StyleFiles {
  private readonly bySelector: Map<string, Written[]>;
  /** The definitions of Sass's and Less's variables. */
  readonly variables: Written[];
  private readonly files: string[];
  private readonly mixins = new Map<string, { file: string; node: Container }[]>();
  private markup?: { file: string; lines: string[] }[];

  constructor(private readonly project: Project) {
    const all = listFiles(project);
    const builds = all
      .filter((file) => /(^|\/)iframe\.html$/.test(file))
      .map((file) => file.slice(0, -'iframe.html'.length));
    this.files = all.filter((file) => !builds.some((folder) => folder && file.startsWith(folder)));
    const roots = this.files
      .filter((file) => STYLE_FILE.test(file) || SCRIPT_FILE.test(file))
      .flatMap((file) =>
        stylesIn(file, this.textOf(file)).flatMap(({ css, scope }) =>
          parse(css).map((node) => ({ file, scope, node })),
        ),
      );
    for (const { file, node: root } of roots)
      root.walkAtRules(
        'mixin',
        (node) =>
          void this.mixins.set(mixinName(node.params), [
            ...(this.mixins.get(mixinName(node.params)) ?? []),
            { file, node },
          ]),
      );
    const written = roots.flatMap(({ file, scope, node }) =>
      this.writtenIn(node, { file, scope, levels: [], conditions: [], layers: [], rule: node, through: [] }),
    );
    this.variables = written.filter(({ name }) => /^[$@]/.test(name));
    this.bySelector = groupBy(written, ({ selectors }) => selectors);
  }

  private textOf(file: string): string {
    const text = new TextDecoder().decode(readIfFile(this.project, file));
    return MINIFIED.test(text) && !/url\(["']?data:/.test(text) ? '' : text;
  }

  private writtenIn({ nodes = [] }: Container, place: Place): Written[] {
    const { file, scope, levels, conditions, layers, rule, through } = place;
    const selectors = resolved(levels).map(normalised);
    const condition = /[$@]|#\{/.test(conditions.join()) ? undefined : conditionKey(conditions);
    return nodes.flatMap((node): Written[] => {
      const at = {
        file,
        line: node.source?.start?.line ?? 1,
        selectors,
        scope,
        condition,
        layers,
        rule,
        important: node.type === 'decl' && !!node.important,
      };
      if (node.type === 'decl') return [{ ...at, name: node.prop, value: node.value }];
      if (node.type === 'rule')
        return this.writtenIn(node, { ...place, levels: [...levels, [node.selector]], rule: node });
      if (node.type !== 'atrule' || /^(mixin|function|.*keyframes)$/.test(node.name)) return [];
      if (node.name.endsWith(':')) return [{ ...at, name: `@${node.name.slice(0, -1)}`, value: node.params }];
      if (node.name === 'theme') return this.writtenIn(node, { ...place, levels: [[':root']], rule: node });
      if (node.name === 'layer')
        return this.writtenIn(node, { ...place, layers: [...layers, ...node.params.split('.')] });
      if (/^(media|container|supports)$/.test(node.name))
        return this.writtenIn(node, { ...place, conditions: [...conditions, node.params], rule: node });
      if (node.name !== 'include') return this.writtenIn(node, place);
      const name = mixinName(node.params);
      const named = through.includes(name) ? [] : (this.mixins.get(name) ?? []);
      const own = named.filter((mixin) => mixin.file === file);
      const [mixin, ...others] = own.length ? own : named;
      // A mixin with a body of the caller's is as a rule a breakpoint.
      const body = this.writtenIn(node, { ...place, conditions: [...conditions, '$'], rule: node });
      return [
        ...(mixin && !others.length
          ? this.writtenIn(mixin.node, { ...place, file: mixin.file, through: [...through, name] })
          : []),
        ...body,
      ];
    });
  }

  under(selector: string): Written[] {
    return this.bySelector.get(selector) ?? [];
  }

  selectors(): string[] {
    return [...this.bySelector.keys()];
  }

  /** Whether a class has a rule in a form that is not parsed, such as indented Sass or a string in a script. */
  hasUnreadRule(className: string): boolean {
    const escaped = (text: string): string => text.replace(/[^\w-]/g, '\\$&');
    // Nesting can make up a name from its parts.
    const stem = escaped(className.replace(/(__|--).*/, ''));
    const inSheet = new RegExp(`\\.${stem}(?![\\w-])`);
    const inScript = new RegExp(`\\.${escaped(className)}\\s*(\\{|,\\s*$)`);
    return this.linesWith(className.replace(/(__|--).*/, '')).some(({ file, text }) =>
      (INDENTED_FILE.test(file) || /^\s*\.[\w-]+\s*$/.test(text) ? inSheet : inScript).test(text),
    );
  }

  /** The lines of markup, scripts and unparsed style sheets that hold a word. */
  linesWith(word: string): (Source & { text: string })[] {
    this.markup ??= this.files
      .filter((file) => MARKUP_FILE.test(file) || INDENTED_FILE.test(file))
      .map((file) => ({ file, lines: this.textOf(file).split('\n') }));
    return this.markup.flatMap(({ file, lines }) =>
      lines.flatMap((text, at) => (text.includes(word) ? [{ file, line: at + 1, text }] : [])),
    );
  }
}

const read = new WeakMap<Project, StyleFiles>();

/** Each run opens its project anew, so its failures share one reading. */
export function styleFilesOf(project: Project): StyleFiles {
  const files = read.get(project) ?? new StyleFiles(project);
  read.set(project, files);
  return files;
}
