import type { Node, Statement } from '@babel/types';
import { join, posix } from 'node:path';
import { createPathsMatcher, getTsconfig } from 'get-tsconfig';
import * as z from 'zod';
import { readIfFile } from '../../project/impact/files';
import { posixPath, type Project } from '../../project/project';
import { readCache } from '../../project/read';
import { bare, literalOf, nameOf, parseScript, propertiesOf } from '../../project/script';

/** Where a component is defined. `file` is a path from the root, or else the name of a package. */
export interface Definition {
  file: string;
  name: string;
}

const ENDINGS = [
  '',
  ...['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.vue', '.svelte'].flatMap((end) => [end, `/index${end}`]),
];
const versions = z.record(z.string(), z.unknown()).optional();
const manifest = z.object({ name: z.string().optional(), dependencies: versions, devDependencies: versions });
const PACKAGE = /^((?:@[^/]+\/)?[^/]+)(.*)$/;

/** Where a name of a file comes from: another name, in the file itself or in the one of a specifier. */
interface Binding {
  name: string;
  from?: string;
}

/** The names at the top of a file. */
interface Outline {
  imports: Map<string, Binding>;
  exports: Map<string, Binding>;
  declarations: Map<string, Node>;
  /** The specifiers of its `export *`. */
  stars: string[];
}

function declarationsIn(node: Node | null | undefined): [string, Node][] {
  if (node?.type === 'VariableDeclaration') return node.declarations.map((one) => [nameOf(one.id), one.init ?? one]);
  return node && 'id' in node && node.id && !/^TS(Interface|TypeAlias)/.test(node.type)
    ? [[nameOf(node.id), node]]
    : [];
}

function outlineOf(body: Statement[]): Outline {
  const outline: Outline = { imports: new Map(), exports: new Map(), declarations: new Map(), stars: [] };
  for (const one of body) {
    const declared = declarationsIn('declaration' in one ? one.declaration : one);
    for (const [name, node] of declared) outline.declarations.set(name, node);
    if (one.type === 'ExportAllDeclaration') outline.stars.push(one.source.value);
    if (one.type === 'ExportDefaultDeclaration') {
      const own = bare(one.declaration);
      outline.exports.set('default', { name: declared[0]?.[0] ?? (own.type === 'Identifier' ? own.name : 'default') });
    }
    if (one.type === 'ImportDeclaration')
      for (const own of one.specifiers) {
        const name = 'imported' in own ? nameOf(own.imported) : own.type === 'ImportDefaultSpecifier' ? 'default' : '';
        outline.imports.set(own.local.name, { name, from: one.source.value });
      }
    if (one.type !== 'ExportNamedDeclaration') continue;
    for (const [name] of declared) outline.exports.set(name, { name });
    for (const own of one.specifiers)
      outline.exports.set(nameOf(own.exported), {
        name: 'local' in own ? nameOf(own.local) : '',
        from: one.source?.value,
      });
  }
  return outline;
}

function remembered<Value>(known: Map<string, Value>, key: string, find: () => Value): Value {
  if (!known.has(key)) known.set(key, find());
  return known.get(key) as Value;
}

/** A project's scripts, which are read and never run. Paths are from its root. */
/** What a string is joined from, by a template or by `+`. */
function piecesOf(node: Node): (Node | string)[] | undefined {
  if (node.type === 'BinaryExpression' && node.operator === '+') return [node.left, node.right];
  if (node.type !== 'TemplateLiteral') return undefined;
  return node.quasis.flatMap(({ value }, at) => [value.cooked ?? '', ...node.expressions.slice(at, at + 1)]);
}

export class Modules {
  private readonly all: Set<string>;
  private readonly bodies = new Map<string, Statement[]>();
  private readonly configs = new Map<string, unknown>();
  private readonly texts = new Map<string, string>();
  private readonly outlines = new Map<string, Outline>();
  private readonly holders = new Map<string, Map<string, string>>();
  private readonly resolved = new Map<string, string | undefined>();
  private manifests?: { folder: string; name?: string; needs: string[] }[];

  constructor(
    private readonly project: Project,
    readonly files: string[],
  ) {
    this.all = new Set(files);
  }

  textOf(path: string): string {
    return remembered(this.texts, path, () => new TextDecoder().decode(readIfFile(this.project, path)));
  }

  /** Throws if it does not parse. Of a Vue or Svelte file, it is the scripts. */
  parse(path: string): Statement[] {
    return remembered(this.bodies, path, () => {
      const text = this.textOf(path);
      const scripts = [...text.matchAll(/<script\b[^>]*>([^]*?)<\/script>/g)].map(([, script]) => script);
      return parseScript(path, /\.(vue|svelte)$/.test(path) ? scripts.join('\n') : text);
    });
  }

  bodyOf(path: string): Statement[] {
    try {
      return /\.[cm]?[jt]sx?$|\.stories\.\w+$/.test(path) && this.all.has(path) ? this.parse(path) : [];
    } catch {
      return [];
    }
  }

  fileAt(path: string): string | undefined {
    const stems = [path, path.replace(/\.[cm]?jsx?$/, '')].map((one) => posix.normalize(one).replace(/\/$/, ''));
    return stems.flatMap((stem) => ENDINGS.map((end) => posix.normalize(stem + end))).find((one) => this.all.has(one));
  }

  /** The one file whose path ends so, for an alias that only a bundler's config knows. */
  fileEndingIn(path: string): string | undefined {
    const ends = ENDINGS.map((end) => `/${path}${end}`);
    const [only, ...others] = this.files.filter((file) => ends.some((end) => `/${file}`.endsWith(end)));
    return others.length ? undefined : only;
  }

