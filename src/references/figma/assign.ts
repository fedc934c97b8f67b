import type { Rung } from '../../model/rung';
import type { Plan } from '../../plan/plan-all';
import { listSome } from '../../wording/words';
import { scaleInName } from '../exports';
import type { Nameable, NameMatch } from './match-names';
import { matchNames, withoutScale } from './match-names';
import { wishOf } from '../../plan/sets/fit';
export type Assignment = { file: string } & (
  { state: 'matched'; rung: Rung } | { state: 'ambiguous' | 'unmatched' | 'skipped'; why: string }
);

type Planned = Pick<Plan, 'rungs' | 'stories'>;

export function nameables({ rungs, stories }: Planned): Nameable[] {
  const entries = new Map(stories.map((story) => [story.id, story]));
  const firstModes = new Map(rungs.toReversed().map(({ base, mode }) => [base, mode]));
  return rungs.map((rung) => {
    const { id, base, story, mode, state } = rung;
    const { title = base, name = '' } = entries.get(story ?? '') ?? {};
    return { id, title, name, mode, state, firstMode: firstModes.get(base) === mode, wish: wishOf(rung) };
  });
}

/** Of one design at several scales, 2x is the sharpest that stays quick. */
const preference = (file: string): number =>
  (/\.png$/i.test(file) ? 0 : 100) + Math.abs((scaleInName(file) ?? 1) - 2.1);

/** Decides, by their names alone, which rung each export is for. */
export function assignExports(plan: Planned, files: string[]): Assignment[] {
  const matches = matchNames(files, nameables(plan));
  const report: Assignment[] = [];
  const isSure = ({ ids, servesAll, isGuess }: NameMatch): boolean => servesAll ?? (ids.length === 1 && !isGuess);
  for (const match of matches) {
    const { file, ids } = match;
    if (!ids.length) report.push({ file, state: 'unmatched', why: 'no story has this name' });
    else if (!isSure(match))
      report.push({
        file,
        state: 'ambiguous',
        why: `it could be ${listSome(ids, 6)}. Name it after the rung's id, or put it in a folder named after its component.`,
      });
    for (const rung of isSure(match) ? plan.rungs.filter(({ id }) => ids.includes(id)) : []) {
      const rivals = matches
        .filter((other) => isSure(other) && other.ids.includes(rung.id))
        .map((other) => other.file)
        .sort((a, b) => preference(a) - preference(b));
      const others = rivals.filter((rival) => withoutScale(rival) !== withoutScale(file));
      if (others.length)
        report.push({
          file,
          state: 'ambiguous',
          why: `${listSome(others)} also fits ${rung.id}. Import one of them alone.`,
        });
      else if (rivals[0] !== file) report.push({ file, state: 'skipped', why: `${rivals[0]} is the same design` });
      else report.push({ file, state: 'matched', rung });
    }
  }
  return report;
}
