// @module-tag long
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { BUTTON_CSS, buttonSpec, serveSet, SET_LINK } from '../support/figma-set.js';
import { FIXTURE_BUILD } from '../support/paths.js';
import { commandOf, descendantsOf, stillRunning } from '../support/processes.js';
import { chipDesign, makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

let site;
beforeAll(async () => void (site = await serveFixtures()));
beforeEach(() => void (site.knobs = {}));
afterAll(() => site.close());

const OWN_HOOKS = `import { appendFileSync } from 'node:fs';
const { jest } = import.meta;
export default {
  setup: () => jest.retryTimes(Number(process.env.RETRIES ?? 0)),
  postVisit: (page, { id }) => appendFileSync('visited.txt', id + '\\n'),
};
`;

async function setUp(config = {}) {
  const project = makeProject(config, {
    'package.json': { type: 'module' },
    '.storybook/main.js':
      "export default {\n  framework: '@storybook/react-vite',\n  stories: ['../*.stories.jsx'],\n};\n",
    '.storybook/test-runner.js': OWN_HOOKS,
    'design-ref/gate--atom@2x.png': await chipDesign(),
  }).linkPackages();
  project.commit();
  expect((await project.cli('init')).stdout).not.toContain('TO DO');
  const testStorybook = (...args) =>
    project.exec(process.execPath, [
      'node_modules/.bin/test-storybook',
      '--index-json',
      '--url',
      site.url,
      '--includeTags',
      'gate',
      ...args,
    ]);
  return { project, testStorybook };
}

test('test-storybook gates every story, beside the hooks that the project had', { tags: 'main' }, async () => {
  const { project, testStorybook } = await setUp({ timeout: 5000 });
  expect((await testStorybook()).exitCode).toBe(0);
  expect(project.outcomes()).toMatchObject({ 'gate--atom': 'pass', 'gate--screen': 'skipped no-reference' });
  expect(project.read('visited.txt')).toContain('gate--atom');

  // Baselines from the hook hold under the CLI, to the byte.
  await project.cli('accept', '--all', '--reason', 'first');
  await project.cli('run', '--url', site.url, 'gate--*', '--output', 'from-cli');
  expect(project.json('from-cli/verdict.json').rungs.map(({ capture }) => capture.hash)).toEqual(
    project.verdict().rungs.map(({ capture }) => capture.hash),
  );

  site.knobs = { mark: '#115e59', throws: true, hangs: true };
  project.write('design-ref/gate--tunable@2x.png', await chipDesign({ width: 200 }));
  const failed = await testStorybook('--testTimeout', '6000', '--maxWorkers', '2');
  expect(failed.exitCode).not.toBe(0);
  expect(project.outcomes()).toEqual({
    'gate--atom': 'fail regions',
    'gate--molecule': 'skipped blocked',
    'gate--screen': 'skipped blocked',
    'gate--fragile': 'fail story-threw',
    'gate--playing': 'fail play-hung',
    'gate--tunable': 'error reference-mismatch',
  });
  expect(failed.all).toMatch(
    /Atom › smoke-test[^]*?diffRatio \/ threshold[^]*?background #0f766e → #115e59[^]*?diff\.png/,
  );

  await project.cli('diverge', 'gate--atom', '--reason', 'darker');
  await project.cli('accept', 'gate--tunable', '--reason', 'narrower');
  site.knobs = { mark: '#115e59' };
  project.env.RETRIES = '1';
  expect((await testStorybook()).exitCode).toBe(0);
  expect(project.outcomes()).toMatchObject({
    'gate--atom': 'pass diverged',
    'gate--screen': 'pass',
    'gate--tunable': 'pass',
  });
});

test('a test that never reaches the gate is a failure, even though Jest passes it', async () => {
  const { project, testStorybook } = await setUp();
  project.write('.storybook/test-runner.js', 'export default {};');
  expect((await testStorybook('--shard=1/1')).exitCode).not.toBe(0);
  expect(new Set(Object.values(project.outcomes()))).toEqual(new Set(['fail no-result']));
  expect(project.verdict().shard).toEqual({ index: 1, total: 1 });
});

test('SIGKILL of Jest ends the engine and its browser, and leaves no pass', async () => {
  const { project, testStorybook } = await setUp({ timeout: 120_000 });
  site.knobs = { hangs: true };
  const running = testStorybook('--testTimeout', '120000');
  await expect.poll(() => project.has('.design-gate/rungs/gate--atom/capture.json')).toBe(true);
  const children = descendantsOf(running.pid);
  const jest = children.find((pid) => /^\S*node .*jest\.js/.test(commandOf(pid)));
  process.kill(Number(jest), 'SIGKILL');
  await expect.poll(() => stillRunning(children)).toEqual([]);
  await running;
  expect(project.verdict()).toMatchObject({ overall: 'error', errors: [{ code: 'unfinished' }] });
});

test('test-storybook takes the base from the config', async () => {
  const { project, testStorybook } = await setUp({ against: FIXTURE_BUILD });
  project.env.DESIGN_GATE_CACHE = makeProject(null).dir;
  site.knobs = { style: { background: '#1d4ed8' } };
  expect((await testStorybook()).all).toContain('background #0f766e → #1d4ed8');
  expect(project.outcomes()).toMatchObject({ 'gate--screen': 'pass', 'gate--tunable': 'fail ratio' });
});

test("a story's test gates every variant of its set", async ({ onTestFinished }) => {
  const figma = await serveSet({ Size: ['Medium', 'Small'], State: ['Default', 'Pressed'] }, buttonSpec());
  onTestFinished(figma.close);
  const { project, testStorybook } = await setUp();
  const css = `${BUTTON_CSS}.kit[data-size='sm']:active { background: #7f1d1d }`;
  site.knobs = { css, parameters: { designGate: { ref: SET_LINK, variants: 'all' } } };
  await project.start(['figma', 'sync', '--url', site.url, 'kit--button'], { env: figma.env });
  const { all } = await testStorybook('--includeTags', 'test', '--maxWorkers', '1', 'kit');
  expect(all).toMatch(/Button › smoke-test[^]*kit--button--size-small--state-pressed[^]*#111827 → #7f1d1d/);
  expect(project.verdict().coverage[0].text).toBe('Button: 3 of 4 variants match, 1 differs');
});
