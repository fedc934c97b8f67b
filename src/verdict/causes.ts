import { causeKeyOf, sameBefore } from '../model/cause';
import type { Change } from '../model/change';
import { isDifference } from '../model/codes';
import { area } from '../model/geometry';
import { groupBy } from '../model/group';
import type { OwnResult, Policy } from '../model/run-state';
import { shortHash } from '../model/selection';
import type { Cause, RungResult } from '../model/verdict';
import { describeAxis } from '../wording/coverage';
import { sharedMove, whoMoved } from '../wording/moved';
import { describeCause, placeOf } from '../wording/notes';
import { axisOf, setsIn, withoutUnbuilt } from './coverage';

/** For each change that has a cause, the change that stands for it: one with a measured value, or the commonest estimate. */
export function leadersOf(changes: Change[]): Map<Change, Change> {
  const leaders = new Map<Change, Change>();
  for (const alike of groupBy(changes, (change) => [causeKeyOf(change) ?? []].flat()).values()) {
    const rank = ([first, ...others]: [Change, ...Change[]]): number =>
      (first.estimated ? 0 : alike.length) + others.length;
    const byValue = [...groupBy(alike, ({ tokenValues, from }) => [String(tokenValues?.from ?? from)]).values()];
    const own: Change[] = [];
    for (const same of byValue.sort((a, b) => rank(b) - rank(a))) {
      const best = same.find(({ tokenValues }) => tokenValues) ?? same[0];
      const leader = own.find((other) => sameBefore(other, best)) ?? best;
      if (leader === best) own.push(leader);
      for (const change of same) leaders.set(change, leader);
    }
  }
  // Where they reach one token through different aliases, only that token is true of them all.
  for (const [leader, members] of groupBy(changes, (change) => [leaders.get(change) ?? []].flat())) {
    if (!leader.tokenOrigin || leader.tokenValues || members.every(({ token }) => token === leader.token)) continue;
    const shared = { ...leader, token: leader.tokenOrigin };
    for (const member of members) leaders.set(member, shared);
  }
  return leaders;
}

/** The values that some rungs share, if they are all the variants of a set that have those. */
function axisFor(rungs: string[], results: OwnResult[]): string[] {
  const ids = new Set(rungs);
  const present = new Set(results.map(({ id }) => id));
  const said = setsIn(results).flatMap(({ plan }) => {
    const cells = plan.cells.filter(({ rung }) => present.has(rung ?? ''));
    const axis = axisOf(ids, cells);
    const own = cells.filter(({ rung }) => ids.has(rung ?? '')).length;
    return axis ? [describeAxis(plan.name, axis, own, ids.size - own)] : [];
  });
  // What several sets have is no fault of one of their axes.
  return said.length === 1 ? said : [];
}

export interface Grouped {
  causes: Cause[];
  /** For each rung that has a cause, by its id. */
  byRung: Map<string, Pick<RungResult, 'causes' | 'explained' | 'changes'>>;
  /** The change that stands for each cause, by its id. */
  leaders: Map<string, Change>;
}

/** Groups equal changes across the rungs that differ. A cause is an edited token, or what several stories or variants share. */
export function groupCauses(all: OwnResult[], policy?: Policy): Grouped {
  const results = withoutUnbuilt(all, policy);
  const failing = results.filter(({ code }) => isDifference(code)).sort((a, b) => (a.id < b.id ? -1 : 1));
  const leaderOf = leadersOf(failing.flatMap(({ changes }) => changes));
  const idOf = new Map(
    [...new Set(leaderOf.values())].map((one) => [
      one,
      shortHash([causeKeyOf(one), one.tokenValues?.from ?? one.from], 8),
    ]),
  );
  const leaders = new Map([...idOf].map(([change, id]) => [id, change]));
  const differing = failing.map((rung) => ({
    rung,
    keys: rung.changes.map((change) => idOf.get(leaderOf.get(change) ?? change)),
  }));
  const groups = groupBy(differing, ({ keys }) => keys.filter((key) => key !== undefined));
  const shared = [...groups].flatMap(([id, members]) => {
    const change = leaders.get(id);
    return change &&
      (change.tokenValues || new Set(members.map(({ rung }) => (rung.cell ? rung.id : rung.base))).size > 1)
      ? [
          {
            id,
            members,
            text: [
              ...axisFor(
                members.map(({ rung }) => rung.id),
                results,
              ),
              describeCause(change),
            ].join(': '),
          },
        ]
      : [];
  });
  const ids = new Set<string | undefined>(shared.map(({ id }) => id));
  const byRung: Grouped['byRung'] = new Map();
  for (const { rung, keys } of differing) {
    const causes = [...new Set(keys)].filter((key): key is string => ids.has(key));
    const changes = rung.changes.map((change, at) => (ids.has(keys[at]) ? { ...change, cause: keys[at] } : change));
    if (causes.length)
      byRung.set(rung.id, { causes, changes, explained: !!rung.accounted && keys.every((key) => ids.has(key)) });
  }
  // The best picture of a cause is a small one in which nothing else differs.
  const clutter = ({ id, capture }: OwnResult): number =>
    (byRung.get(id)?.causes?.length ?? 0) * 1e9 +
    Number(!byRung.get(id)?.explained) * 1e11 +
    (capture ? area(capture) : 0);
  const causes = shared.map(({ id, text, members }) => {
    const rungs = members.map(({ rung }) => rung);
    const sources = members.flatMap(({ rung, keys }) =>
      rung.changes.flatMap(({ source }, at) => (keys[at] === id && source) || []),
    );
    const own = members.flatMap(({ rung, keys }) => rung.changes.filter((_, at) => keys[at] === id && rung.hasDesign));
    const moved = sharedMove(own);
    return {
      id,
      text: moved && moved !== 'code' ? `${text}. ${whoMoved(own)}` : text,
      moved,
      source: new Set(sources.map(placeOf)).size === 1 ? sources[0] : undefined,
      rungs: rungs.map((rung) => rung.id),
      example: rungs.reduce((a, b) => (clutter(b) < clutter(a) ? b : a)).id,
    };
  });
  return {
    causes: causes.sort((a, b) => b.rungs.length - a.rungs.length || a.id.localeCompare(b.id)),
    byRung,
    leaders,
  };
}
