import React, { type ReactElement } from 'react';
import type { Undoable } from '../../src/model/panel';
import { Section } from '../viewer/Section';
import type { Requests } from './use-requests';

const UNDO_LABELS = {
  accept: 'Undo the accept',
  diverge: 'Undo the last known difference',
  variables: 'Undo the import of variables',
  prune: 'Undo the prune',
  export: 'Undo the last change of design',
  withdraw: 'Undo the withdrawal',
};

/** The ways back from what was written for a rung on this machine. */
export function History({
  id,
  writes = [],
  ask,
}: { id: string; writes?: Undoable[] } & Pick<Requests, 'ask'>): ReactElement | null {
  if (!writes.length) return null;
  return (
    <Section title="Changed on this machine">
      <ul>
        {writes.map((write) => (
          <li key={write}>
            <button type="button" className="dg-link" onClick={() => void ask({ type: 'undo', write, ids: [id] })}>
              {UNDO_LABELS[write]}
            </button>
          </li>
        ))}
      </ul>
    </Section>
  );
}
