import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { system } from '../../model/config';
import { GateError } from '../../model/errors';
import { groupBy } from '../../model/group';
import type { Undoable } from '../../model/panel';
import type { Known } from '../../model/known';
import type { OwnResult } from '../../model/run-state';
import type { Decision } from '../../model/stored';
import { toPattern } from '../../plan/select';
import { withLock } from '../../project/lock';
import { posixPath, type Project } from '../../project/project';
import { isReversible, reversalOf, type Edit } from '../../project/transaction';
import { readAcceptances } from '../../references/accepted';
import { readKnown, removingEdits } from '../../references/known';
import { baselineFiles, divergenceFiles } from '../../references/paths';
import { previousRun, requireRun } from '../../verdict/verdict-file';
import type { UndoneWrites } from '../../wording/sign-off';
import { listSome } from '../../wording/words';
import { resultsNamed } from './choose';
import {
  readHistory,
  takeFailedAttempt,
  transactWithHistory,
  write,
  type Part,
  type PlannedPart,
  type Write,
} from './history';
import { rejudgeAround, type Rejudged } from './rejudge';

export interface UndoRequest {
  kind: Undoable;
  /** Ids or globs of rungs, or ids of causes. With none, the last write of this kind is undone as a whole. */
  ids: string[];
  except?: string[];
  /** Look only at the write that was made then. */
  at?: number;
}

export type Undone = Rejudged & UndoneWrites;

const nothingToUndo = (why: string): GateError => new GateError('nothing-to-undo', why);

/** An id names one rung, or every mode and state of a story where the write has no rung of that very id. */
function partsNamed(parts: Part[], text: string): Part[] {
  const own = parts.filter(({ id }) => id === text);
  return own.length
    ? own
    : parts.filter(({ id, base, story }) => [id, base].some((one) => toPattern(text).names({ base: one, story })));
}

/** The parts to undo, and the names that no write of this machine has. */
function find(
  history: Write[],
  { kind, ids, except = [], at: time }: UndoRequest,
): { parts: Part[]; unknown: string[] } {
  const isOfKind = (part: Part): boolean => part.kind === kind || (kind === 'accept' && !!part.isByAccept);
  const own = history.map(({ parts }) => parts.filter((part) => isOfKind(part) && part.at === (time ?? part.at)));
  const named = ids.map((text) => own.map((parts) => partsNamed(parts, text)).find(({ length }) => length));
  const parts = ids.length
    ? named.flatMap((found) => found ?? [])
    : (history[own.findIndex(({ length }) => length)]?.parts ?? []);
  const kept = except.flatMap((text) => {
    const found = parts.filter(({ id, base, story }) =>
      [id, base].some((one) => toPattern(text).names({ base: one, story })),
    );
    if (!found.length)
      throw new GateError(
        'no-match',
        `"${text}" is not among what would be undone: ${listSome(
          parts.map(({ id }) => id),
          8,
        )}.`,
      );
    return found;
  });
  return {
    parts: [...new Set(parts)].filter((part) => !kept.includes(part)),
    unknown: ids.filter((_, at) => !named[at]),
  };
}

function undoingEdits(project: Project, history: Write[], parts: Part[]): Edit[] {
  const changed = parts.filter(({ entries }) => !entries.every((entry) => isReversible(project, entry)));
  if (changed.length)
    throw nothingToUndo(
      `the files of ${listSome(changed.map(({ id }) => id))} have changed since. Undo the later change first, or restore them with git.`,
    );
  const undone = new Set(parts);
  return [
    ...parts.flatMap(({ entries }) => reversalOf(project, entries)),
    ...history.flatMap(({ file, parts: all }): Edit[] => {
      const left = all.filter((part) => !undone.has(part));
      return left.length === all.length ? [] : [[file, left.length ? JSON.stringify(left) : undefined]];
    }),
  ];
}

const removals = (files: string[]): Edit[] => files.filter((file) => existsSync(file)).map((file) => [file, undefined]);

