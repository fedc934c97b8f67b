import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { discard, store, writable } from './bounds';
import { digest } from './names';
import { posixPath, type Project } from './project';
import { readCache } from './read';
import { draftsOf } from './write-whole';

const hash = z.hex().nullable();

/** For each file, hashes of what it held before and of what it was given. Null stands for no file. */
export const journal = z.array(z.object({ path: z.string(), before: hash, after: hash }));
export type Journal = z.infer<typeof journal>;

/** A file's new content; undefined removes it. */
export type Edit = [file: string, content: Buffer | string | undefined];

const pendingFile = (project: Project): string => join(project.output, 'pending.json');
/** Holds what files held before, each under its hash. */
const copiesFolder = (project: Project): string => join(project.output, 'undo', 'files');

const contentOf = (project: Project, file: string): Buffer | undefined =>
  existsSync(file) ? readFileSync(writable(project, file)) : undefined;

/** Keeps a copy of what the edits would replace. Those that change nothing are left out. */
export function journalOf(project: Project, edits: Edit[]): Journal {
  return [...new Map(edits)].flatMap(([file, content]) => {
    const old = contentOf(project, file);
    const [before, after] = [old ? digest(old) : null, content === undefined ? null : digest(content)];
    if (before === after) return [];
    const copy = join(copiesFolder(project), before ?? '');
    if (old && !existsSync(copy)) store(project, copy, old);
    return [{ path: posixPath(project.root, file), before, after }];
  });
}

/** Whether the file still holds what it was given, and what it held before is still at hand. */
export function isReversible(project: Project, { path, before, after }: Journal[number]): boolean {
  const now = contentOf(project, resolve(project.root, path));
  return (now ? digest(now) : null) === after && (!before || existsSync(join(copiesFolder(project), before)));
}

export const reversalOf = (project: Project, entries: Journal): Edit[] =>
  entries.map(({ path, before }) => [
    resolve(project.root, path),
    before === null ? undefined : readFileSync(join(copiesFolder(project), before)),
  ]);

/** Removes the copies that none of these entries needs. */
export function keepOnlyCopiesOf(project: Project, entries: Journal): void {
  const [folder, needed] = [copiesFolder(project), new Set(entries.map(({ before }) => before))];
  for (const name of existsSync(folder) ? readdirSync(folder) : [])
    if (!needed.has(name)) discard(project, join(folder, name));
}

function apply(project: Project, edits: Edit[]): void {
  for (const [file, content] of new Map(edits)) {
    if (content !== undefined) store(project, file, content);
    else if (existsSync(file)) discard(project, file);
  }
}

/** Takes back the edits of a process that ended halfway through them. The caller holds the lock. */
export function rollBack(project: Project): void {
  const entries = readCache(pendingFile(project), journal);
  if (!entries) return;
  for (const { path } of entries) for (const draft of draftsOf(resolve(project.root, path))) discard(project, draft);
  const edits = reversalOf(
    project,
    entries.filter((entry) => isReversible(project, entry)),
  );
  // Removals come first, as they make room on a full disk.
  apply(
    project,
    edits.sort(([, a], [, b]) => Number(!!a) - Number(!!b)),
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
