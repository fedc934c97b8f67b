import type { Change } from '../model/change';
import { isDifference } from '../model/codes';
import { area } from '../model/geometry';
import { groupBy } from '../model/group';
import type { OwnResult } from '../model/run-state';
import { shortHash } from '../model/selection';
import type { Cause, RungResult } from '../model/verdict';
import { describeCause } from '../wording/notes';

/** Equal changes have equal keys. One that is only a place in one image has none. */
function keyOf(change: Change): string | undefined {
  const { kind, element, layer, property, from, to, token, tokenRole, tokenValues, guess } = change;
  if (tokenValues) return shortHash([token, tokenValues.from, tokenValues.to], 8);
  if (kind === 'style' && !guess) return shortHash([tokenRole === 'used' ? token : property, from, to], 8);
  const isWhole =
    kind === 'text' ? from !== null : (kind === 'missing' || kind === 'extra') && !property && !from && !to;
  return isWhole ? shortHash([kind, element ?? layer, from, to], 8) : undefined;
}

export interface Grouped {
  causes: Cause[];
  /** For each rung that has a cause, by its id. */
  byRung: Map<string, Pick<RungResult, 'causes' | 'explained'>>;
}

/** Groups equal changes across the rungs that differ. A cause is an edited token, or what several stories share. */
export function groupCauses(results: OwnResult[]): Grouped {
  const differing = results
    .filter(({ code }) => isDifference(code))
    .map((rung) => ({ rung, keys: rung.changes.map(keyOf) }));
  const groups = groupBy(differing, ({ keys }) => keys.filter((key) => key !== undefined));
  const shared = [...groups].flatMap(([id, members]) => {
    const [{ rung, keys }] = members;
    const change = rung.changes[keys.indexOf(id)];
    return change && (change.tokenValues || new Set(members.map((member) => member.rung.base)).size > 1)
      ? [{ id, members, text: describeCause(change) }]
      : [];
  });
  const ids = new Set<string | undefined>(shared.map(({ id }) => id));
  const byRung: Grouped['byRung'] = new Map();
  for (const { rung, keys } of differing) {
    const causes = [...new Set(keys)].filter((key): key is string => ids.has(key));
    if (causes.length)
      byRung.set(rung.id, { causes, explained: !!rung.accounted && keys.every((key) => ids.has(key)) });
  }
  // The best picture of a cause is a small one in which nothing else differs.
  const clutter = ({ id, capture }: OwnResult): number =>
    (byRung.get(id)?.causes?.length ?? 0) * 1e9 +
    Number(!byRung.get(id)?.explained) * 1e11 +
    (capture ? area(capture) : 0);
  const causes = shared.map(({ id, text, members }) => {
    const rungs = members.map(({ rung }) => rung);
    return {
      id,
      text,
      rungs: rungs.map((rung) => rung.id),
      example: rungs.reduce((a, b) => (clutter(b) < clutter(a) ? b : a)).id,
    };
  });
  return { causes: causes.sort((a, b) => b.rungs.length - a.rungs.length || a.id.localeCompare(b.id)), byRung };
}
