import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { CLI, FIXTURE_BUILD } from '../support/paths.js';
import { makeProject } from '../support/project.js';
import { listen } from '../support/server.js';

async function refusal(project, ...args) {
  const { exitCode, all } = await project.cli(...args);
  expect(exitCode).toBe(2);
  expect(all).not.toMatch(/^\s+at |internal-error/m);
  return all;
}

test.each([
  ['no config', null, /run `design-gate init`/],
  [
    'an unknown key',
    { routes: { baseUrl: 'http://localhost:1', cases: [{ id: 'a', path: '/', readySelecter: 'h1' }] } },
    /routes\.cases\[0\]\.readySelecter.*Did you mean "readySelector"/,
  ],
  ['a trailing comma', '{ "strict": true, }', /not valid JSON.*trailing commas/],
  ['UTF-16', Buffer.from('\ufeff{}', 'utf16le'), /Save it with the UTF-8 encoding/],
  ['a later version', { version: 2 }, /upgrade storybook-addon-design-gate/],
  ['an app that is not on this machine', { routes: { baseUrl: 'https://example.com' } }, /URL on this machine/],
  ['a rung with two sources', { rungs: [{ id: 'a', story: 'a--b', url: '/' }] }, /exactly one of/],
  ['over 1 MiB', `{${' '.repeat(2 ** 20)}}`, /limit of 1 MiB/],
])('a config with %s is refused', async (_, config, message) => {
  expect(await refusal(makeProject(config), 'status')).toMatch(message);
});

test('a byte-order mark and CRLF change nothing, and the config is found from a subfolder', async () => {
  const project = makeProject('\ufeff{\r\n  "strict": true\r\n}\r\n', { 'deep/down/file': '' });
  await project.exec(process.execPath, [CLI, 'run', '--dir', FIXTURE_BUILD, 'unsound--rule'], {
    cwd: project.path('deep/down'),
  });
  expect(project.outcomes()).toEqual({ 'unsound--rule': 'fail too-small' });
});

test('a Storybook that cannot be used is an error, and no old pass looks current', async () => {
  const project = makeProject();
  await project.cli('run', '--dir', FIXTURE_BUILD, 'gate--atom');
  const host = await listen((_, response) => response.end('<!doctype html>'));
  expect(await refusal(project, 'run', '--url', host.url)).toMatch(/answered with an HTML page/);
  host.close();
  expect(await refusal(project, 'run', '--url', host.url)).toMatch(/did not answer.*Start Storybook/);
  expect(project.verdict()).toMatchObject({ overall: 'error', rungs: [{ stale: true }] });
  expect(await refusal(project, 'run', '--dir', '.')).toMatch(/not a Storybook build/);
  expect(await refusal(project, 'run')).toMatch(/no .storybook folder/);
  expect(await project.cli('run', '--url', host.url, '--optional')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/SKIP /),
  });
});

test('a config that has become invalid leaves no old pass looking current', async () => {
  const project = makeProject();
  await project.cli('run', '--dir', FIXTURE_BUILD, 'gate--atom');
  project.write('design-gate.json', { stict: true });
  await refusal(project, 'run', '--dir', FIXTURE_BUILD);
  expect(project.verdict()).toMatchObject({
    overall: 'error',
    errors: [{ code: 'bad-config' }],
    rungs: [{ stale: true }],
  });
});

test('misuse names the nearest thing that would work', async () => {
  const project = makeProject();
  expect(await refusal(project, 'run', '--dir', FIXTURE_BUILD, 'gate--atmo')).toMatch(/Did you mean "gate--atom"/);
  expect(await refusal(project, 'run', '--shard', '3/2')).toMatch(/i from 1 to n/);
  expect(await refusal(project, 'acept')).toMatch(/Did you mean accept/);
});

test('with no browser every rung is an error with the install line', async () => {
  const project = makeProject({ browser: 'no/such/chromium' });
  project.env.DESIGN_GATE_BROWSER = '';
  expect(await refusal(project, 'run', '--dir', FIXTURE_BUILD, 'gate--*')).toMatch(
    /capture-unavailable.*design-gate install-browser/,
  );
  expect(new Set(Object.values(project.outcomes()))).toEqual(new Set(['error capture-unavailable']));
  expect(
    (await project.cli('run', '--dir', FIXTURE_BUILD, 'gate--*', '--optional', '--reporter', 'evidence')).exitCode,
  ).toBe(0);
  expect(project.read('.design-gate/evidence.md')).toContain('| Visual check | SKIP_WARN |');
});

test('output that nobody reads, as in `run --help | head`, is no error', async () => {
  const running = spawn(process.execPath, [CLI, 'run', '--help']);
  running.stdout.destroy();
  expect(await Promise.all([text(running.stderr), once(running, 'exit')])).toEqual(['', [0, null]]);
});
