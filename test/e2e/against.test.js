// @module-tag long
// `run --against` a commit, in a workspace whose packages are linked. test/installs has the real package managers.
import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { descendantsOf, stillRunning } from '../support/processes.js';
import { chipDesign, makeProject, projectIn } from '../support/project.js';
import { editSignOffAndMerge, storyFile, tokensCss, workspaceFiles } from '../support/workspace.js';

const REACT = "import React from 'react';\n";

function setUp(files) {
  const machine = makeProject(null, { 'tmp/.keep': '' });
  const project = makeProject(null, {
    ...workspaceFiles(),
    'package.json': { private: true, workspaces: ['packages/*'] },
    'packages/ui/package.json': { name: 'ui', type: 'module' },
    ...files,
  }).linkPackages();
  mkdirSync(project.path('node_modules/@team'));
  symlinkSync('../../packages/tokens', project.path('node_modules/@team/tokens'));
  project.commit();
  const ui = projectIn(project.path('packages/ui'), {
    DESIGN_GATE_CACHE: machine.path('cache'),
    TMPDIR: machine.path('tmp'),
  });
  return { project, ui, machine };
}

test('a token edit fails with its cause, is signed off with no image, fails after a further edit, and is clean after the merge', async () => {
  const { project, ui } = setUp();
  expect((await editSignOffAndMerge(project, ui)).stderr).toContain('Copying the packages');
});

test('an acceptance that the base holds is spent, so a change that was reverted cannot come back unseen', async () => {
  const { project, ui } = setUp({ 'packages/ui/design-ref/baselines/note--short.png': await chipDesign() });
  const paint = (brand) => project.write('packages/tokens/tokens.css', tokensCss(brand));
  paint('#1d4ed8');
  await ui.cli('run', '--against', 'HEAD');
  await ui.cli('accept', '--all', '--reason', 'blue');
  paint('#0f766e');
  project.commit();
  paint('#1d4ed8');
  expect((await ui.cli('run', '--against', 'HEAD')).stdout).toContain('Acceptances that are spent (2)');
  expect(ui.outcomes()['chip--plain']).toBe('fail ratio');
  // The stored baseline is not among them.
  expect(ui.verdict().unused).toHaveLength(2);
});

test('new, removed, renamed and broken stories are told apart, and --changed captures no others on either side', async () => {
  const { project, ui, machine } = setUp({
    'packages/ui/src/old.stories.jsx': storyFile(
      'Old',
      { Gone: '<h1>Going away</h1>', Moved: '<button>Keep me</button>', Throws: 'window.nothing.here' },
      REACT,
    ),
  });
  ui.write(
    'src/old.stories.jsx',
    storyFile('Old', { Fresh: '<input />', Kept: '<button>Keep me</button>', Throws: '<p>Mended</p>' }, REACT),
  );
  const { stdout } = await ui.cli('run', '--against', 'main', '--changed', '--require-reference');
  expect(ui.outcomes()).toEqual({
    'old--fresh': 'fail no-reference',
    'old--kept': 'pass',
    'old--throws': 'fail no-reference',
  });
  expect(stdout).toMatch(
    /Renamed \(1\): old--moved → old--kept\nNew \(1\): old--fresh\nBroken in the base.*: old--throws\n.*\nRemoved \(1\): old--gone\n/,
  );
  // One other story shows that the base's preview is sound.
  expect(machine.list('cache/**/{chip,note}--*.png').filter((file) => file.includes('captures-'))).toHaveLength(1);

  await ui.cli('accept', '--all', '--reason', 'seen');
  expect(ui.verdict().overall).toBe('pass');
  expect(ui.list('design-ref/**').map((file) => ui.json(file))).toMatchObject([
    { id: 'old--fresh', from: null },
    { id: 'old--throws', from: null },
  ]);
  await ui.cli('accept', '--undo');
  expect([ui.outcomes()['old--fresh'], ui.list('design-ref/**')]).toEqual(['fail no-reference', []]);

  project.commit();
  expect(JSON.parse((await ui.cli('status', '--json')).stdout).rungs.every(({ stale }) => stale)).toBe(true);
});

