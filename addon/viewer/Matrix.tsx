import React, { useMemo, type ReactElement } from 'react';
import type { CellStatus, RungResult, SetCoverage, Verdict } from '../../src/model/verdict';
import type { ImageUrls } from './images';
import { layoutOf, type Cell } from './matrix-layout';

const STATUSES: Record<CellStatus, { sign: string; words: string; tone: string }> = {
  match: { sign: '✓', words: 'matches', tone: 'positive' },
  known: { sign: '≈', words: 'differs as known', tone: 'warning' },
  differs: { sign: '✕', words: 'differs', tone: 'negative' },
  'not-built': { sign: '–', words: 'not built', tone: 'muted' },
  'not-checked': { sign: '?', words: 'not checked', tone: 'muted' },
};

interface MatrixProps {
  set: SetCoverage;
  rungs: RungResult[];
  shown?: RungResult;
  /** With it, each cell has its picture. */
  urlsOf?(rung: RungResult): ImageUrls;
  onShow(rung: RungResult): void;
}

export const setOf = ({ coverage = [] }: Verdict, { id, base }: RungResult): SetCoverage | undefined =>
  coverage.find(({ story, cells }) => story === base || cells.some(({ rung }) => rung === id));

/** A component set, laid out as in Figma, with the status of each variant. */
export function Matrix({ set, rungs, shown, urlsOf, onShow }: MatrixProps): ReactElement {
  const { rows, columns } = useMemo(() => layoutOf(set.cells), [set]);
  const byId = useMemo(() => new Map(rungs.map((rung) => [rung.id, rung])), [rungs]);
  const buttonFor = ({ variant, status, lacks, rung: id = '' }: Cell): ReactElement => {
    const [{ sign, words, tone }, rung] = [STATUSES[status], byId.get(id)];
    const label = `${variant}: ${words}${lacks ? ` (${lacks})` : ''}`;
    const picture = rung && urlsOf?.(rung).candidate;
    return (
      <button
        key={variant}
        type="button"
        className={`dg-${tone}`}
        title={label}
        aria-label={label}
        aria-current={!!rung && rung.id === shown?.id}
        aria-disabled={!rung}
        onClick={() => rung && onShow(rung)}
      >
        {picture && <img src={picture} alt="" loading="lazy" />}
        {sign}
      </button>
    );
  };
  return (
    <div className="dg-matrix" data-pictures={!!urlsOf}>
      <table>
        <caption>
          <bdi>{set.text}</bdi>
        </caption>
        <thead>
          <tr>
            <td />
            {columns.map(({ name }, at) =>
              name ? (
                <th key={at} scope="col">
                  {name}
                </th>
              ) : (
                <td key={at} />
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, cells }, row) => (
            <tr key={row}>
              {name ? <th scope="row">{name}</th> : <td />}
              {columns.map((column, at) => (
                <td key={at}>{cells.filter((cell) => column.cells.includes(cell)).map(buttonFor)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
