import { expect, test } from 'vitest';
import { overLimit } from '../../src/project/cache';
import { leadingFrom } from '../../src/references/accepted';

const GIGABYTE = 2 ** 30;
const entry = (usedAt, bytes = 1, isInUse = false) => ({ folder: String(usedAt), usedAt, bytes, isInUse });
const going = (entries) => overLimit(entries).map(({ usedAt }) => usedAt);

test('the cache drops what was used longest ago, and never what is in use', () => {
  expect(going(Array.from({ length: 18 }, (_, at) => entry(at)))).toEqual([1, 0]);
  expect(going([entry(1, GIGABYTE), entry(3, GIGABYTE), entry(2, GIGABYTE)])).toEqual([1]);
  expect(going([entry(1, 3 * GIGABYTE, true), entry(2)])).toEqual([2]);
});

test('acceptances lead on through each other, and only from the image of the base', () => {
  const all = ['bc', 'ab', 'xy', 'ca'].map(([from, to]) => ({ from, to }));
  expect(leadingFrom('a', all).map(({ to }) => to)).toEqual(['c', 'b', 'a']);
  expect(leadingFrom(null, all)).toEqual([]);
});
