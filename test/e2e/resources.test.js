// @module-tag long
import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { crc32, deflateSync } from 'node:zlib';
import { execaSync } from 'execa';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { CLI, ROOT } from '../support/paths.js';
import { chipDesign, makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

let site;
beforeAll(async () => void (site = await serveFixtures()));
beforeEach(() => void (site.knobs = {}));
afterAll(() => site.close());

const run = (project, ...args) => project.cli('run', '--url', site.url, ...args);
const stored = (project) => project.list('design-ref/**').map((file) => [file, project.bytes(file)]);

/** Runs the CLI as "$@" of a shell script. */
const inShell = (project, script, args, launcher = []) =>
  project.exec('env', [...launcher, 'sh', '-c', script, 'sh', process.execPath, CLI, ...args]);

/** A project with a baseline, and a newer capture that differs from it. */
async function withChangeToAccept() {
  const project = makeProject();
  await run(project, 'gate--atom');
  await project.cli('accept', '--all', '--reason', 'first');
  site.knobs = { mark: '#000' };
  await run(project, 'gate--atom');
  return project;
}

test('a write that is cut short loses nothing', async () => {
  const project = await withChangeToAccept();
  const before = stored(project);
  const limited = await inShell(project, 'ulimit -f 1; exec "$@"', ['accept', '--all', '--reason', 'second']);
  expect(limited.failed).toBe(true);
  expect(stored(project)).toEqual(before);
});

const canMount = !execaSync('unshare', ['-Urm', 'mount', '-t', 'tmpfs', 'none', '/mnt'], { reject: false }).failed;

/** Runs the CLI with one folder of the project on a small disk that is full. */
function onFullDisk(project, folder, args) {
  const disk = `'${makeProject(null).dir}'`;
  const script = `mount -t tmpfs -o size=1m none ${disk} && cp -a ${folder}/. ${disk} && mount --bind ${disk} ${folder}
    cat /dev/zero > ${disk}/filler 2> /dev/null
    "$@"; code=$?
    umount ${folder} && rm -r ${folder} ${disk}/filler && cp -a ${disk} ${folder}
    exit $code`;
  return inShell(project, script, args, ['unshare', '-Urm']);
}

test.skipIf(!canMount)('accept on a full disk says so, and keeps the baselines', async () => {
  const project = await withChangeToAccept();
  const before = stored(project);
  expect(await onFullDisk(project, 'design-ref', ['accept', '--all', '--reason', 'second'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('the disk is full'),
  });
  expect(stored(project)).toEqual(before);
});

test.skipIf(!canMount)('a run on a full disk says so, and leaves no old pass', async () => {
  const project = makeProject({}, { 'design-ref/gate--atom@2x.png': await chipDesign() });
  expect((await run(project, 'gate--atom')).exitCode).toBe(0);
  expect(await onFullDisk(project, '.design-gate', ['run', '--url', site.url, 'gate--atom'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('the disk is full'),
  });
  expect(project.list('.design-gate/{,.}verdict*')).toEqual([]);
});

/** A sound PNG of one bit a pixel, which sharp would take half a minute to make. */
function blackPng(side) {
  const uint = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (type, ...data) => {
    const body = Buffer.concat([Buffer.from(type), ...data]);
    return [uint(body.length - 4), body, uint(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    ...chunk('IHDR', uint(side), uint(side), Buffer.of(1, 0, 0, 0, 0)),
    ...chunk('IDAT', deflateSync(Buffer.alloc((1 + side / 8) * side))),
    ...chunk('IEND'),
  ]);
}

test('an oversized export or story is refused in less memory than its pixels would take', async () => {
  const side = 20_000;
  const project = makeProject({}, { 'design-ref/gate--atom.png': blackPng(side) });
  site.knobs = { style: { width: side, height: side } };
  // The pixels of each are 1.2 GB.
  const cap = 'ulimit -d 1100000; exec "$@"';
  expect((await inShell(project, cap, ['run', '--url', site.url, 'gate--{atom,fragile,tunable}'])).exitCode).toBe(2);
  expect(project.outcomes()).toEqual({
    'gate--atom': 'error too-large',
    'gate--fragile': 'skipped no-reference',
    'gate--tunable': 'error too-large',
  });
});

/** The product as `npm install --omit=optional` leaves it, for one library: without the scope that holds its binaries. */
function installWithout(library, scope) {
  const home = makeProject(null);
  for (const path of ['package.json', 'dist', `node_modules/${library}`])
    cpSync(join(ROOT, path), home.path(path), { recursive: true });
  for (const name of readdirSync(join(ROOT, 'node_modules')).filter((entry) => ![library, scope].includes(entry)))
    symlinkSync(join(ROOT, 'node_modules', name), home.path(`node_modules/${name}`));
  mkdirSync(home.path('node_modules/@img'), { recursive: true });
  if (scope === '@img') symlinkSync(join(ROOT, 'node_modules/@img/colour'), home.path('node_modules/@img/colour'));
  return home.path('dist/cli.js');
}

test.each([
  ['odiff-bin', '@odiff'],
  ['sharp', '@img'],
])('%s without its binary is an error with the install line', async (library, scope) => {
  const project = makeProject({}, { 'design-ref/gate--atom@2x.png': await chipDesign({ fill: '#000' }) });
  const cli = installWithout(library, scope);
  for (const args of [['run', '--url', site.url, 'gate--atom'], ['doctor']])
    expect(await project.exec(process.execPath, [cli, ...args], { env: { NODE_PATH: '' } })).toMatchObject({
      exitCode: 2,
      all: expect.stringContaining('npm install --include=optional'),
    });
  expect(project.verdict().overall).toBe('error');
  expect(project.read('.design-gate/verdict.json')).toContain('differ-unavailable');
});

test('a page is replaced before stories that leak have filled it', async () => {
  const ids = Array.from({ length: Number(process.env.LEAKY_STORIES ?? 80) }, (_, at) => `leaky-${at}`);
  const project = makeProject({
    platform: process.platform,
    rungs: ids.map((id) => ({ id, story: 'leaky--hoarder' })),
  });
  await run(project, 'leaky-0');
  for (const id of ids)
    project.write(`design-ref/baselines/${id}.png`, project.bytes('.design-gate/rungs/leaky-0/candidate.png'));
  expect((await run(project, 'leaky--hoarder', '--workers', '1')).stdout).toContain(`${ids.length} passed`);
  expect(site.requested).not.toContain('/hoarded');
});
