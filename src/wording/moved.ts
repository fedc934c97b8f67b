import type { Change, Moved } from '../model/change';
import { count } from './words';

/** Such as "12 March", with the year if that is not this one. */
export function formatDay(time: string): string {
  const date = new Date(time);
  const year = date.getUTCFullYear() === new Date().getUTCFullYear() ? undefined : 'numeric';
  return date.toLocaleDateString('en-GB', { day: 'numeric', month: 'long', year, timeZone: 'UTC' });
}

const dayOf = (changes: Pick<Change, 'designChange'>[]): string => {
  const latest = changes.flatMap(({ designChange }) => designChange?.at ?? []).sort();
  return latest.length ? ` on ${formatDay(latest.at(-1) ?? '')}` : '';
};

/** Who moved, if all of some changes agree on that. */
export const sharedMove = ([first, ...others]: Pick<Change, 'moved'>[]): Moved | undefined =>
  others.every(({ moved }) => moved === first?.moved) ? first?.moved : undefined;

/** A sentence on who moved. Undefined where that is not known. */
export function whoMoved(changes: Pick<Change, 'moved' | 'designChange'>[]): string | undefined {
  const shared = sharedMove(changes);
  if (shared === 'code') return 'The design has not changed there';
  if (shared === 'design') return `The design changed${dayOf(changes)}, and the page has not followed`;
  if (shared === 'both') return `The design changed${dayOf(changes)}, and the page has neither the old nor the new`;
  const ofDesign = changes.filter(({ moved }) => moved === 'design').length;
  if (ofDesign)
    return `The design changed${dayOf(changes)}, which accounts for ${ofDesign} of ${count(changes.length, 'difference')}`;
  return changes.some(({ moved }) => moved === 'both') ? `The design changed too${dayOf(changes)}` : undefined;
}

/** A rung's reason, with who moved. */
export function withWhoMoved(reason: string, changes: Change[]): string {
  const said = whoMoved(changes);
  return said ? `${reason.replace(/\.$/, '')}. ${said}.` : reason;
}
