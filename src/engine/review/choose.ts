import { GateError } from '../../model/errors';
import type { OwnResult, StoredRun } from '../../model/run-state';
import { rungsOfCauses } from '../../model/selection';
import { toPattern } from '../../plan/select';
import { findResult } from '../../verdict/verdict-file';
import { suggest } from '../../wording/words';

/** An id names one rung, or every mode and state of a story that has no rung of that very id. */
export function resultsNamed(results: OwnResult[], ids: string[]): OwnResult[] {
  return [
    ...new Set(
      ids.flatMap((id) => {
        const family = results.some((rung) => rung.id === id) ? [] : results.filter(({ base }) => base === id);
        return family.length ? family : [findResult(results, id)];
      }),
    ),
  ];
}

/** What `accept --all` takes: sound captures that no export judges and no baseline already matches. */
function isAcceptableInBulk(result: OwnResult): boolean {
  const { renderValid, status, reference, code, images } = result;
  const differs = !reference || reference.kind === 'hint' || !!images.diff || code === 'background';
  return (
    renderValid &&
    status !== 'error' &&
    reference?.kind !== 'export' &&
    differs &&
    !['flaky', 'diverged'].includes(code)
  );
}

export interface Choice {
  /** Ids, or globs, which take what `all` would. */
  ids: string[];
  all?: boolean;
  causes?: string[];
  renames?: boolean;
  /** Ids or globs to leave out. */
  except?: string[];
}

function matching(results: OwnResult[], text: string): OwnResult[] {
  const found = results.filter(toPattern(text).matches);
  if (!found.length)
    throw new GateError(
      'no-match',
      `"${text}" matches no rung of the last run.${suggest(
        text,
        results.map(({ id }) => id),
      )}`,
    );
  return found;
}

/** The results that an accept takes, and the ids that have one of its causes and are left. */
export function choose(
  { results, verdict }: StoredRun,
  { ids, all, causes = [], renames, except = [] }: Choice,
): { chosen: OwnResult[]; left: string[] } {
  const unknown = causes.find((id) => !verdict.causes.some((cause) => cause.id === id));
  if (unknown !== undefined)
    throw new GateError(
      'no-match',
      `the last run has no cause "${unknown}".${suggest(
        unknown,
        verdict.causes.map(({ id }) => id),
      )} See \`design-gate status\`.`,
    );
  const { taken, left } = rungsOfCauses(verdict.rungs, causes);
  const isGlob = (text: string): boolean =>
    /[*?[{]/.test(text) && !results.some(({ id, base }) => id === text || base === text);
  const wanted = new Set([
    ...resultsNamed(results, [...ids.filter((id) => !isGlob(id)), ...taken.map(({ id }) => id)]),
    ...ids.filter(isGlob).flatMap((glob) => matching(results, glob).filter(isAcceptableInBulk)),
    ...results.filter((result) => (all && isAcceptableInBulk(result)) || (renames && result.renamedFrom?.same)),
  ]);
  for (const result of except.flatMap((text) => matching(results, text))) wanted.delete(result);
  const chosen = [...wanted];
  return { chosen, left: left.map(({ id }) => id).filter((id) => !chosen.some((result) => result.id === id)) };
}
