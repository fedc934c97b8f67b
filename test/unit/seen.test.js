import { expect, test } from 'vitest';
import { changedSince, imagesDigest, isDigestOf } from '../../src/model/selection';

const rungs = Array.from({ length: 170 }, (_, at) => ({ id: `story--${at}`, capture: { hash: `image ${at}` } }));
const ids = rungs.map(({ id }) => id);
const seen = imagesDigest(rungs);
const recaptured = (...some) =>
  rungs.map((rung, at) => (some.includes(at) ? { ...rung, capture: { hash: 'new' } } : rung));

test('a refusal can name the one rung that has changed or left, and blames none where several have', () => {
  for (const at of [0, 37, 169]) expect(changedSince(seen, recaptured(at), ids)).toBe(ids[at]);
  expect(changedSince(seen, rungs.toSpliced(5, 1), ids)).toBe(ids[5]);
  expect(changedSince(seen, recaptured(1, 2), ids)).toBeUndefined();
});

test('a digest with no checksums, as an earlier report gives, still names its images', () => {
  const [hash] = seen.split('-');
  expect([isDigestOf(hash, rungs), isDigestOf(hash, recaptured(3)), isDigestOf('', [])]).toEqual([true, false, false]);
  expect(changedSince(hash, recaptured(3), ids)).toBeUndefined();
});
