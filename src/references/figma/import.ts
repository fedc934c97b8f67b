import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { GateError } from '../../model/errors';
import type { Rung } from '../../model/rung';
import type { Plan } from '../../plan/plan-all';
import { posixPath, type Project } from '../../project/project';
import { listSome } from '../../wording/words';
import { scaleInName } from '../exports';
import { checkPng } from '../image-file';
import { exportDestination, placeExport } from '../place-export';
import { matchNames, withoutScale, type Nameable, type NameMatch } from './match-names';
import { nodeFilesOf, readNodeText } from './node-file';
import { wishOf } from './variants';

export type Imported = { file: string } & (
  | { state: 'matched'; id: string; path: string }
  | { state: 'ambiguous' | 'unmatched' | 'skipped' | 'failed'; why: string }
);

/** Each file with the name to match it by, which includes the folder that it was given in. */
export function findExports(paths: string[]): Map<string, string> {
  return new Map(
    paths
      .map((path) => resolve(path))
      .flatMap((path): [string, string][] => {
        const stats = statSync(path, { throwIfNoEntry: false });
        if (!stats) throw new GateError('bad-file', `${path} does not exist. Give a folder of exports, or the files.`);
        if (stats.isFile()) return [[`${basename(dirname(path))}/${basename(path)}`, path]];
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

function nameables({ rungs, stories }: Plan): Nameable[] {
  const entries = new Map(stories.map((story) => [story.id, story]));
  const firstModes = new Map(rungs.toReversed().map(({ base, mode }) => [base, mode]));
  return rungs.map((rung) => {
    const { id, base, story, mode, state } = rung;
    const { title = base, name = '' } = entries.get(story ?? '') ?? {};
    return { id, title, name, mode, state, firstMode: firstModes.get(base) === mode, wish: wishOf(rung) };
  });
}

/** Of one design at several scales, 2x is the sharpest that stays quick. */
const preference = (file: string): number =>
  (/\.png$/i.test(file) ? 0 : 100) + Math.abs((scaleInName(file) ?? 1) - 2.1);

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
    const path = dryRun
      ? posixPath(project.root, exportDestination(project, rung, file))
      : await placeExport(project, rung, file, png, node);
    return { file, state: 'matched', id: rung.id, path };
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
  const matches = matchNames([...files.keys()], nameables(plan));
  const report: Imported[] = [];
  const isSure = ({ ids, servesAll, isGuess }: NameMatch): boolean => servesAll ?? (ids.length === 1 && !isGuess);
  for (const match of matches) {
    const { file, ids } = match;
    if (!ids.length) report.push({ file, state: 'unmatched', why: 'no story has this name' });
    else if (!isSure(match))
      report.push({
        file,
        state: 'ambiguous',
        why: `it could be ${listSome(ids, 6)}. Name it after the rung's id, or put it in a folder named after its component.`,
      });
    for (const rung of isSure(match) ? plan.rungs.filter(({ id }) => ids.includes(id)) : []) {
      const rivals = matches
        .filter((other) => isSure(other) && other.ids.includes(rung.id))
        .map((other) => other.file)
        .sort((a, b) => preference(a) - preference(b));
      const others = rivals.filter((rival) => withoutScale(rival) !== withoutScale(file));
      if (others.length)
        report.push({
          file,
          state: 'ambiguous',
          why: `${listSome(others)} also fits ${rung.id}. Import one of them alone.`,
        });
      else if (rivals[0] !== file) report.push({ file, state: 'skipped', why: `${rivals[0]} is the same design` });
      else report.push(await importOne(project, rung, file, files.get(file) ?? file, dryRun));
    }
  }
  return report;
}
