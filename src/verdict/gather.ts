import { findFakeThemes } from '../invariants/fake-theme';
import { findSameImages } from '../invariants/same-image';
import type { Decided } from '../model/decision';
import type { Problem } from '../model/errors';
import type { OwnResult, Policy } from '../model/run-state';
import type { RungResult, Verdict } from '../model/verdict';
import { withoutUnbuilt } from './coverage';
import { leftUnchecked, outcomeOf } from './decide';
import { applyLadder } from './ladder';

function breachOf({ code, source, pass, notes, unchecked }: OwnResult, policy: Policy): Decided | undefined {
  if (policy.requireReference && (code === 'no-reference' || code === 'not-measured')) return { code, required: true };
  const partial = policy.requireReference && pass && leftUnchecked(unchecked);
  if (partial) return partial;
  const isUnreviewed = source === 'route' && pass !== false && !notes.some(({ by }) => by === 'person');
  return policy.requireReview && isUnreviewed ? { code: 'not-reviewed' } : undefined;
}

const published = ({
  judgedWith: _key,
  unknownParts: _parts,
  fakeThemeLevel: _level,
  snapshot: _snapshot,
  accounted: _accounted,
  found: _found,
  setPlan: _plan,
  referenceFiles: _files,
  ...rung
}: OwnResult): RungResult => rung;

/** The verdict's rungs: the rungs' own results under the rules that span rungs. The order of `results` is immaterial. */
export function gather(results: OwnResult[], policy: Policy = {}): RungResult[] {
  const sorted = withoutUnbuilt(results, policy).toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const fakes = findFakeThemes(sorted);
  const twins = findSameImages(sorted);
  const themed = sorted.map((rung) => {
    const finding = fakes.get(rung) ?? twins.get(rung);
    if (!finding) return rung;
    const fails = finding.severity === 'error' && rung.pass !== false;
    return { ...rung, findings: [...rung.findings, finding], ...(fails && outcomeOf({ code: 'fake-theme', finding })) };
  });
  const ladder = applyLadder(themed);
  return themed.map((rung) => {
    const decided = ladder.get(rung) ?? breachOf(rung, policy);
    if (!decided) return published(rung);
    return {
      ...published(rung),
      ...outcomeOf(decided),
      blockedBy: 'ids' in decided && decided.code === 'blocked' ? decided.ids : undefined,
    };
  });
}

export function overallOf(rungs: RungResult[], errors: Problem[]): Verdict['overall'] {
  if (errors.length || rungs.some(({ status }) => status === 'error')) return 'error';
  return rungs.some(({ pass }) => pass === false) ? 'fail' : 'pass';
}

export const EXIT_CODES = { pass: 0, fail: 1, error: 2 } as const;
