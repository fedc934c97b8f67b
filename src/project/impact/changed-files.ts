import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { filesChangedIn, git } from '../git';
import { posixPath, type Project } from '../project';
import { isOutput, uiMatcher } from './files';
import { readUiFiles } from './snapshot';

const SPEAKS_OF_UI =
  /\b(ui|pages?|display(s|ed|ing)?|render(s|ed|ing)?|visual(s|ly)?|layouts?|responsive|components?|styl(e|es|ed|ing))\b/i;

export const speaksOfUi = (taskText: string): boolean => SPEAKS_OF_UI.test(taskText);

export const mergeBase = ({ repository }: Project, ref: string): string | undefined =>
  git(repository, 'merge-base', '--end-of-options', ref, 'HEAD')?.trim();

/** A script or a component as `commit` has it. `path` is from the root. */
export const scriptAt = ({ root }: Project, commit: string | null | undefined, path: string): string | undefined =>
  commit && /\.(m?[jt]sx?|vue|svelte)$/.test(path)
    ? git(root, 'show', '--end-of-options', `${commit}:./${path}`)
    : undefined;

/** Files that differ from `ref`'s merge base, committed or not, as paths from the root; undefined without a base commit. */
export function changedFiles(project: Project, ref: string): string[] | undefined {
  const { repository, root } = project;
  const base = mergeBase(project, ref);
  return (base ? filesChangedIn(repository, base) : undefined)
    ?.map((path) => posixPath(root, join(repository, path)))
    .filter((path) => !isOutput(project, path));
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
