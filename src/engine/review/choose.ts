import type { Moved } from '../../model/change';
import { isDifference } from '../../model/codes';
import { GateError } from '../../model/errors';
import { groupBy } from '../../model/group';
import type { OwnResult, StoredRun } from '../../model/run-state';
import { designsOfCauses, rungsOfCauses } from '../../model/selection';
import type { Decision } from '../../model/stored';
import type { RungResult, Verdict } from '../../model/verdict';
import { toPattern } from '../../plan/select';
import { withoutUnbuilt } from '../../verdict/coverage';
import { findResult } from '../../verdict/verdict-file';
import { suggest } from '../../wording/words';
import { isMovable } from './accept';

/** An id names one rung, or every mode and state of a story that has no rung of that very id. */
export function resultsNamed(results: OwnResult[], ids: string[]): OwnResult[] {
  const byId = groupBy(results, ({ id }) => [id]);
  const byBase = groupBy(results, ({ base }) => [base]);
  return [...new Set(ids.flatMap((id) => byId.get(id) ?? byBase.get(id) ?? [findResult(results, id)]))];
}

/** What `accept --all` takes: sound captures that no export judges and no baseline already matches. */
function isAcceptableInBulk(result: OwnResult): boolean {
  const { renderValid, status, reference, code, images } = result;
  const differs = !reference || reference.kind === 'hint' || !!images.diff || isDifference(code);
  return (
    renderValid &&
    status !== 'error' &&
    reference?.kind !== 'export' &&
    differs &&
    !['flaky', 'diverged', 'accepted'].includes(code)
  );
}

/** A script that did not load may paint nothing, as Storybook's own and those of analytics do not. */
const PAINTED = ['font', 'image', 'stylesheet', 'document'];

export const lacksAsset = ({ findings }: OwnResult): boolean =>
  findings.some(({ request }) => request && PAINTED.includes(request.type));

export interface Choice {
  /** Ids, or globs, which take what `all` would. */
  ids: string[];
  all?: boolean;
  causes?: string[];
  renames?: boolean;
  /** Ids or globs to leave out. */
  except?: string[];
  /** For `diverge`: take only the differences in which this side moved. */
  moved?: Moved;
}

export interface Chosen extends Pick<Choice, 'moved'> {
  results: OwnResult[];
  /** For `diverge`, the causes, each with the rungs that it was seen in. */
  causes: { id: string; results: OwnResult[] }[];
  /** The ids that have one of the causes of an accept, and something else. */
  left: string[];
  /** The ids that were not named one by one, and are left out as their captures are out of date. */
  stale: string[];
  /** Those that are left out in the same way as their renders lack a font or an image. */
  incomplete: string[];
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

function checkCauses({ causes }: Verdict, ids: string[]): void {
  const known = causes.map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown !== undefined)
    throw new GateError(
      'no-match',
      `the last run has no cause "${unknown}". It may have been signed off or fixed already, or have changed. See \`design-gate status\`.`,
    );
}

/** What `diverge --all` takes. Another shape than the export's is more likely the export's fault, and takes its id. */
const differsFromDesign = ({ reference, code }: OwnResult): boolean =>
  reference?.kind === 'export' && (isDifference(code) || code === 'unchecked');

/** The results that an accept or a diverge takes. */
export function choose(
  { results: found, verdict, policy }: StoredRun,
  decision: Decision,
  choice: Choice,
  stale: Set<string>,
): Chosen {
  const results = withoutUnbuilt(found, policy);
  const { ids, all, causes = [], renames, except = [], moved } = choice;
  checkCauses(verdict, causes);
  const hasMove = ({ changes }: OwnResult): boolean => !moved || changes.some((change) => change.moved === moved);
  const isInBulk = (result: OwnResult): boolean =>
    decision === 'accept' ? isAcceptableInBulk(result) : differsFromDesign(result) && hasMove(result);
  const isGlob = (text: string): boolean =>
    /[*?[{]/.test(text) && !results.some(({ id, base }) => id === text || base === text);
  const own = (rungs: RungResult[]): OwnResult[] =>
    resultsNamed(
      results,
      rungs.map(({ id }) => id),
    );
  const excepted = new Set(except.flatMap((text) => matching(results, text)));
  // Of a story's modes, only some may differ.
  const named = ids
    .filter((id) => !isGlob(id))
    .flatMap((id) => {
      const family = resultsNamed(results, [id]);
      const differing = family.filter(({ code }) => isDifference(code) || code === 'reference-mismatch');
      const known = family.filter(({ code }) => code === 'diverged');
      return decision === 'accept' ? family : ([differing, known].find(({ length }) => length) ?? family);
    });
  const { taken, left } = rungsOfCauses(verdict.rungs, decision === 'accept' ? causes : []);
  const bulk = [
    ...own(taken),
    ...ids.filter(isGlob).flatMap((glob) => matching(results, glob).filter(isInBulk)),
    ...results.filter((result) => (all && isInBulk(result)) || (renames && isMovable(result))),
  ].filter((result) => !excepted.has(result) && !named.includes(result));
  const seenIn = (decision === 'diverge' ? causes : []).map((id) => ({
    id,
    results: own(designsOfCauses(verdict.rungs, [id])),
  }));
  const isCurrent = ({ id }: OwnResult): boolean => !stale.has(id);
  const incomplete = new Set(bulk.filter((result) => lacksAsset(result) && !(renames && isMovable(result))));
  const chosen = new Set([
    ...named.filter((result) => !excepted.has(result) && hasMove(result)),
    ...bulk.filter((result) => isCurrent(result) && !incomplete.has(result)),
  ]);
  const outdated = [...bulk, ...seenIn.flatMap((cause) => cause.results)].filter((result) => !isCurrent(result));
  return {
    results: [...chosen],
    moved,
    causes: seenIn
      .map((cause) => ({ ...cause, results: cause.results.filter(isCurrent) }))
      .filter((cause) => cause.results.length),
    left: own(left)
      .filter((result) => !chosen.has(result))
      .map(({ id }) => id),
    incomplete: [...incomplete].map(({ id }) => id),
    stale: [...new Set(outdated.map(({ id }) => id))],
  };
}
