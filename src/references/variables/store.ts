import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { collection, type Collection, type Variables } from '../../model/variables';
import { readable } from '../../project/bounds';
import { fileNameOf } from '../../project/names';
import type { Project } from '../../project/project';
import { readRecord, readText } from '../../project/read';
import type { Edit } from '../../project/transaction';
import { count } from '../../wording/words';
import { readModeFiles, type GivenFile, type ModeFile } from './token-files';

const filesOf = ({ references }: Project): string[] =>
  globSync('variables/*.json', { cwd: references, absolute: true }).sort();

const readCollections = (project: Project): Map<string, Collection> =>
  new Map(
    filesOf(project).flatMap((file) => {
      const own = readRecord(readable(project, file), collection, 'reference-unreadable');
      return own ? [[file, own]] : [];
    }),
  );

const joined = (collections: Map<string, Collection>): Variables =>
  Object.fromEntries([...collections.values()].flatMap(({ variables }) => Object.entries(variables)));

let last: { stamp: string; variables: Variables } | undefined;

/** All imported variables. Every rung with layers asks for them, so they are read again only after a change. */
export function readVariables(project: Project): Variables {
  const stamp = filesOf(project)
    .map((file) => `${file} ${statSync(file, { bigint: true }).ctimeNs}`)
    .join();
  if (last?.stamp !== stamp) last = { stamp, variables: joined(readCollections(project)) };
  return last.variables;
}

/** A mode's values replace those that it had. Other modes keep theirs. */
function withMode(known: Variables, { mode, variables }: ModeFile): Variables {
  const entries = Object.entries({ ...known, ...variables }).map(([id, own]) => {
    const others = Object.entries(known[id]?.values ?? {}).filter(([name]) => name !== mode);
    const values = [...others, ...Object.entries(variables[id]?.values ?? {})].sort(([a], [b]) =>
      a.localeCompare(b, 'en'),
    );
    return [id, { ...own, values: Object.fromEntries(values) }] as const;
  });
  return Object.fromEntries(entries.filter(([, { values }]) => Object.keys(values).length));
}

export interface VariablesImport {
  edits: Edit[];
  /** What was read, and what is wrong with it. */
  lines: string[];
  problems: string[];
}

/** The edits that store Figma's export of variables. A collection is known by its ids, so a file's name does not matter. */
export function importVariables(project: Project, given: GivenFile[]): VariablesImport {
  const collections = readCollections(project);
  const touched = new Set<string>();
  for (const modeFile of readModeFiles(given, joined(collections))) {
    const name = posix.basename(posix.dirname(modeFile.name)).replace(/^\.$/, 'variables');
    const same = [...collections].find(([, { variables }]) =>
      Object.keys(modeFile.variables).some((id) => id in variables),
    );
    const fileFor = (number: number): string => {
      const file = join(project.references, 'variables', `${fileNameOf(number > 1 ? `${name} ${number}` : name)}.json`);
      return [...collections.keys()].some((other) => other.toLowerCase() === file.toLowerCase())
        ? fileFor(number + 1)
        : file;
    };
    const [file, known] = same ?? [fileFor(1), { version: 1, name, variables: {} } as const];
    collections.set(file, { ...known, variables: withMode(known.variables, modeFile) });
    touched.add(file);
  }
  const designs = globSync('**/*.{layers,figma}.json', { cwd: project.references, absolute: true });
  const bound = new Set(designs.flatMap((file) => readText(readable(project, file)).match(/VariableID:[^"]+/g) ?? []));
  const own = [...collections].filter(([file]) => touched.has(file));
  const usedIn = ({ variables }: Collection): number => Object.keys(variables).filter((id) => bound.has(id)).length;
  const modesOf = ({ variables }: Collection): string =>
    [...new Set(Object.values(variables).flatMap(({ values }) => Object.keys(values)))].join(', ');
  const isUnused = designs.length > 0 && own.every(([, one]) => !usedIn(one));
  return {
    edits: own.map(([file, one]) => [file, `${JSON.stringify(one, null, 2)}\n`]),
    lines: own.map(
      ([, one]) =>
        `${one.name}: ${count(Object.keys(one.variables).length, 'variable')} in ${modesOf(one)}; the designs use ${usedIn(one)}`,
    ),
    problems: isUnused
      ? [
          'the variables were stored, but no layer of the designs here is bound to any of their ids. Export them from the Figma file that the designs are in, as those of a library have other ids there; or run `design-gate figma sync`.',
        ]
      : [],
  };
}
