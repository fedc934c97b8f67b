import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { GateError } from '../../model/errors';
import type { Decision } from '../../model/stored';
import { discard, readable, store } from '../../project/bounds';
import { digest } from '../../project/names';
import { posixPath, type Project } from '../../project/project';
import { readCache } from '../../project/read';
import { RungFolder } from '../../verdict/rung-folder';

/** For each file, what it held before, and a hash of what it was given. Null stands for no file. */
const journal = z.array(z.object({ path: z.string(), before: z.base64().nullable(), after: z.string().nullable() }));

/** A file's new content; undefined removes it. */
export type Edit = [file: string, content: Buffer | string | undefined];

const journalFile = (project: Project, id: string, decision: Decision): string =>
  new RungFolder(project, id).file(`undo-${decision}.json`);
const contentOf = (project: Project, file: string): Buffer | undefined =>
  existsSync(file) ? readFileSync(readable(project, file)) : undefined;

function apply(project: Project, edits: Edit[]): void {
  for (const [file, content] of edits) {
    if (content !== undefined) store(project, file, content);
    else if (existsSync(file)) discard(project, file);
  }
}

/** Changes a rung's stored files, having first written down how to change them back. */
export function editReversibly(project: Project, id: string, decision: Decision, edits: Edit[]): void {
  const entries = edits.map(([file, content]) => ({
    path: posixPath(project.root, file),
    before: contentOf(project, file)?.toString('base64') ?? null,
    after: content === undefined ? null : digest(content),
  }));
  store(project, journalFile(project, id, decision), JSON.stringify(entries));
  apply(project, edits);
}

export const canUndo = (project: Project, id: string, decision: Decision): boolean =>
  existsSync(journalFile(project, id, decision));

export function undoEdits(project: Project, id: string, decision: Decision): void {
  const entries = readCache(journalFile(project, id, decision), journal);
  const isAsLeft = ({ path, before, after }: z.infer<typeof journal>[number]): boolean => {
    const now = contentOf(project, join(project.root, path));
    // After an interruption, some files are still as they were.
    return (now ? digest(now) : null) === after || (now?.toString('base64') ?? null) === before;
  };
  if (!entries?.every(isAsLeft))
    throw new GateError(
      'nothing-to-undo',
      `the files of ${id} were not last changed by a \`${decision}\` on this machine. Restore them with git instead.`,
    );
  apply(
    project,
    entries.map(({ path, before }) => [
      join(project.root, path),
      before === null ? undefined : Buffer.from(before, 'base64'),
    ]),
  );
  discard(project, journalFile(project, id, decision));
}

const lotFile = (project: Project): string => join(project.output, 'undo-accept.json');

/** Notes which rungs one accept takes, so that one undo can put them all back. */
export const rememberLot = (project: Project, ids: string[]): void =>
  store(project, lotFile(project), JSON.stringify(ids));

export const lastLot = (project: Project): string[] => readCache(lotFile(project), z.array(z.string())) ?? [];
