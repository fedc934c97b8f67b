import { GateError } from '../../model/errors';
import type { Verdict } from '../../model/verdict';
import { withLock } from '../../project/lock';
import type { Project } from '../../project/project';
import { replaceEvidence } from '../../report/route-evidence';
import { RungFolder } from '../../verdict/rung-folder';
import { amendVerdict, findResult, requireRun } from '../../verdict/verdict-file';

export function addNote(project: Project, id: string, text: string): Promise<Verdict> {
  return withLock(project, () => {
    const run = requireRun(project);
    const result = findResult(run.results, id);
    if (!text.trim()) throw new GateError('no-text', 'the note is empty. Say what you saw.');
    if (!result.capture)
      throw new GateError(
        'invalid-render',
        `${id} has no image to note anything on. First mend this: ${result.reason}`,
      );
    new RungFolder(project, id).addNote(result.capture.hash, text.trim());
    const amended = amendVerdict(project, run, [
      { ...result, notes: [...result.notes, { text: text.trim(), by: 'person' }] },
    ]);
    if (result.source === 'route') replaceEvidence(project, amended);
    return amended;
  });
}
