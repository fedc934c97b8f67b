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
