import type { Change } from '../model/change';
import { groupBy } from '../model/group';
import type { Parity, RungResult, Standing } from '../model/verdict';
import { describeCause, describeChange } from '../wording/notes';
import { leadersOf } from './causes';

export function standingOf({ hasDesign, pass, code, known = [], reference, unchecked }: RungResult): keyof Standing {
  if (!hasDesign) return 'noDesign';
  if (!pass) return pass === null ? 'unchecked' : 'fail';
  if (known.some(({ todo }) => todo)) return 'todo';
  if (code === 'diverged' || reference?.kind === 'baseline') return 'agreed';
  return unchecked ? 'partial' : 'match';
}

export function countStandings(rungs: RungResult[]): Standing {
  const counts = { match: 0, partial: 0, agreed: 0, todo: 0, fail: 0, unchecked: 0, noDesign: 0 };
  for (const rung of rungs) counts[standingOf(rung)]++;
  return counts;
}

export function parityOf(rungs: RungResult[]): Parity {
  const drifted = rungs.flatMap((rung) => {
    const todos = rung.known?.filter(({ todo }) => todo) ?? [];
    return rung.hasDesign && todos.length ? [{ rung, todos }] : [];
  });
  const leaders = leadersOf(drifted.flatMap(({ todos }) => todos));
  const fixOf = (change: Change): string => {
    const leader = leaders.get(change);
    return leader ? describeCause(leader) : describeChange(change);
  };
  const fixes = drifted.map(({ rung, todos }) => ({ rung, texts: [...new Set(todos.map(fixOf))] }));
  const drift = [...groupBy(fixes, ({ texts }) => texts)].map(([text, members]) => ({
    text,
    rungs: members.map(({ rung }) => rung.id),
    clears: members.filter(({ rung, texts }) => rung.pass && texts.length === 1).length,
  }));
  return {
    ...countStandings(rungs),
    drift: drift.sort((a, b) => b.clears - a.clears || b.rungs.length - a.rungs.length),
  };
}
