import { statSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import type { DesignChange } from '../../model/design-change';
import { jsonFile } from '../../model/json';
import { collection, type Collection } from '../../model/variables';
import { readable } from '../../project/bounds';
import { fileNameOf } from '../../project/names';
import { posixPath, type Project } from '../../project/project';
import { readRecord, readText } from '../../project/read';
import type { Edit } from '../../project/transaction';
import { count, listSome } from '../../wording/words';
import { keepingVariables } from '../history';
import { changedVariables, withAliasesOf } from './changes';
import { collectionsIn, isSameCollection, merged } from './merge';
import { Collections, libraryKeyOf, modesOf } from './resolve';
import { readModeFiles, type GivenFile } from './token-files';

const filesOf = ({ references }: Project): string[] =>
  globSync('variables/*.json', { cwd: references, absolute: true }).sort();

const readCollections = (project: Project): Map<string, Collection> =>
  new Map(
    filesOf(project).flatMap((file) => {
      const own = readRecord(readable(project, file), collection, 'reference-unreadable');
      return own ? [[file, own]] : [];
    }),
  );

let last: { stamp: string; variables: Collections } | undefined;

/** All imported variables. Every rung with layers asks for them, so they are read again only after a change. */
export function readVariables(project: Project): Collections {
  const stamp = filesOf(project)
    .map((file) => `${file} ${statSync(file, { bigint: true }).ctimeNs}`)
    .join();
  if (last?.stamp !== stamp) last = { stamp, variables: new Collections([...readCollections(project).values()]) };
  return last.variables;
}

export interface VariablesImport {
  edits: Edit[];
  /** What was read, and what is wrong with it. */
  lines: string[];
  problems: string[];
  /** Each variable that has another value, with the files of the layers that are bound to it. */
  changed: { collection: string; changes: DesignChange[]; designs: string[] }[];
}

/** The collections that aliases lead to, and that were not imported. */
const lackingIn = (collections: Collections): string[] => [
  ...new Set(
    collections.all.flatMap((own) =>
      Object.entries(own.variables).flatMap(([id, variable]) =>
        Object.entries(variable.aliases ?? {}).flatMap(([mode, alias]) =>
          collections.targetOf({ collection: own, id, variable }, mode) ? [] : [alias.collection || alias.name],
        ),
      ),
    ),
  ),
];

function designProblems(collections: Collections, designs: number, bound: string[], isUnused: boolean): string[] {
  if (!designs)
    return [
      "the variables change nothing yet, as no design here has layers. Run `design-gate figma sync`, or add each export's .figma.json.",
    ];
  const ofLibraries = bound.filter((id) => libraryKeyOf(id) && !collections.withId(id).length);
  if (ofLibraries.length)
    return [
      `the designs are bound to ${count(ofLibraries.length, 'variable')} of a library, which other modes cannot measure: Figma gives them other ids outside the library's file. Link the stories to components in that file; or, in the designs' file, make a collection with an alias to each, and import it beside the library's; or give those modes designs of their own.`,
    ];
  return isUnused
    ? [
        'the variables were stored, but no layer of the designs here is bound to any of them. Export them from the Figma file that the designs are in, or run `design-gate figma sync`.',
      ]
    : [];
}

/** The edits that store Figma's export of variables. */
export function importVariables(project: Project, given: GivenFile[]): VariablesImport {
  const stored = readCollections(project);
  const earlier = new Map(stored);
  const modeFiles = readModeFiles(given, new Collections([...stored.values()]));
  const touched = new Map<string, Collection>();
  const problems = modeFiles.flatMap(({ mode, unread }) =>
    unread.length ? [`in "${mode}", ${listSome(unread)} cannot be read, and will not be measured.`] : [],
  );
  const fileFor = (name: string, number = 1): string => {
    const file = join(project.references, 'variables', `${fileNameOf(number > 1 ? `${name} ${number}` : name)}.json`);
    return [...stored.keys()].some((other) => other.toLowerCase() === file.toLowerCase())
      ? fileFor(name, number + 1)
      : file;
  };
  const incoming = collectionsIn(modeFiles);
  for (const own of incoming) {
    const like = [...stored].filter(([file, one]) => !touched.has(file) && isSameCollection(one, own));
    // Under another name it may be a copy with values of its own, as for another brand.
    const isApart = (one: Collection): boolean =>
      !!(one.isNamed && own.isNamed) || !!own.extends || incoming.some(({ name }) => name === one.name);
    const same = like.find(([, one]) => one.name === own.name) ?? like.find(([, one]) => !isApart(one));
    const file = same?.[0] ?? fileFor(own.name);
    const next = same ? merged(same[1], own) : own;
    stored.set(file, next);
    touched.set(file, next);
    for (const [other, { name }] of same || own.extends ? [] : like)
      problems.push(
        `"${own.name}" has the variables of "${name}", and where a design fits both, what differs is not measured. If it replaces that, delete ${posixPath(project.root, other)}.`,
      );
  }

  const collections = new Collections([...stored.values()]);
  const designs = globSync('**/*.{layers,figma}.json', { cwd: project.references, absolute: true });
  const boundIn = new Map(
    designs.map((file) => [file, readText(readable(project, file)).match(/VariableID:[^"]+/g) ?? []]),
  );
  const bound = [...new Set([...boundIn.values()].flat())];
  const changed = [...touched].flatMap(([file, one]) =>
    [...changedVariables(earlier.get(file) ?? one, one)].map(([id, changes]) => {
      const ids = withAliasesOf(id, changes[0]?.layer ?? '', collections.all);
      const users = designs.filter((design) => boundIn.get(design)?.some((own) => ids.has(own)));
      return { collection: one.name, changes, designs: users };
    }),
  );
  const usedIn = (own: Collection): number =>
    bound.filter((id) => collections.withId(id).some((one) => one.collection === own)).length;
  const lacking = lackingIn(collections);
  if (lacking.length)
    problems.push(
      `some aliases lead to ${listSome(lacking)}. Import that too: what may differ by mode there is not measured.`,
    );
  if (collections.all.every((one) => modesOf(one).length < 2))
    problems.push("each collection has one mode so far. To gate another theme, import that mode's file too.");
  const own = [...touched.values()];
  return {
    edits: [
      ...(changed.length ? [keepingVariables(project, [...earlier.values()])] : []),
      ...[...touched].map(([file, one]): Edit => [file, jsonFile(one)]),
    ],
    changed,
    lines: own.map(
      (one) =>
        `${one.name}: ${count(Object.keys(one.variables).length, 'variable')} in ${modesOf(one).join(', ')}; the designs use ${usedIn(one)}`,
    ),
    problems: [...problems, ...designProblems(collections, designs.length, bound, !own.some(usedIn))],
  };
}
