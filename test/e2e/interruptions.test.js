// @module-tag long
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { runGate } from '../../src/engine/run-gate';
import { openProject } from '../../src/project/project';
import { CLI, ROOT } from '../support/paths.js';
import { commandOf, descendantsOf, stillRunning } from '../support/processes.js';
import { chipDesign, makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

let site;
beforeAll(async () => void (site = await serveFixtures()));
beforeEach(() => void Object.assign(site, { knobs: {}, intercept: undefined }));
afterAll(() => site.close());
const run = (project, ...args) => project.cli('run', '--url', site.url, ...args);

const status = async (project) => JSON.parse((await project.cli('status', '--json')).stdout);
const TWO_CHIPS = { rungs: ['first', 'second'].map((id) => ({ id, story: 'gate--atom' })) };

/** Two rungs with baselines and passing reports, whose story has changed since. */
async function changedProject(config) {
  const project = makeProject({ ...TWO_CHIPS, ...config });
  await run(project, 'gate--atom');
  await project.cli('accept', '--all', '--reason', 'first');
  await project.cli('report', '--reporter', 'junit,markdown,html');
  site.knobs = { mark: '#000' };
  return project;
}

/** Runs a command in a copy of the project for each of its writes, killed at that write. */
async function* killedAtEachWrite(original, ...args) {
  for (let write = 1; ; write++) {
    const project = makeProject(null);
    cpSync(original.dir, project.dir, { recursive: true });
    const { signal } = await project.exec(
      process.execPath,
      ['--import', join(ROOT, 'test/support/kill-at-write.js'), CLI, ...args],
      { env: { KILL_AT: String(write) } },
    );
    if (!signal) return expect(write).toBeGreaterThan(8);
    // It would expire by itself after 10 s.
    rmSync(project.path('.design-gate/.lock'), { recursive: true, force: true });
    yield project;
  }
}

const stored = (project) =>
  Object.fromEntries(project.list('design-ref/**').map((file) => [file, project.bytes(file)]));

test('a run that is killed at any write leaves no false pass, and keeps what it finished', async () => {
  const original = await changedProject();
  let keptFailures = 0;
  for await (const project of killedAtEachWrite(original, 'run', '--url', site.url, 'gate--atom')) {
    expect(stored(project)).toEqual(stored(original));
    // Killed before it began: nothing has been measured, so nothing is disproved.
    if (project.read('.design-gate/verdict.json') === original.read('.design-gate/verdict.json')) continue;
    expect(project.list('.design-gate/{junit.xml,report.md,report/index.html}')).toEqual([]);
    const { overall, rungs } = await status(project);
    expect([overall === 'pass', rungs.length]).toEqual([false, 2]);
    const disproved = rungs.filter(({ id }) => project.has(`.design-gate/rungs/${id}/diff.png`));
    expect(disproved.filter(({ pass, stale }) => pass && !stale)).toEqual([]);
    if (overall === 'error' && rungs[0].pass === false && !keptFailures++)
      expect((await run(project, 'gate--tunable')).exitCode).toBe(1);
  }
  expect(keptFailures).toBeGreaterThan(0);
});

test('the first undo after a killed accept takes back nothing else', async () => {
  const original = await changedProject();
  await run(original, 'gate--atom');
  let rolledBack = 0;
  for await (const project of killedAtEachWrite(original, 'accept', 'first', '--reason', 'second')) {
    if (!project.has('.design-gate/undo/attempt')) continue;
    rolledBack++;
    expect((await project.cli('accept', '--undo')).stdout).toContain('did not finish');
    expect(stored(project)).toEqual(stored(original));
  }
  expect(rolledBack).toBeGreaterThan(3);
});

test('an accept that is killed at any write can be repeated, and then undone', async () => {
  const original = await changedProject();
  await run(original, 'gate--atom');
  const accept = ['accept', 'first', '--reason', 'second'];
  for await (const project of killedAtEachWrite(original, ...accept)) {
    // Any command that writes first takes back what was left half done.
    await project.cli('note', 'second', 'seen');
    const isNew = !project
      .bytes('design-ref/baselines/first.png')
      .equals(original.bytes('design-ref/baselines/first.png'));
    expect(project.json('design-ref/baselines/first.json').reason).toBe(isNew ? 'second' : 'first');
    expect(project.rung('first').pass && !isNew).toBe(false);
    await project.cli(...accept);
    await project.cli('accept', '--undo');
    expect(stored(project)).toEqual(stored(original));
  }
});

/** Starts a run that fails `first` and then hangs in another story. */
async function startStuck(project) {
  site.knobs.hangs = true;
  const running = run(project, 'first', 'gate--playing', '--workers', '1');
  await expect
    .poll(
      () =>
        project.has('.design-gate/rungs/first/diff.png') &&
        project.read('.design-gate/progress.jsonl').includes('"result"'),
    )
    .toBe(true);
  return { running };
}

test('a signal leaves the finished results in the verdict, and no report', async () => {
  const project = await changedProject({ timeout: 120_000 });
  const { running } = await startStuck(project);
  running.kill('SIGTERM');
  await running;
  expect([project.verdict().overall, project.rung('first').pass]).toEqual(['error', false]);
  expect(project.has('.design-gate/junit.xml')).toBe(false);
});

test('a cancelled run keeps the failures that it had not redone', async () => {
  const project = await changedProject();
  await run(project, 'gate--atom');
  const abort = new AbortController();
  site.intercept = (pathname) => void (pathname === '/knobs.js' && abort.abort());
  await runGate(openProject({ cwd: project.dir }), { url: site.url, patterns: ['gate--atom'], signal: abort.signal });
  expect(await status(project)).toMatchObject({ overall: 'error', rungs: [{ pass: false }, { pass: false }] });
});

test('an output folder that is removed during a run is an error, with no stack', async () => {
  const project = await changedProject({ timeout: 5000 });
  const { running } = await startStuck(project);
  rmSync(project.path('.design-gate'), { recursive: true });
  const { exitCode, all } = await running;
  expect([exitCode, all]).toEqual([2, expect.stringContaining('the output folder was removed')]);
  expect(all).not.toMatch(/^\s+at /m);
});

test('a browser that stops answering is ended, and the run ends too', async () => {
  const project = makeProject({ timeout: 120_000 });
  site.knobs.files = { b: { onePlay: `fetch('/playing'); return new Promise(() => {})` } };
  const running = run(project, 'scripted-b--*');
  await expect.poll(() => site.requested.has('/playing')).toBe(true);
  const browser = descendantsOf(running.pid).filter((pid) => !/--type=|^\S*\/sh /.test(commandOf(pid)));
  for (const pid of browser) process.kill(Number(pid), 'SIGSTOP');
  await running;
  expect(Object.values(project.outcomes())).toEqual(['error browser-lost', 'skipped no-reference']);
  await expect.poll(() => stillRunning(browser)).toEqual([]);
});

test('half of a baseline hides no export, and is never skipped', async () => {
  const project = await changedProject();
  site.knobs = {};
  rmSync(project.path('design-ref/baselines/first.json'));
  project.write('design-ref/first@2x.png', await chipDesign({ fill: '#000' }));
  rmSync(project.path('design-ref/baselines/second.png'));
  await run(project, 'gate--atom');
  expect(project.outcomes()).toEqual({ first: 'fail ratio', second: 'error reference-missing' });
});

test('a verdict of a later release asks for an upgrade', async () => {
  const project = makeProject({}, { '.design-gate/verdict.json': { version: 2 } });
  expect((await project.cli('status')).stderr).toContain('upgrade storybook-addon-design-gate');
});