test.for([
  ['does not build', { 'packages/ui/src/chip.css': '@import "./absent.css";' }, /did not build.*absent\.css/s],
  ['has a preview that throws', { 'packages/ui/.storybook/preview.js': 'throw new Error("no theme");' }, /no theme/],
  [
    'has a decorator that throws',
    { 'packages/ui/.storybook/preview.js': 'export default { decorators: [() => { throw new Error("no theme"); }] };' },
    /did not render.*no theme/s,
  ],
  [
    'does not install',
    { 'packages/ui/package.json': { scripts: { preinstall: 'echo no licence && exit 1' } } },
    /did not install.*no licence/s,
  ],
])('a base that %s is an error that shows why, even under --optional', async ([, files, why]) => {
  const { project, ui } = setUp(files);
  for (const file of Object.keys(files)) project.write(file, workspaceFiles()[file] ?? {});
  const { exitCode } = await ui.cli('run', '--against', 'main', '--optional', 'chip--plain');
  expect([exitCode, ui.verdict().errors]).toEqual([2, [{ code: 'base-failed', text: expect.stringMatching(why) }]]);
});

test('a cached build that has lost a file is built again', async () => {
  const { project, ui, machine } = setUp();
  await ui.cli('run', '--against', 'main', 'note--short');
  for (const file of machine.list('cache/build-*/content/assets/chip.stories*.js')) machine.remove(file);
  project.write('packages/tokens/tokens.css', tokensCss('#1d4ed8'));
  expect((await ui.cli('run', '--against', 'main', 'chip--plain')).stderr).toContain('Building the base');
  expect(ui.outcomes()['chip--plain']).toBe('fail ratio');
});

test('what a failed install of the base prints holds no secret', async () => {
  const scripts = { preinstall: 'echo "with $NPM_TOKEN" && cat .env.local && exit 1' };
  const { project, ui } = setUp({ 'packages/ui/package.json': { scripts }, 'packages/ui/.gitignore': '.env.local\n' });
  project.write('packages/ui/package.json', {});
  ui.write('.env.local', 'API_KEY="from-the-file"\n');
  ui.env.NPM_TOKEN = 'from-the-environment';
  const { all } = await ui.cli('run', '--against', 'main', 'chip--plain');
  expect(all).toContain('with [hidden]');
  expect(all + ui.read('.design-gate/verdict.json')).not.toContain('from-the');
});

test('a base that cannot be found gives the command that fetches it', async () => {
  const { project } = setUp();
  project.git('checkout', '-q', '-b', 'work');
  project.write('README.md', 'work');
  project.commit();
  const clone = makeProject(null);
  clone.git('clone', '-q', '--depth', '1', `file://${project.dir}`, '.');
  const ui = projectIn(clone.path('packages/ui'));
  const { exitCode, stderr } = await ui.cli('run', '--against', 'main');
  expect([exitCode, ui.verdict().errors[0].code]).toEqual([2, 'no-base']);
  await clone.exec('sh', ['-c', /`(git fetch .*)`/.exec(stderr)[1]], { reject: true });
  expect((await ui.cli('run', '--against', 'main', '--changed')).stdout).toContain('SKIP');
});

test('a build script makes the tokens of both sides, and a kill in it leaves nothing behind', async () => {
  const { project, ui, machine } = setUp({
    'packages/ui/design-gate.json': { against: 'main', buildScript: 'site' },
    'packages/ui/package.json': { type: 'module', scripts: { site: 'node tokens.js && storybook build' } },
    'packages/ui/brand.txt': '#0f766e',
    'packages/ui/.storybook/preview.js': "import '../generated.css';",
    'packages/ui/tokens.js': `import fs from 'node:fs';
fs.writeFileSync('generated.css', ':root { --brand: ' + fs.readFileSync('brand.txt') + ' }');
if (process.env.HANG_AT && process.cwd().includes('scratch')) fs.writeFileSync(process.env.HANG_AT, ''), setInterval(() => {}, 1000);`,
  });
  ui.write('brand.txt', '#1d4ed8');
  const before = project.list('.git/**').map((file) => [file, project.bytes(file)]);
  const running = ui.start(['run'], { env: { HANG_AT: machine.path('hanging') } });
  await vi.waitUntil(() => machine.has('hanging'), { timeout: 200_000 });
  const family = descendantsOf(running.pid);
  running.kill('SIGKILL');
  await expect.poll(() => stillRunning(family)).toEqual([]);
  expect(machine.list('{tmp/design-gate-*,cache/*/content,cache/design-gate-*}/**')).toEqual([]);
  expect(project.list('.git/**').map((file) => [file, project.bytes(file)])).toEqual(before);
  expect((await ui.cli('run')).stdout).toContain('--brand #0f766e → #1d4ed8');
});
