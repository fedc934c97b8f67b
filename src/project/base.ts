import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { noCommits, noMergeBase, unknownBase } from '../wording/errors/base';
import { HIDDEN, withoutCredentials } from '../wording/secrets';
import { git, headCommit } from './git';
import { mergeBase } from './impact/changed-files';
import { digest } from './names';
import { realPath, type Project } from './project';

export interface BaseCommit {
  kind: 'commit';
  name: string;
  ref: string;
  commit: string;
}

/** Where a base is. Its name changes when its content does, as far as that can be known. */
export type BasePlace =
  | BaseCommit
  | { kind: 'build'; name: string; folder: string; hash: string }
  | { kind: 'url'; name: string; url: string };

export const isAddress = (against: string): boolean => /^https?:\/\//i.test(against);
export const isBuild = (folder: string): boolean => existsSync(join(folder, 'iframe.html'));

/** A clone in CI has `origin/main`, and no `main`. */
const existingRef = ({ repository }: Project, given: string): string | undefined =>
  [given, `origin/${given}`].find((ref) =>
    git(repository, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`),
  );

export function baseCommitOf(project: Project, given: string): BaseCommit | undefined {
  const ref = existingRef(project, given);
  const commit = ref && mergeBase(project, ref);
  return commit ? { kind: 'commit', name: `${ref} (${commit.slice(0, 8)})`, ref, commit } : undefined;
}

export function hashOfFolder(folder: string, ignore: string[] = []): string {
  const paths = globSync('**', { cwd: folder, dot: true, ignore }).sort();
  return digest(JSON.stringify(paths.map((path) => [path, digest(readFileSync(join(folder, path)))])));
}

/** The base that a flag names, from the working folder, or else the one that the config names, from the root. */
export function findBase(project: Project, flag?: string): BasePlace | undefined {
  const given = (flag ?? project.config.against)?.trim();
  if (given === undefined) return undefined;
  // The rest of an address may hold a secret, and the name goes into reports.
  if (isAddress(given))
    return {
      kind: 'url',
      name: withoutCredentials(given)
        .replace(`${HIDDEN}@`, '')
        .replace(/[?#].*/, ''),
      url: given,
    };
  const folder = resolve(flag === undefined ? project.root : '', given);
  if (isBuild(folder)) {
    const hash = hashOfFolder(folder);
    return { kind: 'build', name: `${given} (${hash.slice(0, 8)})`, folder: realPath(folder), hash };
  }
  const found = baseCommitOf(project, given);
  if (found) return found;
  if (!headCommit(project.repository)) throw noCommits(given);
  const isShallow = git(project.repository, 'rev-parse', '--is-shallow-repository')?.trim() === 'true';
  throw (existingRef(project, given) ? noMergeBase : unknownBase)(given, isShallow);
}
