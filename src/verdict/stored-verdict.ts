import * as z from 'zod';
import type { RunState } from '../model/run-state';
import { rungResult, verdictSchema, type Verdict } from '../model/verdict';
import { codeInReason } from '../wording/reasons';

const { code, changes } = rungResult.shape;

/** Also reads the first release's verdict, whose rungs have no code and no changes. */
export const storedVerdict = verdictSchema
  .extend({ rungs: z.array(rungResult.extend({ code: code.optional(), changes: changes.default([]) })) })
  .transform((verdict): Verdict => ({
    ...verdict,
    rungs: verdict.rungs.map((rung) => ({ ...rung, code: rung.code ?? codeInReason(rung.reason) })),
  }));

/** For a verdict that has no state of this release. Its failures are kept, and every result is stale. */
export const stateIn = ({ rungs }: Verdict): RunState => ({
  results: rungs.map(({ blockedBy: _blockedBy, causes: _causes, explained, ...rung }) => ({
    ...rung,
    findings: rung.findings.filter(({ rule }) => rule !== 'fake-theme' && rule !== 'same-image'),
    changes: rung.changes.map(({ cause: _cause, ...change }) => change),
    accounted: explained,
  })),
});
