import type { Problem } from '../model/errors';
import type { Outcome, Policy, RungResult, Verdict } from '../model/verdict';
import { failure } from './decide';
import { findFakeThemes } from './fake-theme';
import { applyLadder } from './ladder';

/** A result as it was before the rules across rungs. */
export function ownResult({ own, blockedBy: _blockedBy, ...result }: RungResult): RungResult {
  return { ...result, ...own, findings: result.findings.filter(({ rule }) => rule !== 'fake-theme') };
}

const override = (rung: RungResult, outcome: Partial<RungResult> & Outcome): RungResult => ({
  ...rung,
  ...outcome,
  own: rung.own ?? { status: rung.status, pass: rung.pass, reason: rung.reason },
});

function applyPolicy(rung: RungResult, { requireReference, requireReview }: Policy): RungResult {
  if (requireReference && rung.reason === 'no-reference')
    return override(
      rung,
      failure({ code: 'no-reference', text: 'a reference is required. Add an export, or accept a baseline.' }),
    );
  if (requireReview && rung.source === 'route' && rung.pass !== false && !rung.notes.some(({ by }) => by === 'person'))
    return override(
      rung,
      failure({
        code: 'not-reviewed',
        text: 'this image has no note yet. Look at it, then record what you saw with `design-gate note`.',
      }),
    );
  return rung;
}

/** Applies the rules that span rungs. It can be applied again to its own output, and the order of `results` is immaterial. */
export function gather(results: RungResult[], policy: Policy = {}): RungResult[] {
  const own = results.map(ownResult).sort((a, b) => (a.id < b.id ? -1 : 1));
  const fakes = findFakeThemes(own);
  const themed = own.map((rung) => {
    const finding = fakes.get(rung);
    if (!finding) return rung;
    const noted = { ...rung, findings: [...rung.findings, finding] };
    return finding.severity === 'error' && rung.pass !== false
      ? override(noted, failure({ code: 'fake-theme', text: finding.text }))
      : noted;
  });
  const ladder = applyLadder(themed);
  return themed.map((rung) => {
    const outcome = ladder.get(rung);
    return outcome ? override(rung, outcome) : applyPolicy(rung, policy);
  });
}

export function overallOf(rungs: RungResult[], errors: Problem[]): Verdict['overall'] {
  if (errors.length || rungs.some(({ status }) => status === 'error')) return 'error';
  return rungs.some(({ pass }) => pass === false) ? 'fail' : 'pass';
}

export const EXIT_CODES = { pass: 0, fail: 1, error: 2 } as const;
