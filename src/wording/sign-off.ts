import { oneLine } from './escape';
import { count, listSome } from './words';

interface Signed {
  ids: string[];
  causes: string[];
}

/** Such as "2 rungs and 1 cause: a, b, 3fa81c02". */
export function listSigned({ ids, causes }: Signed): string {
  const counts = [ids.length > 0 && count(ids.length, 'rung'), causes.length > 0 && count(causes.length, 'cause')];
  return `${counts.filter(Boolean).join(' and ')}: ${listSome([...ids, ...causes], 8)}`;
}

/** What a sign-off wrote, a line for each kind. */
export function describeSignOff({ ids, causes, accepted }: Signed & { accepted: string[] }): string[] {
  const diverged = { ids: ids.filter((id) => !accepted.includes(id)), causes };
  return [
    accepted.length > 0 && `Accepted ${listSigned({ ids: accepted, causes: [] })}`,
    diverged.ids.length + causes.length > 0 && `Recorded the differences of ${listSigned(diverged)}`,
  ].filter((line) => line !== false);
}

export interface UndoneWrites {
  /** Each write that was taken back, with the counts of its files. */
  writes: { at: number; reason?: string; restored: number; removed: number }[];
  /** The last write had not finished, and only that was taken back. */
  wasRolledBack?: boolean;
}

/** Names what an undo took back. */
export function describeUndo(kind: 'accept' | 'diverge' | 'refresh', undone: Signed & UndoneWrites): string[] {
  if (undone.wasRolledBack)
    return [
      'The last sign-off did not finish, and is taken back. Nothing else was undone: run this again to undo the one before it.',
    ];
  return [
    `${kind === 'diverge' ? 'Withdrew the divergence of' : `Took back the ${kind} of`} ${listSigned(undone)}`,
    ...undone.writes.map(
      ({ at, reason, restored, removed }) =>
        `It was made at ${new Date(at).toISOString()}${reason ? ` for "${oneLine(reason)}"` : ''}: ${count(restored, 'file')} restored, ${removed} removed`,
    ),
  ];
}
