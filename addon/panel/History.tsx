import React, { type ReactElement } from 'react';
import { groupBy } from '../../src/model/group';
import type { UndoableWrites } from '../../src/model/panel';
import type { RungResult } from '../../src/model/verdict';
import { titleAmong } from '../../src/report/names';
import { count, listSome } from '../../src/wording/words';
import { Section } from '../viewer/Section';
import { formatTime } from '../viewer/wording';
import { takeBack, type Requests } from './use-requests';

const NAMES = {
  accept: 'the accept',
  diverge: 'the known difference',
  variables: 'the import of variables',
  prune: 'the prune',
  refresh: 'the refresh',
  export: 'the change of design',
  withdraw: 'the withdrawal',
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

type Write = UndoableWrites[number];

interface HistoryProps extends Pick<Requests, 'ask'> {
  busy: boolean;
  writes?: UndoableWrites;
}

const whichOf = ({ reason, at }: Write): string => (reason ? `"${reason}"` : `of ${formatTime(at)}`);

/** The ways back from what was written for a rung on this machine: the newest write of each kind. */
export function RungHistory({ id, writes = [], ask, busy }: HistoryProps & { id: string }): ReactElement | null {
  const byKind = groupBy(writes, ({ parts }) => parts.flatMap((part) => (part.id === id ? part.kind : [])));
  if (!byKind.size) return null;
  return (
    <Section title="Changed on this machine">
      <ul>
        {[...byKind].map(([write, [newest]]) => {
          const what = `${NAMES[write]} ${whichOf(newest)}`;
          return (
            <li key={write}>
              <button
                type="button"
                className="dg-link"
                disabled={busy}
                onClick={() => takeBack(ask, { request: { write, ids: [id], at: newest.at }, what })}
              >
                Undo {what}
              </button>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

function describeWrite({ parts }: Write, rungs: RungResult[]): string {
  const said = [...groupBy(parts, ({ kind }) => [kind]).values()].map((own) => {
    const causes = own.filter(({ isCause }) => isCause).length;
    const named = own.flatMap(({ id, isCause }) => (id && !isCause ? titleAmong(rungs, id) : []));
    return `${DONE[own[0].kind]} ${listSome([...(causes ? [count(causes, 'cause')] : []), ...named])}`.trim();
  });
  return said.join('. ');
}

/** All that this checkout has written, the newest first, each with its undo. */
export function History({
  writes = [],
  rungs,
  ask,
  busy,
}: HistoryProps & { rungs: RungResult[] }): ReactElement | null {
  if (!writes.length) return null;
  return (
    <Section title="Signed off in this checkout">
      <ul>
        {writes.map((write) => {
          const { at, reason, parts } = write;
          const kind = parts[0]?.kind ?? 'accept';
          const what = `${reason ? 'the sign-off' : NAMES[kind]} ${whichOf(write)}`;
          return (
            <li key={at}>
              <p>
                {reason && <strong dir="auto">{reason}</strong>} <span className="dg-muted">{formatTime(at)}</span>{' '}
                <button
                  type="button"
                  className="dg-link"
                  disabled={busy}
                  aria-label={`Undo ${reason || formatTime(at)}`}
                  onClick={() => takeBack(ask, { request: { write: kind, ids: [], at }, what })}
                >
                  Undo
                </button>
              </p>
              <p className="dg-muted">{describeWrite(write, rungs)}</p>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
