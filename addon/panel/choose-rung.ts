import type { RungResult } from '../../src/model/verdict';
import { worstFirst } from '../../src/report/tally';
type Globals = Record<string, unknown>;

export const fitsToolbar = ({ toolbar = {} }: Pick<RungResult, 'toolbar'>, globals: Globals): boolean =>
  Object.entries(toolbar).every(([key, value]) => JSON.stringify(globals[key] ?? null) === JSON.stringify(value));

/** The chosen rung; else the worst, as that is what the user came to see; of equals, the one that the toolbar shows. */
export function shownRung(
  rungs: RungResult[],
  rungId: string | undefined,
  globals: Globals = {},
): RungResult | undefined {
  const fitting = rungs.toSorted((a, b) => Number(fitsToolbar(b, globals)) - Number(fitsToolbar(a, globals)));
  return rungs.find(({ id }) => id === rungId) ?? worstFirst(fitting)[0];
}

/** The rung to show once the toolbar has changed: in the mode that it now has, and in the same state if there is one. */
export function rungForToolbar(
  rungs: RungResult[],
  shown: RungResult | undefined,
  globals: Globals,
): RungResult | undefined {
  const fitting = rungs.filter((rung) => fitsToolbar(rung, globals));
  return fitting.find((rung) => rung === shown) ?? fitting.find(({ state }) => state === shown?.state) ?? fitting[0];
}

/** The failure after `from`, or before it, with those that a cause explains last. `from` need not fail itself. */
export function failureAfter(
  rungs: RungResult[],
  from: RungResult | undefined,
  step: 1 | -1,
  explained: Set<string>,
): RungResult | undefined {
  const placeOf = ({ id }: RungResult): string => `${Number(explained.has(id))} ${id}`;
  const ordered = rungs.filter(({ pass }) => pass === false).sort((a, b) => (placeOf(a) < placeOf(b) ? -step : step));
  const isBeyond = (rung: RungResult): boolean =>
    !!from && rung.id !== from.id && placeOf(rung) > placeOf(from) === step > 0;
  return ordered.find(isBeyond) ?? ordered[0];
}

/** The rungs that a withdrawal in `rung` reaches: itself if it has a record of its own, else all that share its causes. */
export function withdrawnWith(rung: RungResult, all: RungResult[]): RungResult[] {
  const records = new Set(rung.known?.map(({ record }) => record));
  const areCauses = records.size > 0 && [...records].every((record) => record.startsWith('design-ref/known/causes/'));
  return areCauses ? all.filter(({ known }) => known?.some(({ record }) => records.has(record))) : [rung];
}
