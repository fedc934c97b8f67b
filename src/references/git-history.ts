import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isPng } from '../image/png';
import { GateError } from '../model/errors';
import type { LayerTree } from '../model/layer';
import { git, gitBytes } from '../project/git';
import type { Project } from '../project/project';
import { scaleInName } from './exports';
import { nodeFilesOf, parseNodeFile } from './figma/node-file';
import type { EarlierVersion } from './history';

/** Git never forgets, and the code has long caught up with anything older. */
const MAX_COMMITS = 4;

/** A file as a commit has it. A large file is read only if it is on this machine, so that nothing is downloaded. */
function fileIn({ root }: Project, commit: string, path: string): Buffer | undefined {
  const bytes = gitBytes(root, 'show', `${commit}:./${path}`);
  const [, first = '', second = '', rest = ''] =
    /^version https:\/\/git-lfs.*\noid sha256:(\w\w)(\w\w)(\w+)/.exec(bytes?.toString('latin1', 0, 200) ?? '') ?? [];
  if (!rest) return bytes;
  const store = resolve(root, git(root, 'rev-parse', '--git-common-dir')?.trim() ?? '.git', 'lfs', 'objects');
  const object = join(store, first, second, first + second + rest);
  return existsSync(object) ? readFileSync(object) : undefined;
}

function layersIn(project: Project, commit: string, path: string): LayerTree | undefined {
  const node = nodeFilesOf(path).flatMap((file) => fileIn(project, commit, file) ?? [])[0];
  try {
    return node && parseNodeFile(new TextDecoder().decode(node), path);
  } catch (error) {
    if (error instanceof GateError) return undefined;
    throw error;
  }
}

export interface Past {
  /** The oldest first. */
  versions: EarlierVersion[];
  /** There were no others. */
  isWhole: boolean;
}

/** What git knows of an export that is replaced by hand. `changedAt` is the time of its file. */
export function pastInGit(project: Project, path: string, png: Buffer, changedAt: string): Past {
  const log = git(project.root, 'log', `-${MAX_COMMITS}`, '--format=%H %cI %P', '--', `:(literal)${path}`) ?? '';
  const commits = log
    .split('\n')
    .filter(Boolean)
    .map((line) => line.trim().split(' '));
  const versions: EarlierVersion[] = [];
  let replacedAt = changedAt;
  let isReadable = true;
  for (const [commit = '', time = ''] of commits) {
    const old = fileIn(project, commit, path);
    if (!old || !isPng(old)) isReadable = false;
    else if (!old.equals(png))
      versions.unshift({ png: old, replacedAt, scale: scaleInName(path), layers: layersIn(project, commit, path) });
    replacedAt = new Date(time).toISOString();
  }
  // The oldest commit of a shallow clone seems to add every file.
  const isCutOff =
    commits.at(-1)?.length === 2 && git(project.root, 'rev-parse', '--is-shallow-repository')?.trim() === 'true';
  return { versions, isWhole: commits.length > 0 && isReadable && !isCutOff };
}
