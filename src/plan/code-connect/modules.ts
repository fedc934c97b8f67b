import type { Node, Statement } from '@babel/types';
import { join, posix } from 'node:path';
import { createPathsMatcher, getTsconfig } from 'get-tsconfig';
import * as z from 'zod';
import { readIfFile } from '../../project/impact/files';
import { posixPath, type Project } from '../../project/project';
import { readCache } from '../../project/read';
import { bare, nameOf, parseScript } from '../../project/script';

/** Where a component is defined. `file` is a path from the root, or else the name of a package. */
export interface Definition {
  file: string;
  name: string;
}

const ENDINGS = [
  '',
  ...['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.vue', '.svelte'].flatMap((end) => [end, `/index${end}`]),
];
const manifest = z.object({ name: z.string() });

/** A project's scripts, which are read and never run. Paths are from its root. */
export class Modules {
  private readonly all: Set<string>;
  private readonly bodies = new Map<string, Statement[]>();
  private readonly configs = new Map<string, unknown>();
  private packages?: Map<string, string>;

  constructor(
    private readonly project: Project,
    readonly files: string[],
  ) {
    this.all = new Set(files);
  }

  textOf(path: string): string {
    return new TextDecoder().decode(readIfFile(this.project, path));
  }

  /** Throws if it does not parse. Of a Vue or Svelte file, it is the scripts. */
  parse(path: string): Statement[] {
    const text = this.textOf(path);
    const scripts = [...text.matchAll(/<script\b[^>]*>([^]*?)<\/script>/g)].map(([, script]) => script);
    const body = this.bodies.get(path) ?? parseScript(path, /\.(vue|svelte)$/.test(path) ? scripts.join('\n') : text);
    this.bodies.set(path, body);
    return body;
  }

  private bodyOf(path: string): Statement[] {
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

  /** A package of the workspace is looked for in its sources, as what it exports is built from them. */
  private inWorkspace(specifier: string): string[] {
    this.packages ??= new Map(
      this.files
        .filter((file) => posix.basename(file) === 'package.json')
        .map((file) => [readCache(join(this.project.root, file), manifest)?.name ?? '', posix.dirname(file)]),
    );
    const [, name = '', rest = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
    const folder = this.packages.get(name);
    return folder
      ? ['/src', '/src/components', '/lib', ''].map((inner) => folder + inner + rest.replace(/^\/dist\b/, ''))
      : [];
  }

  private resolve(importer: string, specifier: string): string | undefined {
    if (specifier.startsWith('.')) return this.fileAt(posix.join(posix.dirname(importer), specifier));
    const { root } = this.project;
    const config =
      getTsconfig(join(root, importer), 'tsconfig.json', this.configs) ??
      getTsconfig(join(root, importer), 'jsconfig.json', this.configs);
    const aliased = (config && createPathsMatcher(config)?.(specifier))?.map((path) => posixPath(root, path)) ?? [];
    const known = [...aliased, ...this.inWorkspace(specifier)].map((path) => this.fileAt(path)).find(Boolean);
    return known ?? (specifier.includes('/') ? this.fileEndingIn(specifier.replace(/^([@~#$]\w*)\//, '')) : undefined);
  }

  private imported(importer: string, specifier: string, name: string, seen: Set<string>): Definition | undefined {
    const file = this.resolve(importer, specifier);
    return file ? this.exported(file, name, seen) : { file: specifier, name };
  }

  /** What a file exports under a name, such as `Button` or `Tabs.Item`, followed through barrels. */
  exported(file: string, dotted: string, seen = new Set<string>()): Definition | undefined {
    const [name = '', ...members] = dotted.split('.');
    const as = (other: string): string => [other, ...members].join('.');
    if (seen.has(`${file}#${dotted}`)) return undefined;
    seen.add(`${file}#${dotted}`);
    if (/\.(vue|svelte)$/.test(file)) return { file, name: as('default') };
    const body = this.bodyOf(file);
    for (const one of body) {
      if (one.type === 'ExportDefaultDeclaration' && name === 'default') {
        const own = 'id' in one.declaration && one.declaration.id ? one.declaration.id : bare(one.declaration);
        return own.type === 'Identifier' ? this.local(file, as(own.name), seen) : { file, name: dotted };
      }
      if (one.type !== 'ExportNamedDeclaration') continue;
      if (declares(one.declaration, name)) return this.local(file, dotted, seen);
      const own = one.specifiers.find(({ exported }) => nameOf(exported) === name);
      const inner = own && ('local' in own ? as(nameOf(own.local)) : members.join('.'));
      if (inner) return one.source ? this.imported(file, one.source.value, inner, seen) : this.local(file, inner, seen);
    }
    const stars = body.flatMap((one) =>
      one.type === 'ExportAllDeclaration' ? (this.resolve(file, one.source.value) ?? []) : [],
    );
    return stars.map((star) => this.exported(star, dotted, seen)).find(Boolean);
  }

  /** What a name means inside a file. */
  local(file: string, dotted: string, seen = new Set<string>()): Definition | undefined {
    const [name = '', ...members] = dotted.split('.');
    for (const one of this.bodyOf(file)) {
      const own = one.type === 'ImportDeclaration' && one.specifiers.find(({ local }) => local.name === name);
      if (!own) continue;
      const first =
        'imported' in own ? [nameOf(own.imported)] : own.type === 'ImportDefaultSpecifier' ? ['default'] : [];
      const wanted = [...first, ...members].join('.');
      return this.imported(file, one.source.value, wanted, seen) ?? { file: one.source.value, name: wanted };
    }
    return { file, name: dotted };
  }

  /** The value of a constant at the top of a file, or the node itself if it names none. */
  valueOf(file: string, node: Node): Node {
    const own = bare(node);
    const declarations = this.bodyOf(file)
      .map((one) => (one.type === 'ExportNamedDeclaration' ? one.declaration : one))
      .flatMap((one) => (one?.type === 'VariableDeclaration' ? one.declarations : []));
    return (own.type === 'Identifier' && declarations.find(({ id }) => nameOf(id) === own.name)?.init) || own;
  }
}

const declares = (node: Node | null | undefined, name: string): boolean =>
  node?.type === 'VariableDeclaration'
    ? node.declarations.some(({ id }) => nameOf(id) === name)
    : !!node && 'id' in node && !!node.id && nameOf(node.id) === name;
