import { isDifference } from '../model/codes';
import type { RungResult, Verdict } from '../model/verdict';
import { sharedMove } from '../wording/moved';
import { describeUnchecked } from '../wording/reasons';
import { count, formatRatio, listSome, shellWord } from '../wording/words';

export interface Tally {
  passed: number;
  failed: number;
  errors: number;
  blocked: number;
  unreferenced: number;
  stale: number;
  compared: number;
}

export function tally(rungs: RungResult[]): Tally {
  const where = (test: (rung: RungResult) => unknown): number => rungs.filter(test).length;
  return {
    passed: where(({ status }) => status === 'pass'),
    failed: where(({ status }) => status === 'fail'),
    errors: where(({ status }) => status === 'error'),
    blocked: where(({ blockedBy }) => blockedBy),
    unreferenced: where(({ status, blockedBy }) => status === 'skipped' && !blockedBy),
    stale: where(({ stale }) => stale),
    compared: where(
      ({ reference, diffRatio, layers }) => (diffRatio !== null || layers?.checked) && reference?.kind !== 'hint',
    ),
  };
}

export function summarise(rungs: RungResult[]): string {
  const { passed, failed, errors, blocked, unreferenced, stale } = tally(rungs);
  const others = [
    [errors, errors === 1 ? 'error' : 'errors'],
    [blocked, 'blocked'],
    [unreferenced, 'without a reference'],
    [stale, 'stale'],
  ] as const;
  return [
    `${passed} passed`,
    `${failed} failed`,
    ...others.flatMap(([amount, what]) => (amount ? [`${amount} ${what}`] : [])),
  ].join(', ');
}

export const NOTHING_COMPARED =
  'NOTHING WAS COMPARED: no rung has a reference. Add exports to design-ref/, or run `design-gate accept --all --reason "first baselines"`.';

export const comparedNothing = ({ rungs }: Verdict): boolean =>
  tally(rungs).compared === 0 && tally(rungs).unreferenced > 0;

const RANK = { error: 0, fail: 1, skipped: 2, pass: 3 } as const;

export const worstFirst = (rungs: RungResult[]): RungResult[] =>
  rungs.toSorted((a, b) => RANK[a.status] - RANK[b.status]);

function layersText({ layers, match, variableMode }: RungResult): string | undefined {
  if (!layers) return undefined;
  const left =
    (match ?? variableMode) ? [] : (layers.unmeasured?.map(({ layer, what }) => `"${layer}" (${what})`) ?? []);
  return `${layers.checked} of ${count(layers.total, 'layer')} checked${left.length ? `; left to the pixels: ${listSome(left)}` : ''}`;
}

/** How much of its design a rung was held against. */
export const measuredText = (rung: RungResult): string =>
  [layersText(rung), rung.unchecked && describeUnchecked(rung.unchecked)].filter(Boolean).join('; ');

export function ratioText({ diffRatio, threshold, thresholdOverridden }: RungResult): string | undefined {
  return diffRatio === null
    ? undefined
    : `${formatRatio(diffRatio)} / ${threshold}${thresholdOverridden ? ' (overridden)' : ''}`;
}

/** What to do about a difference. Other failures carry their next step in their reason. */
export function nextStep(rung: RungResult): string | undefined {
  if (!isDifference(rung.code)) return undefined;
  if (rung.changes.length && sharedMove(rung.changes) === 'design')
    return `Follow the design; or, to do that later: design-gate diverge ${shellWord(rung.id)} --moved design --todo --reason "…"`;
  const [command, later] =
    rung.reference?.kind === 'export' ? ['diverge', ' (add --todo to fix it later)'] : ['accept', ''];
  return `Fix the UI; or, if the change is intended: design-gate ${command} ${shellWord(rung.id)} --reason "…"${later}`;
}
