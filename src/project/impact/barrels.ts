import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, posix } from 'node:path';
import type { Project } from '../project';
import { outlineModule } from './component-outline';
import { readIfFile } from './files';
import type { Importers } from './graph';
import { importersOf } from './graph';
import type { Link, ModuleOutline } from './module-outline';
import { ALL } from './module-outline';

/** The names of a module whose meaning may have changed. `load`: so may what loading it does. */
type Changed = Set<string> | 'load';

export interface Spread {
  /** The modules that the change can affect. */
  modules: Set<string>;
  /** Why it reached more of a barrel's importers than use what changed. */
  widened?: string;
}

const withoutEnding = (path: string): string =>
  path.replace(/\.(m?[jt]sx?|vue|svelte)$/, '').replace(/\/(index)?$/, '');

/** Aliases are not known, so any name that is not of an installed package may stand for any module. */
function mayMean(project: Project, importer: string, { from }: Link, module: string): boolean {
  if (from.startsWith('.'))
    return withoutEnding(posix.join('/', posix.dirname(importer), from)) === withoutEnding(posix.join('/', module));
  const name = /^(@[^/]+\/)?[^/]+/.exec(from)?.[0] ?? from;
  return !(createRequire(join(project.root, importer)).resolve.paths(name) ?? []).some(
    (folder) => existsSync(join(folder, name)) && realpathSync(join(folder, name)).includes('node_modules'),
  );
}

const loadedBy = ({ links }: ModuleOutline): string => [...new Set(links.map(({ from }) => from))].join('\n');

/** Why an edit may change what loading a file does, which concerns every module that loads it. */
function whyItMayLeak(before: ModuleOutline | undefined, after: ModuleOutline | undefined): string | undefined {
  if (!after) return 'it is not a plain script';
  if (!before) return 'its earlier version is not known';
  if (before.hasEffects || after.hasEffects) return 'it runs code as it loads, or has styles that are not scoped';
  if (after.links.some(({ as }) => as) || before.links.some(({ as }) => as)) return 'it re-exports other modules';
  return loadedBy(before) === loadedBy(after) ? undefined : 'its imports have changed';
}

/** Follows an edit up the module graph. Through a module that only re-exports, it reaches only those that import a changed name. */
export function spreadOf(project: Project, path: string, earlier: string | undefined, importers: Importers): Spread {
  const outlines = new Map<string, ModuleOutline | undefined>();
  const outlineOf = (module: string): ModuleOutline | undefined => {
    const source = outlines.has(module) ? undefined : readIfFile(project, module);
    if (source) outlines.set(module, outlineModule(module, source.toString()));
    return outlines.get(module);
  };
  const [before, after] = [earlier === undefined ? undefined : outlineModule(path, earlier), outlineOf(path)];
  const why = whyItMayLeak(before, after);
  let [leak, widened]: (string | undefined)[] = [why && `${path} can affect all that loads it, as ${why}`];
  const changed = new Map<string, Changed>([
    [path, why ? 'load' : new Set([...(before?.exports ?? []), ...(after?.exports ?? [])])],
  ]);

  const passOn = (module: string, names: Changed, importer: string): Changed | undefined => {
    const [isBarrel, outline] = [outlineOf(module)?.onlyReexports, outlineOf(importer)];
    if (names === 'load') {
      if (isBarrel) widened ??= `${leak}, and ${importer} loads it through ${module}`;
      return names;
    }
    const links = outline?.links.filter((link) => mayMean(project, importer, link, module)) ?? [];
    const used = links.filter(({ name = '' }) => name === ALL || names.has(name));
    if (isBarrel && links.length && !used.length) return undefined;
    if (isBarrel && !used.some(({ name = '', as }) => as ?? names.has(name)))
      widened ??= `${importer} imports all of ${module}`;
    const passed = used.flatMap(({ as }) => (as === ALL ? [...names] : (as ?? [])));
    if (outline && !outline.hasEffects && (links.length || !outline.links.some(({ as }) => as)))
      return new Set([...outline.exports, ...passed]);
    leak ??= `${importer} uses what changed, and may run code as it loads`;
    return 'load';
  };

  for (const queue = [path]; queue.length;) {
    const module = queue.pop() ?? path;
    for (const importer of importersOf(importers, module)) {
      const known = changed.get(importer);
      const names = known !== 'load' && passOn(module, changed.get(module) ?? 'load', importer);
      if (!names || (known && names !== 'load' && [...names].every((name) => known.has(name)))) continue;
      changed.set(importer, names === 'load' ? names : new Set([...(known ?? []), ...names]));
      queue.push(importer);
    }
  }
  return { modules: new Set(changed.keys()), widened };
}
