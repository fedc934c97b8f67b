import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide, outcomeOf } from '../../src/verdict/decide';
import { gather, overallOf } from '../../src/verdict/gather';
import { FAILED, result, UNREFERENCED } from '../support/results.js';

const measured = (changes) => ({
  kind: 'export',
  ratio: 0,
  threshold: 0.05,
  changes: [],
  ...changes,
});
const misfit = (changes) => ({
  ui: { width: 80, height: 20 },
  design: { width: 120, height: 20 },
  sameComponent: false,
  ...changes,
});
const region = { kind: 'pixels', witness: 'pixels' };
const guessed = { what: 'its size', why: 'the scale was guessed' };
const problem = { code: 'reference-missing', text: 'why' };
const broken = [{ rule: 'overlap', severity: 'error', text: 'two buttons' }];

test.each([
  [{ measured: measured() }, 'pass', true, ''],
  [{ measured: measured({ ratio: 0.05 }) }, 'pass', true, ''],
  [{ measured: measured({ ratio: 0.0501 }), differences: 1 }, 'fail', false, 'ratio'],
  [{ measured: measured({ changes: [region] }), differences: 1 }, 'fail', false, 'regions'],
  [{ measured: measured({ changes: [region] }), differences: 1, agreed: 'agreed' }, 'pass', true, 'diverged'],
  [
    { measured: measured({ changes: [region] }), differences: 1, agreed: 'agreed', findings: broken },
    'fail',
    false,
    'invariant',
  ],
  [{ measured: measured({ kind: 'hint', ratio: 1 }) }, 'skipped', null, 'hint'],
  [{ measured: measured({ misfit: misfit() }), differences: 1 }, 'error', false, 'reference-mismatch'],
  [{ measured: measured({ misfit: misfit({ sameComponent: true }) }), differences: 1 }, 'fail', false, 'size'],
  [
    { measured: measured({ changes: [region, { kind: 'style', witness: 'layers' }] }), differences: 2 },
    'fail',
    false,
    'layers',
  ],
  [{ measured: measured({ layersOnly: { checked: 0 } }) }, 'skipped', null, 'not-measured'],
  [{ measured: measured({ changes: [region] }), differences: 0 }, 'pass', true, ''],
  [{ measured: measured(), unchecked: [guessed] }, 'pass', true, ''],
  [{ measured: measured(), unchecked: [guessed], isStrict: true }, 'fail', false, 'unchecked'],
  [{ measured: measured(), unchecked: [{ ...guessed, excused: 'asked' }], isStrict: true }, 'pass', true, ''],
  [{}, 'skipped', null, 'no-reference'],
  [{ findings: broken }, 'fail', false, 'invariant'],
  [{ problem }, 'error', false, 'reference-missing'],
  [{ problem: { code: 'blank', text: 'why' }, measured: measured(), agreed: 'agreed' }, 'fail', false, 'blank'],
])('%j is %s', (evidence, status, pass, code) => {
  const outcome = outcomeOf(decide({ findings: [], ...evidence }));
  expect([outcome.status, outcome.pass, outcome.code, outcome.reason.split(':')[0]]).toEqual([
    status,
    pass,
    code,
    code,
  ]);
});

test('a mismatch names a font that did not load before anything else', () => {
  expect(
    outcomeOf(
      decide({ findings: [], measured: measured({ misfit: misfit(), fallbackFonts: ['Inter'] }), differences: 1 }),
    ).reason,
  ).toMatch(/^reference-mismatch: the font "Inter" .*80×20.*120×20/);
});

const codes = (rungs, policy) =>
  Object.fromEntries(gather(rungs, policy).map(({ id, status, reason }) => [id, reason.split(':')[0] || status]));

const LADDER = [
  result('atom', FAILED),
  result('unreferenced', UNREFERENCED),
  result('molecule', { builtFrom: ['atom'] }),
  result('screen', { ...FAILED, builtFrom: ['molecule'] }),
  result('invalid', { ...FAILED, reason: 'blank: nothing', renderValid: false, builtFrom: ['atom'] }),
  result('free', { builtFrom: ['unreferenced'] }),
  result('ping', { builtFrom: ['pong'] }),
  result('pong', { builtFrom: ['ping'] }),
  result('above-cycle', { builtFrom: ['ping'] }),
  result('typo', { builtFrom: ['atmo'], unknownParts: [{ id: 'atmo' }] }),
];

test('the ladder blocks what stands on a failure, and nothing else', () => {
  expect(codes(LADDER)).toEqual({
    atom: 'regions',
    unreferenced: 'no-reference',
    molecule: 'blocked',
    screen: 'blocked',
    invalid: 'blank',
    free: 'pass',
    ping: 'ladder-cycle',
    pong: 'ladder-cycle',
    'above-cycle': 'blocked',
    typo: 'unknown-rung',
  });
});

test('gathering does not depend on order', () => {
  const expected = gather(LADDER);
  fc.assert(
    fc.property(
      fc.shuffledSubarray(LADDER, { minLength: LADDER.length }),
      (shuffled) => void expect(gather(shuffled)).toEqual(expected),
    ),
    { seed: 7 },
  );
});

test('a rung gets its own outcome back once its part is mended', () => {
  const mended = LADDER.map((rung) => (rung.id === 'atom' ? result('atom') : rung));
  expect(codes(mended)).toMatchObject({ molecule: 'pass', screen: 'regions' });
});

test('a required reference fails its own rung and blocks none', () => {
  const rungs = gather([LADDER[1], LADDER[5]], { requireReference: true });
  expect(rungs.map(({ pass }) => pass)).toEqual([true, false]);
  expect(overallOf(rungs, [])).toBe('fail');
});
