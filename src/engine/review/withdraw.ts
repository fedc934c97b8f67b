import { existsSync } from 'node:fs';
import { system } from '../../model/config';
import { GateError } from '../../model/errors';
import type { Undoable } from '../../model/panel';
import type { OwnResult } from '../../model/run-state';
import type { Decision } from '../../model/stored';
import { withLock } from '../../project/lock';
import type { Project } from '../../project/project';
import { posixPath } from '../../project/project';
import type { Edit } from '../../project/transaction';
import { transact } from '../../project/transaction';
import { baselineFiles, divergenceFiles } from '../../references/paths';
import { findResult, requireRun } from '../../verdict/verdict-file';
import { editReversibly, undoingEdits } from './journal';

/** The files of a sign-off: a divergence, or the baseline that a result was compared with. */
function filesOf(project: Project, { id, source, reference }: OwnResult, decision: Decision): string[] {
  const sets =
    decision === 'diverge'
      ? [divergenceFiles(project, id)]
      : system.options
          .map((owner) => baselineFiles(project, { id, source }, owner))
          .filter(({ image }) => posixPath(project.root, image) === reference?.path);
  return sets.flatMap(({ record, image, styles }) => [record, image, styles]).filter((file) => existsSync(file));
}

export function withdrawingEdits(project: Project, result: OwnResult, decision: Decision): Edit[] {
  const files = filesOf(project, result, decision);
  if (!files.length)
    throw new GateError(
      'nothing-to-undo',
      `${result.id} has no ${decision === 'diverge' ? 'divergence' : 'baseline'} to withdraw.`,
    );
  return files.map((file) => [file, undefined]);
}

/** Removes a rung's sign-off, in a way that can be undone. The rung must then be run again. */
export const withdraw = (project: Project, decision: Decision, id: string): Promise<void> =>
  withLock(project, () => {
    const edits = withdrawingEdits(project, findResult(requireRun(project).results, id), decision);
    editReversibly(project, id, 'withdraw', edits);
  });

/** Takes back a write that changed which reference some rungs have. They must then be run again. */
export const undoWrite = (project: Project, write: Undoable, ids: string[]): Promise<void> =>
  withLock(project, () =>
    transact(
      project,
      ids.flatMap((id) => undoingEdits(project, id, write)),
    ),
  );
