import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CODES } from '../../src/model/codes';
import { stateIn, storedVerdict, verdictIn } from '../../src/verdict/stored-verdict';
import { ROOT } from '../support/paths.js';

const read = (file) => readFileSync(join(ROOT, file), 'utf8');

test('every code is in the troubleshooting page', () => {
  const page = read('docs/troubleshooting.md');
  expect(CODES.filter((code) => !page.includes(`\`${code}\``))).toEqual([]);
});

test("a released verdict gains codes, and gives up the run's state", () => {
  const released = JSON.parse(read('test/fixtures/stored-v1/verdict.json'));
  const [first] = released.rungs;
  Object.assign(first, { status: 'skipped', pass: null, reason: 'blocked: fix a first', blockedBy: ['a'] });
  first.own = { status: 'fail', pass: false, reason: 'ratio: too many' };
  const stored = storedVerdict.parse(released);
  expect(verdictIn(stored).rungs.map(({ code }) => code)).toEqual(['blocked', 'diverged', '']);
  expect(JSON.stringify(verdictIn(stored))).not.toMatch(/"(sources|policy|own|snapshot|judgedWith)"/);
  expect(stateIn(stored)).toMatchObject({
    sources: released.sources,
    results: [{ code: 'ratio', pass: false }, {}, {}],
  });
});
