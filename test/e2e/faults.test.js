// @module-tag long
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, symlinkSync, watch } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import getPort from 'get-port';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { ROOT } from '../support/paths.js';
import { descendantsOf, stillRunning } from '../support/processes.js';
import { chipDesign, makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

let site;
beforeAll(async () => void (site = await serveFixtures()));
beforeEach(() => void (site.knobs = {}));
afterAll(() => site.close());

const run = (project, ...args) => project.cli('run', '--url', site.url, ...args);

/** Starts a run whose second story hangs, and resolves once its first is done. */
async function startStuckRun(project, ...args) {
  site.knobs = { hangs: true };
  const running = run(project, 'gate--{atom,playing,tunable}', '--workers', '1', ...args);
  await expect.poll(() => project.has('.design-gate/rungs/gate--atom/capture.json')).toBe(true);
  return { running, children: descendantsOf(running.pid) };
}

test.each(['SIGINT', 'SIGKILL'])('%s leaves no pass and no process, and the next run works', async (signal) => {
  const project = makeProject({ timeout: 120_000 });
  const { running, children } = await startStuckRun(project);
  expect(children.length).toBeGreaterThan(0);
  running.kill(signal);
  await running;
  await expect.poll(() => stillRunning(children)).toEqual([]);
  expect(project.verdict()).toMatchObject({ overall: 'error', errors: [{ code: 'unfinished' }] });
  expect((await run(project, 'gate--atom')).exitCode).toBe(0);
});

test('a second run is refused while the first holds the output, and a killed browser is started again', async () => {
  const project = makeProject({ timeout: 120_000 });
  const { running, children } = await startStuckRun(project);
  expect(await run(project, 'gate--atom')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('another design-gate is writing'),
  });
  site.knobs = {};
  for (const pid of children) execaSync('kill', ['-9', pid], { reject: false });
  await running;
  expect(project.outcomes()).toEqual({
    'gate--atom': 'skipped no-reference',
    'gate--playing': 'skipped no-reference',
    'gate--tunable': 'skipped no-reference',
  });
});

test('a remote browser gives the pixels of a local one, and its loss is an error', async () => {
  const port = await getPort({ host: '127.0.0.1' });
  const server = makeProject().cli('serve-browser', '--port', String(port));
  await once(server.stdout, 'data');
  const connect = ['--connect', `ws://127.0.0.1:${port}/`];
  const [project, interrupted] = [makeProject(), makeProject({ timeout: 120_000 })];
  // The server starts its own browser, whichever program a client names.
  project.env = { DESIGN_GATE_REMOTE_BROWSER: project.path('no-such-program') };

  await run(project, 'hard--gif-as-background', 'hard--late-font');
  await project.cli('accept', '--all', '--reason', 'local');
  await run(project, 'hard--gif-as-background', 'hard--late-font', ...connect);
  expect(Object.values(project.outcomes())).toEqual(['pass', 'pass']);

  const { running } = await startStuckRun(interrupted, ...connect);
  server.kill();
  expect((await running).exitCode).toBe(2);
  expect(interrupted.outcomes()['gate--tunable']).toMatch(/^error (capture-unavailable|browser-lost)$/);
});

test('accept that is killed half-way leaves every baseline whole', async () => {
  const project = makeProject({
    rungs: Array.from({ length: 12 }, (_, at) => ({ id: `copy-${at}`, story: 'gate--atom' })),
  });
  await run(project, 'copy-*');
  await project.cli('accept', '--all', '--reason', 'first');
  const before = project.bytes('design-ref/baselines/copy-0.png');
  site.knobs = { mark: '#000' };
  await run(project, 'copy-*');

  const watcher = watch(project.path('design-ref/baselines'));
  const accepting = project.cli('accept', '--all', '--reason', 'second');
  await once(watcher, 'change');
  accepting.kill('SIGKILL');
  watcher.close();
  await accepting;
  const after = project.bytes('.design-gate/rungs/copy-0/candidate.png');
  expect(
    project
      .list('design-ref/baselines/*.png')
      .filter((file) => [before, after].some((whole) => whole.equals(project.bytes(file)))),
  ).toHaveLength(12);
  expect((await project.cli('accept', '--all', '--reason', 'again')).stdout).toContain('12 passed');
});

test('no ref, id or link leads out of bounds', async () => {
  const outside = makeProject(null, { 'secret@2x.png': await chipDesign() });
  const declare = (id, ref) => ({ id, ref, story: 'gate--atom' });
  const project = makeProject({
    rungs: [
      declare('by-path', outside.path('secret@2x.png')),
      declare('by-link', 'design-ref/link@2x.png'),
      declare('../../../escape'),
      declare('linked-output'),
    ],
  });
  mkdirSync(project.path('design-ref'));
  mkdirSync(project.path('.design-gate/rungs'), { recursive: true });
  symlinkSync(outside.path('secret@2x.png'), project.path('design-ref/link@2x.png'));
  symlinkSync(outside.dir, project.path('.design-gate/rungs/linked-output'));
  await run(project, 'gate--atom');
  expect(project.outcomes()).toEqual({
    'by-path': 'error out-of-bounds',
    'by-link': 'error out-of-bounds',
    '../../../escape': 'skipped no-reference',
    'linked-output': 'error out-of-bounds',
  });
  await project.cli('accept', '--all', '--reason', 'first');
  expect(project.list('design-ref/baselines/*.png')).toHaveLength(1);
  expect(readdirSync(outside.dir)).toEqual(['secret@2x.png']);
});

test('references stored in format version 1 still open', async () => {
  const project = makeProject(null);
  cpSync(join(ROOT, 'test/fixtures/stored-v1'), project.dir, { recursive: true });
  cpSync(project.path('verdict.json'), project.path('.design-gate/verdict.json'));
  expect((await project.cli('status')).stdout).toContain('3 passed');
  project.write('design-gate.json', { ...project.json('design-gate.json'), platform: process.platform });
  await run(project, 'gate--atom');
  expect(project.outcomes()).toEqual({ accepted: 'pass', diverged: 'fail regions', synced: 'pass' });
  const earlier = await serveFixtures();
  await project.cli('refresh', 'gate--atom', '--url', site.url, '--against', earlier.url).finally(earlier.close);
  expect(project.outcomes()).toEqual({ accepted: 'pass', diverged: 'pass diverged', synced: 'pass' });
  site.knobs = { mark: '#000000' };
  await run(project, 'accepted');
  expect(project.rung('accepted').notes).toMatchObject([{ text: 'div.chip: background #0f766e → #000000' }]);
});
