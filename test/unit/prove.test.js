import { expect, test, vi } from 'vitest';
import { IDENTICAL } from '../../src/compare/compare';
import { prove } from '../../src/engine/prove/prove';
import { Prover } from '../../src/engine/prove/prover';

test.each(['export', 'baseline'])('a rung whose %s proposes nothing runs no trial', async (kind) => {
  const asked = vi.fn();
  const subject = { live: new Proxy({}, { get: () => asked }), facts: {}, pixels: { width: 8, height: 8 } };
  const reading = { measured: { ratio: 0, threshold: 0.01, changes: [] }, comparison: IDENTICAL };
  expect(await prove(new Prover({}, subject, reading, { kind }))).toEqual({ proved: [], left: [] });
  expect(asked).not.toHaveBeenCalled();
});
