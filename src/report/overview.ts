import { isBrokenInBase } from '../model/base';
import type { Cause, RungResult, Verdict } from '../model/verdict';
import { count, listSome } from '../wording/words';
import { comparedNothing, worstFirst } from './tally';

/** A verdict's failures in the order of a review: causes, then what they do not explain. */
export interface Overview {
  /** Such as "2 causes explain 166 rungs; 5 have something else". Absent where there is no cause. */
  headline?: string;
  causes: Cause[];
  explained: RungResult[];
  unexplained: RungResult[];
}

/** A blocked rung that differs will fail as soon as its parts are signed off. */
const needsAttention = ({ pass, blockedBy, changes }: RungResult): boolean =>
  pass === false || (!!blockedBy && changes.length > 0);

export function overviewOf({ causes: all }: Pick<Verdict, 'causes'>, rungs: RungResult[], noun = 'rung'): Overview {
  const ids = new Set(rungs.map(({ id }) => id));
  const causes = all.filter((cause) => cause.rungs.some((id) => ids.has(id)));
  const explained = rungs.filter((rung) => rung.explained && needsAttention(rung));
  const unexplained = worstFirst(rungs.filter((rung) => !rung.explained && needsAttention(rung)));
  const rest = unexplained.length
    ? `; ${unexplained.length} ${unexplained.length === 1 ? 'has' : 'have'} something else`
    : '';
  const headline = causes.length
    ? `${count(causes.length, 'cause')} ${causes.length === 1 ? 'explains' : 'explain'} ${count(explained.length, noun)}${rest}`
    : undefined;
  return { headline, causes, explained, unexplained };
}

/** What has come, gone or been renamed, a line for each. */
export function inventoryLines(
  { added = [], unused = [], leftOut = [], gone = [], against }: Verdict,
  rungs: RungResult[],
): string[] {
  const renamed = rungs.filter(
    ({ renamedFrom, reference }) => renamedFrom && (renamedFrom.same || reference?.kind === 'export'),
  );
  const [ofBase, movable] = [true, false].map((isOfBase) => renamed.filter((rung) => !!rung.against === isOfBase));
  const listRenames = (some: RungResult[] = []): string =>
    `Renamed (${some.length}): ${listSome(some.map(({ id, renamedFrom }) => `${renamedFrom?.id} → ${id}`))}`;
  const broken = rungs.filter(isBrokenInBase).map(({ id }) => id);
  const removed = against?.removed ?? [];
  const spent = unused.filter((path) => path.startsWith('design-ref/accepted/'));
  const unsigned = rungs.some(({ against: base, code }) => base && code === 'no-reference');
  const fresh = added.filter((id) => !renamed.some((rung) => rung.id === id));
  const images = unused.filter((path) => path.endsWith('.png'));
  const refreshable = rungs.filter((rung) => rung.refreshable).map(({ id }) => id);
  return [
    refreshable.length > 0 &&
      `Signed off in another browser or by an earlier release (${refreshable.length}): ${listSome(refreshable)}. Renew those whose UI has not changed with: design-gate refresh`,
    !!against && rungs.some((rung) => rung.against) && `Compared with ${against.name}`,
    !!ofBase?.length && listRenames(ofBase),
    !!movable?.length && `${listRenames(movable)}. Move the references with: design-gate accept --renames`,
    fresh.length > 0 && `New (${fresh.length}): ${listSome(fresh)}`,
    broken.length > 0 && `Broken in the base, and so not compared (${broken.length}): ${listSome(broken)}`,
    unsigned && 'Look at what the base has no image of, then sign it off: design-gate accept <ids> --reason "…"',
    removed.length > 0 && `Removed (${removed.length}): ${listSome(removed)}`,
    spent.length > 0 && `Acceptances that are spent (${spent.length}). Remove them with: design-gate prune --delete`,
    leftOut.length > 0 &&
      `Left out, as they are tagged !test and have no reference (${leftOut.length}): ${listSome(leftOut)}`,
    images.length > 0 && `No longer used (${images.length}): ${listSome(images)}. See design-gate prune`,
    gone.length > 0 &&
      `Known differences that are gone (${gone.length}): ${listSome(gone.map(({ text }) => text))}. Keep them from coming back with: design-gate prune --delete`,
  ].filter((line) => line !== false);
}

/** A run that compared nothing did not pass in any sense that a reader means. */
export function overallWord(verdict: Verdict): string {
  const { waiver, overall, shard } = verdict;
  const word = waiver?.status ?? (overall === 'pass' && comparedNothing(verdict) ? 'nothing compared' : overall);
  return shard ? `${word} (shard ${shard.index} of ${shard.total} only)` : word;
}

export const resemblanceText = ({ renamedFrom, reference, against }: RungResult): string | undefined =>
  renamedFrom && !renamedFrom.same
    ? `It is new, and was compared with ${against ? "the base's" : `the unused ${reference?.kind ?? 'baseline'} of`} ${renamedFrom.id}, which it resembles.`
    : undefined;