  private get packages(): NonNullable<Modules['manifests']> {
    return (this.manifests ??= this.files
      .filter((file) => posix.basename(file) === 'package.json')
      .map((file) => {
        const own = readCache(join(this.project.root, file), manifest);
        const needs = Object.keys({ ...own?.dependencies, ...own?.devDependencies });
        return { folder: posix.dirname(file), name: own?.name, needs };
      }));
  }

  /** Whether a specifier names a package that the project installs, and does not build. */
  isForeign(specifier: string): boolean {
    const [, name = ''] = PACKAGE.exec(specifier) ?? [];
    return this.packages.some(({ needs }) => needs.includes(name)) && !this.packages.some((one) => one.name === name);
  }

  /** A package of the workspace is looked for in its sources, as what it exports is built from them. */
  private inWorkspace(specifier: string): string[] {
    const [, name = '', rest = ''] = PACKAGE.exec(specifier) ?? [];
    const folder = this.packages.find((one) => one.name === name)?.folder;
    return folder
      ? ['/src', '/src/components', '/lib', ''].map((inner) => folder + inner + rest.replace(/^\/dist\b/, ''))
      : [];
  }

  private resolve(importer: string, specifier: string): string | undefined {
    return remembered(this.resolved, `${posix.dirname(importer)} ${specifier}`, () => this.find(importer, specifier));
  }

  private aliasesOf(importer: string, specifier: string): string[] {
    const { root } = this.project;
    try {
      const config =
        getTsconfig(join(root, importer), 'tsconfig.json', this.configs) ??
        getTsconfig(join(root, importer), 'jsconfig.json', this.configs);
      return (config && createPathsMatcher(config)?.(specifier))?.map((path) => posixPath(root, path)) ?? [];
    } catch {
      // It extends the config of a package that is not installed, as another app of a workspace may.
      return [];
    }
  }

  private find(importer: string, specifier: string): string | undefined {
    if (specifier.startsWith('.')) return this.fileAt(posix.join(posix.dirname(importer), specifier));
    const aliased = this.aliasesOf(importer, specifier);
    const known = [...aliased, ...this.inWorkspace(specifier)].map((path) => this.fileAt(path)).find(Boolean);
    return (
      known ??
      (specifier.includes('/') && !this.isForeign(specifier)
        ? this.fileEndingIn(specifier.replace(/^([@~#$]\w*)\//, ''))
        : undefined)
    );
  }

  private outlineOf(file: string): Outline {
    return remembered(this.outlines, file, () => outlineOf(this.bodyOf(file)));
  }

  /** For each name that a file exports, the file behind its `export *` that spells it out. */
  exportsOf(file: string): Map<string, string> {
    return remembered(this.holders, file, () => {
      const holders = new Map<string, string>();
      const reached = new Set([file]);
      for (const one of reached) {
        const { exports, stars } = this.outlineOf(one);
        for (const name of exports.keys())
          if (!holders.has(name) && (one === file || name !== 'default')) holders.set(name, one);
        for (const star of stars.flatMap((specifier) => this.resolve(one, specifier) ?? [])) reached.add(star);
      }
      return holders;
    });
  }

  private follow(file: string, { name, from }: Binding, members: string[], seen: Set<string>): Definition | undefined {
    const dotted = [name, ...members].filter(Boolean).join('.');
    if (!from) return this.local(file, dotted, seen);
    const target = this.resolve(file, from);
    return (target && this.exported(target, dotted, seen)) || { file: from, name: dotted };
  }

  /** What a file exports under a name, such as `Button` or `Tabs.Item`, followed through barrels. */
  exported(file: string, dotted: string, seen = new Set<string>()): Definition | undefined {
    const [name = '', ...members] = dotted.split('.');
    if (seen.has(`${file}#${dotted}`)) return undefined;
    seen.add(`${file}#${dotted}`);
    if (/\.(vue|svelte)$/.test(file)) return { file, name: ['default', ...members].join('.') };
    const holder = this.exportsOf(file).get(name);
    const binding = holder && this.outlineOf(holder).exports.get(name);
    return binding ? this.follow(holder, binding, members, seen) : undefined;
  }

  /** What a name means inside a file. */
  local(file: string, dotted: string, seen = new Set<string>()): Definition | undefined {
    const [name = '', ...members] = dotted.split('.');
    const binding = this.outlineOf(file).imports.get(name);
    return binding ? this.follow(file, binding, members, seen) : { file, name: dotted };
  }

  /** The function, class or value that the top of a file gives a name. */
  declared(file: string, name: string): Node | undefined {
    return this.outlineOf(file).declarations.get(name);
  }

  /** The value of a constant at the top of a file, or the node itself if it names none. */
  valueOf(file: string, node: Node): Node {
    const own = bare(node);
    return bare((own.type === 'Identifier' && this.declared(file, own.name)) || own);
  }

  /** The value of a literal, a constant or a member of an enum, also from another file. */
  constantOf(file: string, node: Node): ReturnType<typeof literalOf> {
    const own = bare(node);
    const pieces = piecesOf(own)?.map((piece) => (typeof piece === 'string' ? piece : this.constantOf(file, piece)));
    if (pieces) return pieces.every((piece) => typeof piece === 'string') ? pieces.join('') : undefined;
    const isNamed = own.type === 'Identifier' || (own.type === 'MemberExpression' && !own.computed);
    const definition = isNamed && this.local(file, nameOf(own));
    if (!definition) return literalOf(own);
    const [name = '', member] = definition.name.split('.');
    const declared = this.declared(definition.file, name);
    if (!member) return literalOf(declared);
    return declared?.type === 'TSEnumDeclaration'
      ? literalOf(declared.members.find(({ id }) => nameOf(id) === member)?.initializer)
      : literalOf(propertiesOf(declared).get(member));
  }
}
