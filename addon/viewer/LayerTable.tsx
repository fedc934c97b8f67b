import React, { type ReactElement } from 'react';
import type { Change } from '../../src/model/change';
import type { Note, RungResult } from '../../src/model/verdict';
import { measuredText } from '../../src/report/tally';
import { cellsOf, quote } from '../../src/wording/notes';
import { Section } from './Section';
import { UserText } from './UserText';
import { sentence } from './wording';

interface LayerTableProps {
  rung: RungResult;
  chosen?: Change | Note;
  /** Called with the row that is clicked or gets the focus. */
  onChoose(change: Change): void;
  onPoint(change: Change | undefined): void;
}

/** What differs from the design's layers, and what was not checked. */
export function LayerTable({ rung, chosen, onChoose, onPoint }: LayerTableProps): ReactElement | null {
  const checked = measuredText(rung);
  const rows = rung.changes.filter(({ layer }) => layer !== undefined);
  if (!checked) return null;
  return (
    <Section title={rung.layers ? 'Layers' : 'Not checked'}>
      {rows.length > 0 && (
        <table className="dg-layers">
          <thead>
            <tr>
              {['Layer', 'Property', 'Design', 'Built'].map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((change, at) => (
              <tr
                key={at}
                tabIndex={0}
                aria-current={change === chosen}
                onPointerEnter={() => onPoint(change)}
                onPointerLeave={() => onPoint(undefined)}
                onFocus={() => (onPoint(undefined), onChoose(change))}
                onClick={() => onChoose(change)}
              >
                <th scope="row">
                  <bdi>{change.layer}</bdi>
                  {change.label && change.label !== change.layer && (
                    <bdi className="dg-muted"> {quote(change.label)}</bdi>
                  )}
                </th>
                {cellsOf(change).map((cell, column) => (
                  <td key={column}>
                    <bdi>
                      <UserText text={cell} />
                    </bdi>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <p className="dg-muted">{sentence(checked)}</p>
    </Section>
  );
}
