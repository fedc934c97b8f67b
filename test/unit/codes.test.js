import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CODES } from '../../src/model/codes';
import { stateIn, storedVerdict } from '../../src/verdict/stored-verdict';
import { ROOT } from '../support/paths.js';

const read = (file) => readFileSync(join(ROOT, file), 'utf8');

test('every code is in the troubleshooting page', () => {
  const page = read('docs/troubleshooting.md');
  expect(CODES.filter((code) => !page.includes(`\`${code}\``))).toEqual([]);
});

test("a released verdict gains codes, gives up the run's state, and keeps its failures", () => {
  const released = JSON.parse(read('test/fixtures/stored-v1/verdict.json'));
  Object.assign(released.rungs[0], { status: 'fail', pass: false, reason: 'ratio: too many' });
  const verdict = storedVerdict.parse(released);
  expect(verdict.rungs.map(({ code }) => code)).toEqual(['ratio', 'diverged', '']);
  expect(JSON.stringify(verdict)).not.toMatch(/"(sources|policy|own|snapshot|judgedWith)"/);
  expect(stateIn(verdict).results.map(({ pass }) => pass)).toEqual([false, true, true]);
});
