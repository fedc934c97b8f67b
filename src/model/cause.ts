import type { Change, ChangeValues } from './change';
import { distance, fromHex } from './colour';

/** Levels between two readings of one colour from the pixels of thin text. */
const ESTIMATE = 12;

const isColour = (value: string | null): value is string => !!value?.startsWith('#');

/** Whether two changes have the same value in their references, as far as that could be read. */
export const sameFrom = (a: ChangeValues, b: ChangeValues): boolean =>
  a.from === b.from ||
  (!!(a.estimated ?? b.estimated) &&
    isColour(a.from) &&
    isColour(b.from) &&
    distance(fromHex(a.from), fromHex(b.from)) <= ESTIMATE);

/** What changes with one cause share, beside their `from`. One that is only a place in one image has nothing. */
export function causeKeyOf(change: ChangeValues & Pick<Change, 'guess'>): string | undefined {
  const { kind, element, layer, property, from, to, token, tokenOrigin, tokenValues, guess } = change;
  // Against a baseline a token is seen to be edited, and against a design to be the value's origin. That is one cause.
  if (tokenValues) return JSON.stringify([token, tokenValues.to]);
  // With no token, equal values in unlike elements are two decisions.
  if (kind === 'style' && !guess) return JSON.stringify(tokenOrigin ? [tokenOrigin, to] : [property, element, to]);
  const isWhole =
    kind === 'text' ? from !== null : (kind === 'missing' || kind === 'extra') && !property && !from && !to;
  return isWhole ? JSON.stringify([kind, element ?? layer, change.look ?? to]) : undefined;
}

/** Whether two changes with one key had the same value before. */
export const sameBefore = (a: ChangeValues, b: ChangeValues): boolean =>
  sameFrom({ ...a, from: a.tokenValues?.from ?? a.from }, { ...b, from: b.tokenValues?.from ?? b.from });

export function isSameCause(a: ChangeValues, b: ChangeValues): boolean {
  const key = causeKeyOf(a);
  return key !== undefined && key === causeKeyOf(b) && sameBefore(a, b);
}
