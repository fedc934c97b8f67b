import { closest } from 'fastest-levenshtein';
import { oneLine } from './escape';

export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${amount} ${amount === 1 ? noun : plural}`;

export const nearest = (typed: string, known: readonly string[]): string | undefined =>
  known.length ? closest(typed, known) : undefined;

export const suggest = (typed: string, known: readonly string[]): string =>
  known.length ? ` Did you mean "${nearest(typed, known)}"?` : '';

export const listSome = (items: readonly string[], limit = 3): string => oneLine(listed(items, limit));

const listed = (items: readonly string[], limit: number): string =>
  items.slice(0, limit).join(', ') + (items.length > limit ? ` and ${items.length - limit} more` : '');

/** A ratio with enough digits that a few differing pixels never read as zero. */
export const formatRatio = (ratio: number): string =>
  ratio.toLocaleString('en', ratio < 0.001 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 4 });

export const px = (value: number | undefined): string | undefined =>
  value === undefined ? undefined : `${Number(value.toFixed(2))}px`;

/** One argument of a command that a person will paste into a shell. */
export const shellWord = (text: string): string =>
  /^[\p{L}\p{N}_./@:=-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
