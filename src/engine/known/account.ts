import type { Change } from '../../model/change';
import type { Beyond } from '../../model/decision';
import { groupBy } from '../../model/group';
import type { ListedDifference } from '../../model/known';
import type { OwnResult } from '../../model/run-state';
import type { Evidence } from '../../verdict/decide';
import type { Partition } from './partition';

const MAX_CHANGES = 100;

/** What a result says of a rung's differences, and what its decision needs of them. */
export type Account = Pick<OwnResult, 'changes' | 'known' | 'found' | 'accounted'> &
  Pick<Evidence, 'agreed' | 'beyond' | 'differences'>;

/** One change of each kind is kept before a second of any, so that the limit hides none. */
export function limited<One extends Change>(changes: One[]): One[] {
  const alike = groupBy(changes, ({ kind, token, property, from, to }) => [[kind, token, property, from, to].join()]);
  const firsts = new Set([...alike.values()].map(([first]) => first));
  let room = MAX_CHANGES - firsts.size;
  return changes.filter((change) => firsts.has(change) || room-- > 0);
}

/** What follows from another difference is left unsaid, unless nothing else is. */
function worthSaying<One>(all: One[], differenceOf: (one: One) => ListedDifference): One[] {
  const rank = (one: One): number => {
    const { follows, hasValues } = differenceOf(one);
    return follows ? (hasValues ? 1 : 2) : 0;
  };
  const best = all.reduce((least, one) => Math.min(least, rank(one)), Infinity);
  return all.filter((one) => rank(one) === best);
}

function codeOf(unknown: ListedDifference[]): Beyond['code'] {
  if (unknown.some(({ change }) => change.layer !== undefined)) return 'layers';
  return unknown.some(({ marks }) => marks.some(({ kind }) => kind === 'size')) ? 'size' : 'regions';
}

export function accountOf({ known, unknown, found }: Partition): Account {
  const said = worthSaying(unknown, (one) => one);
  const agreed = [...groupBy(known, ({ record }) => [record.path]).values()]
    .flatMap((own) => worthSaying(own, ({ difference }) => difference))
    .map(({ difference, entry, record: { by, at, reason, todo, path, cause } }) => ({
      ...difference.change,
      moved: cause ? difference.change.moved : entry.moved,
      by,
      at,
      reason,
      todo,
      record: path,
    }));
  const reasons = [...new Set(agreed.toSorted((a, b) => a.at.localeCompare(b.at)).map(({ reason }) => reason))];
  return {
    differences: known.length + unknown.length,
    changes: limited(said.map(({ change }) => change)),
    known: agreed.length ? limited(agreed) : undefined,
    found: found.length ? found : undefined,
    accounted: unknown.every(({ hasValues, follows }) => hasValues && !follows) || undefined,
    agreed: agreed.length && !unknown.length ? reasons.join('; ') : undefined,
    beyond: agreed.length ? { code: codeOf(unknown), unknown: said.length, known: agreed.length } : undefined,
  };
}
