import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { filesChangedIn, git } from '../git';
import { posixPath, type Project } from '../project';
import { isOutput, uiMatcher } from './files';
import { readUiFiles } from './snapshot';

const SPEAKS_OF_UI =
  /\b(ui|pages?|display(s|ed|ing)?|render(s|ed|ing)?|visual(s|ly)?|layouts?|responsive|components?|styl(e|es|ed|ing))\b/i;

export const speaksOfUi = (taskText: string): boolean => SPEAKS_OF_UI.test(taskText);

/** A local branch may be behind its remote, onto which HEAD has been rebased. The later of their merge bases counts. */
export function mergeBase({ repository }: Project, ref: string): string | undefined {
  const exists = (name: string): boolean =>
    !!git(repository, 'rev-parse', '--verify', '--quiet', '--end-of-options', name);
  const remotes = exists(`refs/heads/${ref}`) ? [`${ref}@{upstream}`, `refs/remotes/origin/${ref}`].filter(exists) : [];
  // A branch may track another one, whose commits are not its own.
  const isSameBranch = (name: string): boolean =>
    !!git(repository, 'rev-parse', '--symbolic-full-name', name)?.trim().endsWith(`/${ref}`);
  return git(repository, 'merge-base', '--end-of-options', 'HEAD', ref, ...remotes.filter(isSameBranch))?.trim();
}

/** A script or a component as `commit` has it. `path` is from the root. */
export const scriptAt = ({ root }: Project, commit: string | null | undefined, path: string): string | undefined =>
  commit && /\.(m?[jt]sx?|vue|svelte)$/.test(path)
    ? git(root, 'show', '--end-of-options', `${commit}:./${path}`)
    : undefined;

/** Files that differ from `ref`'s merge base, committed or not, as paths from the root; undefined without a base commit. */
export function changedFiles(project: Project, ref: string): string[] | undefined {
  const base = mergeBase(project, ref);
  return base ? differingFrom(project, base) : undefined;
}

const differingFrom = (project: Project, commit: string): string[] | undefined =>
  filesChangedIn(project.repository, commit)
    ?.map((path) => posixPath(project.root, join(project.repository, path)))
    .filter((path) => !isOutput(project, path));

/** Files that are not committed, or that differ from what was checked out at `time`, as far as the reflog goes back. */
export function changedSinceTime(project: Project, time: number): string[] {
  // Git keeps whole seconds, and a commit in the very second may be the later of the two.
  const moment = new Date(time - 1000).toISOString();
  const then = git(project.repository, 'rev-parse', '--verify', '--quiet', `HEAD@{${moment}}`)?.trim();
  return [...new Set([...(changedFiles(project, 'HEAD') ?? []), ...((then && differingFrom(project, then)) ?? [])])];
}

/** Of changed files, those that are UI or that UI may load. `known` are the modules of a real graph, if there is one. */
export function uiAmong(project: Project, changed: string[], known: string[] = []): string[] {
  const isUi = uiMatcher(project);
  const sources = changed.filter((path) => !path.startsWith('design-ref/'));
  const imported = sources.every(isUi) ? undefined : readUiFiles(project, known);
  // A deleted file is in no graph.
  const isMentioned = (path: string): boolean =>
    !existsSync(join(project.root, path)) &&
    [...(imported?.values() ?? [])].some(({ text }) => text?.includes(`/${posix.basename(path)}`));
  return sources.filter((path) => isUi(path) || imported?.has(path) || isMentioned(path));
}
