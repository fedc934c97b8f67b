import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { ChangedDesign, DesignChange } from '../../model/design-change';
import { GateError } from '../../model/errors';
import { isVariablesFile } from '../../model/panel';
import type { Rung } from '../../model/rung';
import type { Plan } from '../../plan/plan-all';
import { withLock } from '../../project/lock';
import { posixPath, type Project } from '../../project/project';
import { transact } from '../../project/transaction';
import { componentOf, storyNameOf, variationOf } from '../../report/names';
import { checkPng } from '../image-file';
import { describeSetAside, exportDestination, placeExport } from '../place-export';
import type { GivenFile } from '../variables/token-files';
import { assignExports } from './assign';
import { nodeFilesOf, readNodeText } from './node-file';

export type Imported = { file: string } & (
  | { state: 'matched'; id: string; path: string; notice?: string; changes: DesignChange[] }
  | { state: 'ambiguous' | 'unmatched' | 'skipped' | 'failed'; why: string }
);

const holdsVariables = (file: string): boolean =>
  isVariablesFile(file, /\.json$/i.test(file) ? readFileSync(file, 'utf8') : '');

/** Each file with the name to match it by, which includes the folder that it was given in. */
export function findExports(paths: string[]): Map<string, string> {
  return new Map(
    paths
      .map((path) => resolve(path))
      .flatMap((path): [string, string][] => {
        const stats = statSync(path, { throwIfNoEntry: false });
        if (!stats) throw new GateError('bad-file', `${path} does not exist. Give a folder of exports, or the files.`);
        if (stats.isFile()) return holdsVariables(path) ? [] : [[`${basename(dirname(path))}/${basename(path)}`, path]];
        return globSync('**/*.{png,jpg,jpeg,svg,pdf,webp}', {
          cwd: path,
          caseSensitiveMatch: false,
          ignore: ['**/__MACOSX/**'],
        })
          .sort()
          .map((file) => [`${basename(path)}/${file}`, join(path, file)]);
      }),
  );
}

async function importOne(
  project: Project,
  rung: Rung,
  file: string,
  source: string,
  dryRun: boolean,
): Promise<Imported> {
  try {
    const png = checkPng(readFileSync(source), file);
    const nodeFile = nodeFilesOf(source).find((one) => existsSync(one));
    const node = nodeFile && readNodeText(nodeFile, basename(nodeFile));
    const path = posixPath(project.root, exportDestination(project, rung, file));
    const { edits, changes } = await placeExport(project, rung, file, png, node);
    if (!dryRun) await withLock(project, () => transact(project, edits));
    return { file, state: 'matched', id: rung.id, path, notice: describeSetAside(project, edits), changes };
  } catch (error) {
    if (!(error instanceof GateError)) throw error;
    return { file, state: 'failed', why: error.message };
  }
}

export async function importExports(
  project: Project,
  plan: Plan,
  files: Map<string, string>,
  dryRun: boolean,
): Promise<Imported[]> {
  const report: Imported[] = [];
  for (const item of assignExports(plan, [...files.keys()]))
    report.push(
      item.state === 'matched'
        ? await importOne(project, item.rung, item.file, files.get(item.file) ?? item.file, dryRun)
        : item,
    );
  return report;
}

/** What an import has changed in each design that it replaced. */
export function changedByImport({ rungs }: Plan, report: Imported[]): ChangedDesign[] {
  return report.flatMap((item) => {
    const rung = item.state === 'matched' ? rungs.find(({ id }) => id === item.id) : undefined;
    if (!rung || item.state !== 'matched') return [];
    const component = componentOf(rung).split('/').at(-1) ?? rung.base;
    const variant = [storyNameOf(rung), variationOf(rung)].filter(Boolean).join(', ');
    return [{ component, variant, changes: item.changes, stories: [rung.base] }];
  });
}

/** Figma's export of variables among what was given: zips, folders of them, or files for one mode. */
export function findVariables(paths: string[]): GivenFile[] {
  const files = paths
    .map((path) => resolve(path))
    .flatMap((path) =>
      statSync(path, { throwIfNoEntry: false })?.isDirectory()
        ? globSync('**/*.{zip,json}', {
            cwd: path,
            absolute: true,
            caseSensitiveMatch: false,
            ignore: ['**/__MACOSX/**', '**/node_modules/**'],
          })
            .filter(holdsVariables)
            .sort()
        : [path].filter((file) => existsSync(file) && holdsVariables(file)),
    );
  return files.map((file) => ({ name: `${basename(dirname(file))}/${basename(file)}`, bytes: readFileSync(file) }));
}
