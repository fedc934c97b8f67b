import { groupBy } from '../model/group';
import type { Outcome, RungResult } from '../model/verdict';
import { listSome } from '../model/words';
import { runError, skipped } from './decide';

/** Looks up the rungs that an id in `builtFrom` means: one rung, or every mode and state of a story. */
export function partsIndex<Part extends Pick<RungResult, 'id' | 'base' | 'story'>>(
  rungs: Part[],
): (id: string) => Part[] {
  const index = groupBy(rungs, ({ id, base, story }) => [id, base, story ?? id]);
  return (id) => index.get(id) ?? [];
}

/** The rungs that are built from themselves, each with the way round. */
function findCycles(rungs: RungResult[], partsOf: (rung: RungResult) => RungResult[]): Map<RungResult, string[]> {
  const cycles = new Map<RungResult, string[]>();
  const done = new Set<RungResult>();
  const visit = (rung: RungResult, trail: RungResult[]): void => {
    const loop = trail.includes(rung) ? trail.slice(trail.indexOf(rung)) : [];
    for (const member of loop)
      cycles.set(
        member,
        [...loop, rung].map(({ id }) => id),
      );
    if (loop.length || done.has(rung)) return;
    for (const part of partsOf(rung)) visit(part, [...trail, rung]);
    done.add(rung);
  };
  for (const rung of rungs) visit(rung, []);
  return cycles;
}

/** The outcomes that the ladder changes. `rungs` is sorted, so the result does not depend on who finished first. */
export function applyLadder(rungs: RungResult[]): Map<RungResult, Outcome & { blockedBy?: string[] }> {
  const lookUp = partsIndex(rungs);
  const partsOf = (rung: RungResult): RungResult[] => [...new Set(rung.builtFrom.flatMap(lookUp))];
  const changed = new Map<RungResult, Outcome & { blockedBy?: string[] }>();

  for (const [rung, cycle] of findCycles(rungs, partsOf))
    changed.set(
      rung,
      runError({ code: 'ladder-cycle', text: `builtFrom goes round: ${cycle.join(' → ')}. Remove one link.` }),
    );
  for (const rung of rungs)
    if (rung.unknownParts?.length)
      changed.set(
        rung,
        runError({
          code: 'unknown-rung',
          text: `builtFrom names no rung: ${rung.unknownParts.join(' ')} Mend the id.`,
        }),
      );

  const blocking = new Map<RungResult, boolean>();
  const blocks = (rung: RungResult): boolean => {
    const known = changed.has(rung) || blocking.get(rung);
    if (known || blocking.has(rung)) return !!known;
    blocking.set(rung, rung.pass === false);
    const blockedBy = partsOf(rung)
      .filter(blocks)
      .map(({ id }) => id);
    // An invalid render or a bad reference is this rung's own fault, whatever lies beneath it.
    if (blockedBy.length && rung.renderValid && rung.status !== 'error')
      changed.set(rung, { ...skipped(`blocked: fix ${listSome(blockedBy)} first`), blockedBy });
    return rung.pass === false || blockedBy.length > 0;
  };
  rungs.forEach(blocks);
  return changed;
}
