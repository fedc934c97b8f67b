import type { Decided } from '../model/decision';
import { groupBy } from '../model/group';
import type { OwnResult } from '../model/run-state';

/** Looks up the rungs that an id in `builtFrom` means: one rung, or every mode and state of a story, but not its set. */
export function partsIndex<Part extends Pick<OwnResult, 'id' | 'base' | 'story' | 'cell'>>(
  rungs: Part[],
): (id: string) => Part[] {
  const index = groupBy(rungs, ({ id, base, story, cell }) => (cell ? [id] : [id, base, story ?? id]));
  return (id) => index.get(id) ?? [];
}

/** The rungs that are built from themselves, each with the way round. */
function findCycles(rungs: OwnResult[], partsOf: (rung: OwnResult) => OwnResult[]): Map<OwnResult, string[]> {
  const cycles = new Map<OwnResult, string[]>();
  const done = new Set<OwnResult>();
  const visit = (rung: OwnResult, trail: OwnResult[]): void => {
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
export function applyLadder(rungs: OwnResult[]): Map<OwnResult, Decided> {
  const lookUp = partsIndex(rungs);
  const partsOf = (rung: OwnResult): OwnResult[] => [...new Set(rung.builtFrom.flatMap(lookUp))];
  const changed = new Map<OwnResult, Decided>();

  for (const [rung, cycle] of findCycles(rungs, partsOf)) changed.set(rung, { code: 'ladder-cycle', ids: cycle });
  for (const rung of rungs)
    if (rung.unknownParts?.length) changed.set(rung, { code: 'unknown-rung', parts: rung.unknownParts });

  const blocking = new Map<OwnResult, boolean>();
  const blocks = (rung: OwnResult): boolean => {
    const known = changed.has(rung) || blocking.get(rung);
    if (known || blocking.has(rung)) return !!known;
    blocking.set(rung, rung.pass === false);
    const blockedBy = partsOf(rung)
      .filter(blocks)
      .map(({ id }) => id);
    // An invalid render or a bad reference is this rung's own fault, whatever lies beneath it.
    if (blockedBy.length && rung.renderValid && rung.status !== 'error')
      changed.set(rung, { code: 'blocked', ids: blockedBy });
    return rung.pass === false || blockedBy.length > 0;
  };
  rungs.forEach(blocks);
  return changed;
}
