// Figma's export has no id for a collection, so which files are of one, and which stored one they replace, is inferred.
import { posix } from 'node:path';
import type { Collection, Variable } from '../../model/variables';
import { modesOf } from './resolve';
import type { ModeFile } from './token-files';

/** Whether most variables of the smaller are in the other. Ids alone do not tell, as two Figma files can have the same. */
export function isSameCollection(a: Collection, b: Collection): boolean {
  const sizes = [a, b].map(({ variables }) => Object.keys(variables).length);
  // One that was made anew has new ids.
  const names = new Set(a.name === b.name ? Object.values(b.variables).map(({ name }) => name) : []);
  const shared = Object.entries(a.variables).filter(
    ([id, { name }]) => b.variables[id]?.name === name || names.has(name),
  );
  return a.extends === b.extends && shared.length > Math.min(...sizes) / 2;
}

/** The modes of `next` replace those of `known`. Other modes keep their values. */
function withModes(known: Collection, next: Collection): Collection {
  const replaced = modesOf(next);
  const joined = <Value>(before: Record<string, Value> = {}, now: Record<string, Value> = {}): Record<string, Value> =>
    Object.fromEntries(
      [...Object.entries(before).filter(([mode]) => !replaced.includes(mode)), ...Object.entries(now)].sort(
        ([a], [b]) => a.localeCompare(b, 'en'),
      ),
    );
  const entries = Object.entries({ ...known.variables, ...next.variables }).flatMap(
    ([id, own]): [string, Variable][] => {
      const [before, now] = [known.variables[id], next.variables[id]];
      const values = joined(before?.values, now?.values);
      const aliases = joined(before?.aliases, now?.aliases);
      const variable = { ...own, values, aliases: Object.keys(aliases).length ? aliases : undefined };
      return now || Object.keys(values).length ? [[id, variable]] : [];
    },
  );
  return { ...known, variables: Object.fromEntries(entries) };
}

/** A zip or several modes are the whole collection, so a mode that they lack has been renamed or deleted. */
export function merged(known: Collection, next: Collection): Collection {
  if (next.isNamed) return next;
  return modesOf(next).length > 1 ? { ...known, variables: next.variables } : withModes(known, next);
}

/** The collections that some files make up. One folder may hold the files of several. */
export function collectionsIn(files: ModeFile[]): Collection[] {
  const found: { folder: string; collection: Collection }[] = [];
  for (const { folder, isFromZip, variables, extends: parent } of files) {
    // A browser numbers a second download.
    const name = posix
      .basename(folder)
      .replace(/ ?\(\d+\)$/, '')
      .replace(/^\.$/, 'variables');
    const own: Collection = { version: 1, name, isNamed: isFromZip, extends: parent, variables };
    const same = found.find((one) => one.folder === folder && isSameCollection({ ...one.collection, name: '' }, own));
    if (same) same.collection = withModes(same.collection, own);
    else found.push({ folder, collection: own });
  }
  return found.map(({ collection }) => collection);
}
