import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { discard, store, writable } from './bounds';
import { digest } from './names';
import { posixPath, type Project } from './project';
import { readCache } from './read';
import { draftsOf } from './write-whole';

/** For each file, what it held before, and a hash of what it was given. Null stands for no file. */
export const journal = z.array(
  z.object({ path: z.string(), before: z.base64().nullable(), after: z.string().nullable() }),
);
export type Journal = z.infer<typeof journal>;

/** A file's new content; undefined removes it. */
export type Edit = [file: string, content: Buffer | string | undefined];

const pendingFile = (project: Project): string => join(project.output, 'pending.json');

const contentOf = (project: Project, file: string): Buffer | undefined =>
  existsSync(file) ? readFileSync(writable(project, file)) : undefined;

export const journalOf = (project: Project, edits: Edit[]): Journal =>
  edits.map(([file, content]) => ({
    path: posixPath(project.root, file),
    before: contentOf(project, file)?.toString('base64') ?? null,
    after: content === undefined ? null : digest(content),
  }));

/** Whether the file still holds what it was given. */
export function isAsEdited(project: Project, { path, after }: Journal[number]): boolean {
  const now = contentOf(project, resolve(project.root, path));
  return (now ? digest(now) : null) === after;
}

export const reversalOf = (project: Project, entries: Journal): Edit[] =>
  entries.map(({ path, before }) => [
    resolve(project.root, path),
    before === null ? undefined : Buffer.from(before, 'base64'),
  ]);

function apply(project: Project, edits: Edit[]): void {
  for (const [file, content] of edits) {
    if (content !== undefined) store(project, file, content);
    else if (existsSync(file)) discard(project, file);
  }
}

/** Takes back the edits of a process that ended halfway through them. The caller holds the lock. */
export function rollBack(project: Project): void {
  const entries = readCache(pendingFile(project), journal);
  if (!entries) return;
  for (const { path } of entries) for (const draft of draftsOf(resolve(project.root, path))) discard(project, draft);
  apply(
    project,
    reversalOf(
      project,
      entries.filter((entry) => isAsEdited(project, entry)),
    ),
  );
  discard(project, pendingFile(project));
}

/** Makes all of the edits or none. The caller holds the lock. */
export function transact(project: Project, edits: Edit[]): void {
  store(project, pendingFile(project), JSON.stringify(journalOf(project, edits)));
  try {
    apply(project, edits);
  } catch (error) {
    rollBack(project);
    throw error;
  }
  discard(project, pendingFile(project));
}
