import * as z from 'zod';
import { ownResult, runState, type RunState } from '../model/run-state';
import { outcome, rungResult, verdictSchema, type Verdict } from '../model/verdict';
import { codeInReason } from '../wording/reasons';

const { code, changes } = rungResult.shape;

/** Also reads the first release's verdict, whose rungs have no code and no changes, and which holds the run's state. */
export const storedVerdict = verdictSchema.extend({
  ...runState.pick({ policy: true, sources: true }).shape,
  rungs: z.array(
    ownResult.extend({
      code: code.optional(),
      changes: changes.default([]),
      own: outcome.omit({ code: true }).optional(),
      unknownParts: z.array(z.string()).optional(),
    }),
  ),
});

type Stored = z.infer<typeof storedVerdict>;

export function verdictIn({ policy: _policy, sources: _sources, rungs, ...verdict }: Stored): Verdict {
  return {
    ...verdict,
    rungs: rungs.map(
      ({
        own: _own,
        judgedWith: _key,
        unknownParts: _parts,
        fakeThemeLevel: _level,
        snapshot: _snapshot,
        ...rung
      }) => ({
        ...rung,
        code: rung.code ?? codeInReason(rung.reason),
      }),
    ),
  };
}

/** The state of a verdict that has no state file. Unless it holds its own, every result is stale. */
export function stateIn({ policy, sources, rungs }: Stored): RunState {
  const results = rungs.map(
    ({ own, blockedBy: _blockedBy, causes: _causes, explained, judgedWith: _key, unknownParts, ...rung }) => ({
      ...rung,
      // An id that names no rung stays an error until its rung is run again.
      ...(!unknownParts && own),
      code: rung.code ?? codeInReason((unknownParts ? rung : (own ?? rung)).reason),
      findings: rung.findings.filter(({ rule }) => rule !== 'fake-theme' && rule !== 'same-image'),
      accounted: explained,
    }),
  );
  return { policy, sources, results };
}
