import type { CellStatus, SetCoverage } from '../model/verdict';
import { oneLine } from './escape';
import { count, listSome } from './words';

/** Such as "Button: 54 of 60 variants match, 2 differ, 4 are not built (Tone=Neon)". */
export function describeCoverage({ name, cells, notBuilt }: Pick<SetCoverage, 'name' | 'cells' | 'notBuilt'>): string {
  const having = (wanted: CellStatus): number => cells.filter(({ status }) => status === wanted).length;
  const part = (status: CellStatus, one: string, several: string): string[] =>
    having(status) ? [count(having(status), one, several)] : [];
  const lacking = listSome(
    notBuilt.map(({ property, value }) => `${property}=${value}`),
    6,
  );
  const parts = [
    `${having('match')} of ${count(cells.length, 'variant')} ${having('match') === 1 ? 'matches' : 'match'}`,
    ...part('differs', 'differs', 'differ'),
    ...part('known', 'differs as known', 'differ as known'),
    ...part('not-built', `is not built (${lacking})`, `are not built (${lacking})`),
    ...part('not-checked', 'was not checked', 'were not checked'),
  ];
  return oneLine(`${name}: ${parts.join(', ')}`);
}

/** Such as "all 8 with Size=Small". `others` are the rungs beside them that have the same. */
export function describeAxis(set: string, values: string[], cells: number, others: number): string {
  const which = values.length ? `with ${values.join(', ')}` : `variants of ${set}`;
  return oneLine(`all ${cells} ${which}${others ? `, and ${count(others, 'other')}` : ''}`);
}
