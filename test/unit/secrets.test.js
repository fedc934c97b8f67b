import { afterEach, expect, test, vi } from 'vitest';
import { vetted } from '../../src/adapters/setup/browser-server';
import { GateError } from '../../src/model/errors';
import { problemOf } from '../../src/wording/errors/run';
import { withoutSecrets } from '../../src/wording/secrets';

afterEach(() => vi.unstubAllEnvs());
const shown = (text) => problemOf(new GateError('bad-url', text)).text;

test('a header is hidden whole, line by line and without its scheme', () => {
  vi.stubEnv('DESIGN_GATE_AUTHORIZATION', 'Basic Zmlyc3QgbGluZQ\nc2Vjb25kIGxpbmU');
  expect(shown('"Basic Zmlyc3QgbGluZQ\nc2Vjb25kIGxpbmU" is invalid')).toBe('"[hidden]" is invalid');
  expect(shown('Zmlyc3QgbGluZQ, Zmlyc3QgbGluZQc2Vjb25kIGxpbmU')).toBe('[hidden], [hidden]');
});

test.each([
  ['https://me:open/sesame@example.com/sb', 'https://[hidden]@example.com/sb'],
  ['https://me:12/se@same@example.com', 'https://[hidden]@example.com'],
  ['https://token@example.com', 'https://[hidden]@example.com'],
  ['"me:open/sesame@example.com" is no address', '"[hidden]@example.com" is no address'],
  ['"http://localhost:6006/@vite/client"'],
  ['http://storybook:6006/@fs/a.js'],
  ['http://127.0.0.1:6006/logo@2x.png'],
  ['"https://example.com/a@2x.png"'],
])('the address %s', (given, wanted = given) => expect(shown(given)).toBe(wanted));

test("a result's words are cleaned, and its id is not", () => {
  vi.stubEnv('DB_PASSWORD', 'password');
  vi.stubEnv('USE_TOKEN', 'true');
  expect(withoutSecrets({ id: 'input--password', findings: [{ text: 'true: password' }] })).toEqual({
    id: 'input--password',
    findings: [{ text: 'true: [hidden]' }],
  });
});

test('the browser server passes on no program, and no flag that names one', () => {
  const asking = (options, more) =>
    vetted({ headers: { 'x-playwright-launch-options': JSON.stringify(options), ...more } }, 'own');
  const passed = asking({ args: ['--disable-gpu'], executablePath: 'other', channel: 'other' });
  expect(JSON.parse(passed.at(-1)[1])).toEqual({ args: ['--disable-gpu'], executablePath: 'own' });
  expect(asking({ args: ['--renderer-cmd-prefix=other'] })).toBeUndefined();
  expect(asking({ args: [] }, { origin: 'https://example.com' })).toBeUndefined();
});
