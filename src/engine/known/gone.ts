import { existsSync } from 'node:fs';
import type { Known } from '../../model/known';
import type { OwnResult } from '../../model/run-state';
import type { Gone } from '../../model/verdict';
import { posixPath, type Project } from '../../project/project';
import { readAllKnown } from '../../references/known';
import { divergenceFiles } from '../../references/paths';
import { keyOfEntry } from './partition';

/** Whether all that differs in a rung was found. One difference can hide another, as a missing element does its colour. */
const isMeasured = ({ reference, status, accounted, stale, code, against }: OwnResult): boolean =>
  !!reference &&
  !against &&
  reference.kind !== 'hint' &&
  !stale &&
  (status === 'pass' || (status === 'fail' && !!accounted && code !== 'flaky'));

function goneFrom(
  record: Known,
  results: Map<string, OwnResult>,
  found: Set<string>,
  areDesignsMeasured: boolean,
): Gone[] {
  const { path, rung, cause, differences } = record;
  const result = results.get(rung ?? '');
  if (cause ? !areDesignsMeasured : !result || !isMeasured(result)) return [];
  return differences.slice(0, cause ? 1 : undefined).flatMap((entry) => {
    const key = keyOfEntry(record, entry);
    return found.has(key) ? [] : [{ record: path, entry: key, text: cause?.text ?? `${rung}: ${entry.text}` }];
  });
}

/** The known differences that the results of a full run do not have. */
export function findGone(project: Project, results: OwnResult[]): Gone[] {
  const byId = new Map(results.map((result) => [result.id, result]));
  const found = new Set(results.flatMap((result) => result.found ?? []));
  // A rung whose reference could not be read may have a design.
  const designs = results.filter(
    ({ hasDesign, reference, status }) => status === 'error' || (hasDesign && reference?.kind !== 'baseline'),
  );
  const areDesignsMeasured = designs.length > 0 && designs.every(isMeasured);
  const pictures = results
    .filter((result) => result.code === '' && isMeasured(result))
    .map(({ id }) => ({ id, file: divergenceFiles(project, id).record }))
    .filter(({ file }) => existsSync(file))
    .map(({ id, file }) => ({ record: posixPath(project.root, file), text: `${id}: its divergence` }));
  return [...readAllKnown(project).flatMap((record) => goneFrom(record, byId, found, areDesignsMeasured)), ...pictures];
}