/** Removes a rung's newest record of known differences, or the baseline that it was compared with. */
function withdrawal(project: Project, result: OwnResult, decision: Decision): Edit[] {
  if (decision === 'accept' && result.against)
    return removals(readAcceptances(project, result.id).map(({ path }) => join(project.root, path)));
  if (decision === 'accept')
    return system.options
      .map((owner) => baselineFiles(project, result, owner))
      .filter(({ image }) => posixPath(project.root, image) === result.reference?.path)
      .flatMap(({ record, image, styles }) => removals([record, image, styles]));
  const [[newest], { record, image }] = [readKnown(project, result.id), divergenceFiles(project, result.id)];
  return newest ? removingEdits(project, newest) : removals([record, image]);
}

const withdrawingCause = (project: Project, record: Known, id = record.cause?.id ?? ''): PlannedPart => ({
  kind: 'withdraw',
  id,
  base: id,
  story: null,
  isCause: true,
  edits: removingEdits(project, record),
});

/** With `withCauses`, a rung that has no record of its own takes those of its causes with it. */
function withdrawingParts(project: Project, decision: Decision, text: string, withCauses = false): PlannedPart[] {
  const record = decision === 'diverge' && readKnown(project).find(({ cause }) => cause?.id === text);
  if (record) return [withdrawingCause(project, record)];
  const results = resultsNamed(requireRun(project).results, [text]);
  const parts = results.map((result) => ({
    ...result,
    kind: 'withdraw' as const,
    edits: withdrawal(project, result, decision),
  }));
  if (parts.some(({ edits }) => edits.length)) return parts.filter(({ edits }) => edits.length);
  const byCause = results.flatMap(({ known = [] }) =>
    readKnown(project).filter(({ path }) => known.some((one) => one.record === path)),
  );
  if (withCauses && byCause.length) return byCause.map((one) => withdrawingCause(project, one));
  const next =
    byCause[0]?.cause &&
    ` It is agreed for the whole project: use \`design-gate diverge --cause ${byCause[0].cause.id} --undo\`.`;
  throw nothingToUndo(
    `${text} has no ${decision === 'diverge' ? 'divergence' : 'baseline'} of its own to withdraw.${next ?? ''}`,
  );
}

/** Removes a sign-off, wherever it was made, in a way that can be undone. */
export const withdraw = (project: Project, decision: Decision, id: string): Promise<Rejudged> =>
  withLock(project, () => {
    const parts = withdrawingParts(project, decision, id, decision === 'diverge');
    return rejudgeAround(project, previousRun(project), parts, () => write(project, parts), true);
  });

function summaryOf(parts: [Part, ...Part[]]): UndoneWrites['writes'][number] {
  const [{ at, reason }, entries] = [parts[0], parts.flatMap((part) => part.entries)];
  const removed = entries.filter(({ before }) => before === null).length;
  return { at, reason, removed, restored: entries.length - removed };
}

/** Takes back what this machine wrote. A divergence that came from elsewhere is withdrawn. */
export function undo(project: Project, request: UndoRequest): Promise<Undone> {
  return withLock(project, async () => {
    if (takeFailedAttempt(project) && request.at === undefined)
      return { ids: [], causes: [], verdict: previousRun(project)?.verdict, writes: [], wasRolledBack: true };
    const history = readHistory(project);
    const { parts, unknown } = find(history, request);
    if (request.kind === 'diverge' ? !parts.length && !unknown.length : !parts.length || unknown.length)
      throw nothingToUndo(
        `no ${request.kind}${unknown.length ? ` of ${listSome(unknown)}` : ''} on this machine is left to undo. Restore the files with git instead.`,
      );
    const withdrawn = unknown.flatMap((text) => withdrawingParts(project, 'diverge', text));
    const edits = undoingEdits(project, history, parts);
    const rejudged = await rejudgeAround(
      project,
      previousRun(project),
      [...parts, ...withdrawn],
      () => {
        transactWithHistory(project, edits);
        write(project, withdrawn);
      },
      true,
    );
    return { ...rejudged, writes: [...groupBy(parts, ({ at }) => [at]).values()].map(summaryOf) };
  });
}
