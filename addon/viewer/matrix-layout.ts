import { groupBy } from '../../src/model/group';
import type { SetCoverage } from '../../src/model/verdict';
import { spokenValue } from '../../src/report/names';

export type Cell = SetCoverage['cells'][number];

/** A row or a column, named by the values that its cells share and some other cell lacks. */
export interface Line {
  name: string;
  cells: Cell[];
}

/** The cells that lie in one line in Figma: each starts before the line's first ends. */
function linesOnCanvas(cells: Cell[], axis: 'x' | 'y'): Cell[][] {
  const side = axis === 'x' ? 'width' : 'height';
  const lines: { end: number; cells: Cell[] }[] = [];
  for (const cell of cells.toSorted((a, b) => (a.box?.[axis] ?? 0) - (b.box?.[axis] ?? 0))) {
    const [start, length] = [cell.box?.[axis] ?? 0, cell.box?.[side] ?? 0];
    const last = lines.at(-1);
    if (last && start < last.end) last.cells.push(cell);
    else lines.push({ end: start + length, cells: [cell] });
  }
  return lines.map((line) => line.cells);
}

/** With no places to go by, the last property makes the columns. */
function linesByValues(cells: Cell[], axis: 'x' | 'y'): Cell[][] {
  const keyOf = ({ values }: Cell): string =>
    JSON.stringify(axis === 'x' ? Object.values(values).slice(-1) : Object.values(values).slice(0, -1));
  return [...groupBy(cells, (cell) => [keyOf(cell)]).values()];
}

export function layoutOf(cells: Cell[]): { rows: Line[]; columns: Line[] } {
  const lines = cells.every(({ box }) => box) ? linesOnCanvas : linesByValues;
  const named = (own: Cell[]): Line => {
    const isShared = (among: Cell[], property: string, value: string): boolean =>
      among.every(({ values }) => values[property] === value);
    const shared = Object.entries(own[0]?.values ?? {}).filter(
      ([property, value]) => isShared(own, property, value) && !isShared(cells, property, value),
    );
    const words = shared.map(([property, value]) => spokenValue(property, value));
    return { name: words.join(', '), cells: own };
  };
  return { rows: lines(cells, 'y').map(named), columns: lines(cells, 'x').map(named) };
}
