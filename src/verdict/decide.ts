import { isDifference, isRenderCode } from '../model/codes';
import type { Beyond, Decided, Difference, Measured } from '../model/decision';
import type { Problem } from '../model/errors';
import type { Finding, Outcome, Unchecked } from '../model/verdict';
import { reasonOf } from '../wording/reasons';

/** Everything that a rung's outcome depends on. Notes are not here, so no opinion can change it. */
export interface Evidence {
  /** A bad reference, or a missing tool. */
  problem?: Problem;
  measured?: Measured;
  /** How many differences were proved, known ones included. `measured` only gives a failure its code. */
  differences?: number;
  /** Why all of its differences are known. */
  agreed?: string;
  /** Why this very change from a base was signed off. */
  accepted?: string;
  beyond?: Beyond;
  findings: Finding[];
  unchecked?: Unchecked[];
  isStrict?: boolean;
}

/** The first rule that a comparison breaks. Undefined if it proposes nothing. */
export function differenceIn(measured: Measured): Difference | undefined {
  const { misfit, resized, ratio, threshold, changes, repainted, moved } = measured;
  const rules: [Difference['code'], unknown][] = [
    ['reference-mismatch', misfit && !misfit.sameComponent],
    ['size', misfit ?? resized],
    ['layers', changes.some(({ witness }) => witness === 'layers')],
    ['ratio', (ratio ?? 0) > threshold],
    ['regions', changes.length],
    ['background', repainted],
    ['moved', moved],
  ];
  const code = rules.find(([, broken]) => broken)?.[0];
  return code && { code, measured };
}

/** The failure of a rung that must be measured in full, if something that nobody has excused was not. */
export function leftUnchecked(unchecked: Unchecked[] = []): Decided | undefined {
  const open = unchecked.filter(({ excused }) => !excused);
  return open.length ? { code: 'unchecked', open } : undefined;
}

export function decide(evidence: Evidence): Decided {
  const { problem, measured, differences, agreed, accepted, beyond, findings, unchecked, isStrict } = evidence;
  if (problem) return problem;
  if (measured && differences && !agreed && !accepted)
    return beyond ?? differenceIn(measured) ?? { code: 'regions', measured };

  const finding = findings.find(({ severity }) => severity === 'error');
  if (finding) return { code: 'invariant', finding };
  if (accepted) return { code: 'accepted', agreed: accepted };
  if (!measured) return { code: 'no-reference' };
  if (measured.kind === 'hint') return { code: 'hint' };
  if (measured.layersOnly?.checked === 0) return { code: 'not-measured' };
  const passed: Decided = differences && agreed ? { code: 'diverged', agreed } : { code: '' };
  return (isStrict ? leftUnchecked(unchecked) : undefined) ?? passed;
}

function statusOf(decided: Decided): Outcome['status'] {
  const { code } = decided;
  if (code === '' || code === 'diverged' || code === 'accepted') return 'pass';
  if (code === 'no-reference' || code === 'not-measured') return 'required' in decided ? 'fail' : 'skipped';
  if (code === 'hint' || code === 'blocked') return 'skipped';
  const isUiFault =
    isDifference(code) ||
    isRenderCode(code) ||
    ['invariant', 'fake-theme', 'flaky', 'not-reviewed', 'no-result', 'unchecked'].includes(code);
  return isUiFault ? 'fail' : 'error';
}

/** A decision as the verdict holds it. */
export function outcomeOf(decided: Decided): Outcome {
  const status = statusOf(decided);
  return {
    status,
    pass: status === 'skipped' ? null : status === 'pass',
    code: decided.code,
    reason: reasonOf(decided),
  };
}
