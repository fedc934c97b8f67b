import { join } from 'node:path';
import { groupBy } from '../../model/group';
import type { OwnResult } from '../../model/run-state';
import { posixPath, type Project } from '../../project/project';
import { earlierFilesOf, earlierVariableFiles } from '../../references/history';

/** Whether a rung was measured, and has nothing left that may be an earlier design's. */
const hasCaughtUp = ({ status, stale, changes, known = [] }: OwnResult): boolean =>
  !stale &&
  (status === 'pass' || changes.length > 0) &&
  changes.every(({ moved }) => moved === 'code') &&
  known.every(({ todo, moved }) => !todo || !moved || moved === 'code');

/** The earlier designs and variables that no result of a full run needs, as paths from the project root. */
export function caughtUpHistory(project: Project, results: OwnResult[]): string[] {
  // A rung that was not compared may have any design.
  const open = results.filter(({ reference, status }) => !reference && status !== 'skipped');
  if (open.some(({ hasDesign, status }) => hasDesign ?? status === 'error')) return [];
  const byDesign = groupBy(results, ({ reference }) =>
    [reference?.overrides ?? (reference?.kind === 'export' ? reference.path : [])].flat(),
  );
  const designs = [...byDesign].flatMap(([path, own]) =>
    own.every(hasCaughtUp) ? earlierFilesOf(project, join(project.root, path)) : [],
  );
  const themed = results.filter(({ variableMode }) => variableMode);
  return [...designs, ...(themed.every(hasCaughtUp) ? earlierVariableFiles(project) : [])].map((file) =>
    posixPath(project.root, file),
  );
}
