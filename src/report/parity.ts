import { isDifference } from '../model/codes';
import { groupBy } from '../model/group';
import type { Parity, RungResult, Standing, Verdict } from '../model/verdict';
import { countStandings } from '../verdict/parity';
import { count } from '../wording/words';
import { componentOf } from './names';

/** In the order in which they are shown. */
export const STANDINGS: { key: keyof Standing; words: string; forOne: string; glyph: string; square: string }[] = [
  { key: 'match', words: 'match their design', forOne: 'matches its design', glyph: '█', square: '🟩' },
  {
    key: 'partial',
    words: 'match in what was measured',
    forOne: 'matches in what was measured',
    glyph: '▞',
    square: '🟪',
  },
  { key: 'agreed', words: 'differ as agreed', forOne: 'differs as agreed', glyph: '▓', square: '🟦' },
  { key: 'todo', words: 'have drift to fix', forOne: 'has drift to fix', glyph: '▒', square: '🟨' },
  { key: 'fail', words: 'fail', forOne: 'fails', glyph: 'x', square: '🟥' },
  { key: 'unchecked', words: 'were not checked', forOne: 'was not checked', glyph: '?', square: '⬛' },
  { key: 'noDesign', words: 'have no design', forOne: 'has no design', glyph: '·', square: '⬜' },
];

export const totalOf = (standing: Standing): number => STANDINGS.reduce((sum, { key }) => sum + standing[key], 0);

/** A project with no design has no parity to speak of. */
export const parityIn = ({ parity }: Pick<Verdict, 'parity'>): Parity | undefined =>
  parity && totalOf(parity) > parity.noDesign ? parity : undefined;

export const countsOf = (standing: Standing): { key: keyof Standing; text: string }[] =>
  STANDINGS.filter(({ key }) => standing[key] || (key !== 'unchecked' && key !== 'partial')).map(
    ({ key, words, forOne }) => ({
      key,
      text: `${standing[key]} ${standing[key] === 1 ? forOne : words}`,
    }),
  );

export const describeStanding = (standing: Standing): string =>
  countsOf(standing)
    .map(({ text }) => text)
    .join(', ');

export function parityLine(verdict: Pick<Verdict, 'parity'>): string | undefined {
  const parity = parityIn(verdict);
  return parity && `Parity: of ${count(totalOf(parity), 'rung')}, ${describeStanding(parity)}`;
}

export const describeDrift = ({ rungs, clears }: Parity['drift'][number], noun = 'rung'): string =>
  clears
    ? `would clear ${count(clears, noun)}${rungs.length > clears ? `, and is in ${rungs.length}` : ''}`
    : `is in ${count(rungs.length, noun)}, beside other differences`;

/** The components that have a design, those furthest from it first. */
export function byComponent(rungs: RungResult[]): { name: string; standing: Standing; rungs: RungResult[] }[] {
  const behind = (standing: Standing): number => (2 * standing.fail + standing.todo) / totalOf(standing);
  return [...groupBy(rungs, (rung) => [componentOf(rung)])]
    .map(([name, own]) => ({ name, rungs: own, standing: countStandings(own) }))
    .filter(({ standing }) => totalOf(standing) > standing.noDesign)
    .sort((a, b) => behind(b.standing) - behind(a.standing) || a.name.localeCompare(b.name));
}

/** One character for each rung, or for each share of them if there are over `width`. None is rounded away. */
export function barOf(standing: Standing, width: number, style: 'glyph' | 'square'): string {
  const scale = Math.min(1, width / totalOf(standing));
  return STANDINGS.map((one) =>
    one[style].repeat(standing[one.key] && Math.max(1, Math.round(standing[one.key] * scale))),
  ).join('');
}

export const legendOf = (style: 'glyph' | 'square'): string =>
  STANDINGS.map((one) => `${one[style]} ${one.words}`).join('  ');

/** For a project whose designs have changed, or fail while it has agreed nothing yet. */
export function wayIn({ rungs }: Verdict): string | undefined {
  const drifting = rungs.filter(({ reference, code }) => reference?.kind === 'export' && isDifference(code));
  if (drifting.some(({ changes }) => changes.some(({ moved }) => moved === 'design')))
    return `To follow the design's changes later, and fail only on the code's: design-gate diverge --moved design --todo --reason "the design changed"`;
  return drifting.length && !rungs.some(({ code, known }) => known ?? code === 'diverged')
    ? `To start from today's UI, and fail only on new drift: design-gate diverge --all --todo --reason "drift before the gate"`
    : undefined;
}
