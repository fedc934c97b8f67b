import React, { type ReactElement } from 'react';
import { groupBy } from '../../src/model/group';
import type { UndoableWrites } from '../../src/model/panel';
import { listSigned } from '../../src/wording/sign-off';
import { Section } from '../viewer/Section';
import { formatTime } from '../viewer/wording';
import { UNDOING, type Requests } from './use-requests';

const UNDO_LABELS = {
  accept: 'Undo the accept',
  diverge: 'Undo the last known difference',
  variables: 'Undo the import of variables',
  prune: 'Undo the prune',
  refresh: 'Undo the refresh',
  export: 'Undo the last change of design',
  withdraw: 'Undo the withdrawal',
};

const DONE = {
  accept: 'Accepted',
  diverge: 'Recorded the differences of',
  variables: 'Imported variables',
  prune: 'Pruned',
  refresh: 'Refreshed',
  export: 'Set the design of',
  withdraw: 'Withdrew the sign-off of',
};

interface HistoryProps extends Pick<Requests, 'ask'> {
  busy: boolean;
  writes?: UndoableWrites;
}

/** The ways back from what was written for a rung on this machine. */
export function RungHistory({ id, writes = [], ask, busy }: HistoryProps & { id: string }): ReactElement | null {
  const kinds = new Set(writes.flatMap(({ parts }) => parts.flatMap((part) => (part.id === id ? part.kind : []))));
  if (!kinds.size) return null;
  return (
    <Section title="Changed on this machine">
      <ul>
        {[...kinds].map((write) => (
          <li key={write}>
            <button
              type="button"
              className="dg-link"
              disabled={busy}
              onClick={() => void ask({ type: 'undo', write, ids: [id] }, UNDOING)}
            >
              {UNDO_LABELS[write]}
            </button>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function describeWrite({ parts }: UndoableWrites[number]): string {
  const said = [...groupBy(parts, ({ kind }) => [kind]).values()].map((own) => {
    const idsOf = (isCause: boolean): string[] => own.flatMap((part) => (!!part.isCause === isCause && part.id) || []);
    return own[0].id
      ? `${DONE[own[0].kind]} ${listSigned({ ids: idsOf(false), causes: idsOf(true) })}`
      : DONE[own[0].kind];
  });
  return said.join('. ');
}

/** All that this checkout has written, the newest first, each with its undo. */
export function History({ writes = [], ask, busy }: HistoryProps): ReactElement | null {
  if (!writes.length) return null;
  return (
    <Section title="Signed off in this checkout">
      <ul>
        {writes.map((write) => {
          const { at, reason, parts } = write;
          const undo = (): void => void ask({ type: 'undo', write: parts[0]?.kind ?? 'accept', ids: [], at }, UNDOING);
          return (
            <li key={at}>
              <p>
                {reason && <strong dir="auto">{reason}</strong>} <span className="dg-muted">{formatTime(at)}</span>{' '}
                <button
                  type="button"
                  className="dg-link"
                  disabled={busy}
                  aria-label={`Undo ${reason || formatTime(at)}`}
                  onClick={undo}
                >
                  Undo
                </button>
              </p>
              <p className="dg-muted">{describeWrite(write)}</p>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
