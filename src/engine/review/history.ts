import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { undoable } from '../../model/panel';
import { ownResult } from '../../model/run-state';
import { discard, store } from '../../project/bounds';
import type { Project } from '../../project/project';
import { readCache } from '../../project/read';
import { journal, journalOf, keepOnlyCopiesOf, transact, type Edit } from '../../project/transaction';

/** Each keeps copies of the images that it replaced. */
const MAX_WRITES = 50;

/** What one write did for one rung, or for one cause. */
const part = z.object({
  kind: undoable,
  id: z.string(),
  base: z.string(),
  story: z.string().nullable(),
  isCause: z.boolean().optional(),
  /** `accept` wrote it, which can also record known differences. */
  isByAccept: z.boolean().optional(),
  at: z.number(),
  reason: z.string().optional(),
  /** Where its references were moved from. */
  renamedFrom: ownResult.shape.renamedFrom,
  entries: journal,
});

export type Part = z.infer<typeof part>;
export type PlannedPart = Omit<Part, 'entries' | 'at' | 'reason'> & { edits: Edit[] };

/** One write to design-ref/ that was made on this machine, with the parts of it that have not been undone. */
export interface Write {
  file: string;
  parts: Part[];
}

const folderOf = (project: Project): string => join(project.output, 'undo');

const numbersIn = (project: Project): number[] =>
  (existsSync(folderOf(project)) ? readdirSync(folderOf(project)) : [])
    .filter((name) => /^\d+\.json$/.test(name))
    .map((name) => parseInt(name))
    .sort((a, b) => b - a);

/** There from the start of a write until it is whole. It is empty, as a full disk has no room for more. */
const attemptFile = (project: Project): string => join(folderOf(project), 'attempt');

/** Whether the last write did not finish, and so was taken back by itself. It says so only once. */
export function takeFailedAttempt(project: Project): boolean {
  const hasFailed = existsSync(attemptFile(project));
  if (hasFailed) discard(project, attemptFile(project));
  return hasFailed;
}

/** The newest first. */
export function readHistory(project: Project): Write[] {
  return numbersIn(project).map((number) => {
    const file = join(folderOf(project), `${number}.json`);
    return { file, parts: readCache(file, z.array(part)) ?? [] };
  });
}

/** Edits references and the history together, all or none. */
export function transactWithHistory(project: Project, edits: Edit[]): void {
  transact(project, edits);
  keepOnlyCopiesOf(
    project,
    readHistory(project).flatMap(({ parts }) => parts.flatMap(({ entries }) => entries)),
  );
}

/** Makes all the edits of one request as one transaction, which one undo takes back. The caller holds the lock. */
export function write(project: Project, planned: PlannedPart[], reason?: string): void {
  if (!planned.some(({ edits }) => edits.length)) return;
  store(project, attemptFile(project), '');
  const [numbers, at] = [numbersIn(project), Date.now()];
  const parts = planned.map(({ edits, kind, id, base, story, isCause, isByAccept, renamedFrom }) => ({
    kind,
    id,
    base,
    story,
    isCause,
    isByAccept,
    renamedFrom: kind === 'accept' ? renamedFrom : undefined,
    at,
    reason,
    entries: journalOf(project, edits),
  }));
  const fileOf = (number: number): string => join(folderOf(project), `${number}.json`);
  transactWithHistory(project, [
    ...planned.flatMap(({ edits }) => edits),
    ...numbers.slice(MAX_WRITES - 1).map((number): Edit => [fileOf(number), undefined]),
    [fileOf((numbers[0] ?? 0) + 1), JSON.stringify(parts)],
    [attemptFile(project), undefined],
  ]);
}
