// @module-tag long
import { rmSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { startDev } from '../support/dev-storybook.js';
import { BUTTON_CSS, buttonSpec, serveSet, SET_LINK } from '../support/figma-set.js';
import { openPanel } from '../support/panel.js';
import { commandOf, descendantsOf, stillRunning } from '../support/processes.js';
import { makeProject } from '../support/project.js';
import { chipSource, OUTSIDE_VITEST, vitestFiles } from '../support/vitest-project.js';

let project;
const start = (...args) => project.exec(process.execPath, ['node_modules/.bin/vitest', ...args]);

/** Each test's state, errors and attachments, as a reporter sees them. */
const REPORTER = `import { writeFileSync } from 'node:fs';
export default class { onTestRunEnd(files) {
  const tests = files.flatMap((file) => [...file.children.allTests()]);
  const seen = (test) => ({ state: test.result().state, errors: test.result().errors?.map(({ message }) => message).join(), annotations: test.annotations() });
  writeFileSync('.design-gate/tests.json', JSON.stringify(Object.fromEntries(tests.map((test) => [test.name, seen(test)]))));
} }`;

async function run(...args) {
  const { exitCode, all } = await start('run', '--reporter=default', '--reporter=./node_modules/seen.mjs', ...args);
  const tests = project.json('.design-gate/tests.json');
  return { exitCode, all, tests, failed: Object.keys(tests).filter((name) => tests[name].state === 'failed') };
}

/** Storybook's button does nothing in a page that opened while its server was busy, so the page is then opened again. */
async function runTestsInStorybook(browser, url, attempts = 5) {
  const opened = await openPanel(browser, url, 'chip--plain');
  const { page } = opened;
  const widget = page.locator('#storybook-testing-module');
  await page.evaluate(() =>
    window.__STORYBOOK_ADDONS_CHANNEL__.on('design-gate/activity', (activity) => (window.ranItself ||= !!activity)),
  );
  await page.getByRole('button', { name: 'Run tests', exact: true }).click();
  const started = widget.getByText(/Starting|Testing|Ran \d/).first();
  try {
    await started.waitFor({ state: 'attached', timeout: 15_000 });
  } catch (error) {
    if (attempts === 1) throw error;
    await page.close();
    return runTestsInStorybook(browser, url, attempts - 1);
  }
  // Storybook starts a Vitest and a browser of its own first, which only the test's own limit bounds.
  await widget.getByText(/Ran \d+ tests/).waitFor({ state: 'attached', timeout: 0 });
  return opened;
}

beforeAll(async () => {
  project = makeProject(null, {
    ...vitestFiles(),
    'design-gate.json': '{\r\n\t"timeout": 20000\r\n}\r\n',
  }).linkPackages();
  project.write('node_modules/seen.mjs', REPORTER);
  project.write('package.json', {
    type: 'module',
    devDependencies: { storybook: '10', '@storybook/addon-vitest': '10' },
  });
  project.env = OUTSIDE_VITEST;
  project.commit();
  await project.cli('init');
  await project.cli('run');
  await project.cli('accept', '--all', '--reason', 'first');
});

test('init turns Vitest on in the config as it was typed, and writes nothing for the test-runner', () => {
  expect(project.read('design-gate.json')).toBe('{\r\n\t"timeout": 20000,\r\n\t"vitest": true\r\n}\r\n');
  expect(project.list('{.storybook/,}test-runner*')).toEqual([]);
});

test("the CLI's baselines pass, and the Storybook that was started for it is stopped", { tags: 'main' }, async () => {
  const running = start('run');
  const family = new Set();
  const watching = setInterval(() => descendantsOf(running.pid).forEach((pid) => family.add(pid)), 1000);
  const { exitCode, all } = await running.finally(() => clearInterval(watching));
  expect(exitCode, all).toBe(0);
  expect(project.outcomes()).toEqual({
    'chip--plain--dark': 'pass',
    'chip--plain--light': 'pass',
    'chip--red': 'pass',
    'row--pair': 'pass',
  });
  await expect.poll(() => stillRunning([...family])).toEqual([]);
});

test('a commit in the config takes the place of the baselines', async ({ onTestFinished }) => {
  const before = ['design-gate.json', 'src/chip.jsx'].map((file) => [file, project.read(file)]);
  onTestFinished(() => before.forEach(([file, text]) => project.write(file, text)));
  project.write('design-gate.json', { vitest: true, against: 'main' });
  // Only a dev server shows the first colour.
  project.write(
    'src/chip.jsx',
    chipSource('#1d4ed8').replace("'#1d4ed8'", "(import.meta.env.DEV ? '#a16207' : '#1d4ed8')"),
  );
  const env = { DESIGN_GATE_CACHE: makeProject(null).dir };
  const { all } = await project.exec(process.execPath, ['node_modules/.bin/vitest', 'run'], { env });
  expect(all).toContain('#0f766e → #1d4ed8');
  expect(project.rung('chip--red')).toMatchObject({ status: 'pass', against: expect.stringMatching(/^main /) });
});

test('a build is captured in place of a Storybook, and is stale after an edit', async ({ onTestFinished }) => {
  const build = ['node_modules/.bin/storybook', 'build', '--quiet', '-o', '.design-gate/built'];
  await project.exec(process.execPath, build, { reject: true });
  project.write('src/chip.jsx', chipSource('#115e59'));
  onTestFinished(() => project.write('src/chip.jsx', chipSource('#0f766e')));
  const env = { DESIGN_GATE_BUILD: '.design-gate/built' };
  const { all } = await project.exec(process.execPath, ['node_modules/.bin/vitest', 'run'], { env });
  expect(all).toContain('older than the edits to src/chip.jsx');
  expect(project.outcomes()['chip--plain--light']).toBe('pass');
  expect((await project.cli('status')).stdout).toMatch(/stale/i);
});

test("a story's test gates every variant of its set", async ({ onTestFinished }) => {
  const figma = await serveSet({ Size: ['Medium', 'Small'], State: ['Default', 'Pressed'] }, buttonSpec());
  onTestFinished(() => [figma.close(), project.remove('src/kit.stories.jsx'), project.remove('design-ref/figma')]);
  const css = `${BUTTON_CSS}.kit[data-size='sm']:active { background: #7f1d1d }`;
  project.write(
    'src/kit.stories.jsx',
    `import React from 'react';
import '@fontsource/inter/400.css';
export default { title: 'Kit', argTypes: { size: { options: ['md', 'sm'] } }, parameters: { designGate: { ref: '${SET_LINK}', variants: 'all' } } };
export const Button = { args: { size: 'md' }, render: ({ size }) => <><style>{${JSON.stringify(css)}}</style><button className="kit" data-size={size}>Save</button></> };`,
  );
  await project.start(['figma', 'sync'], { env: figma.env });
  const { tests, all } = await run('--project=storybook', 'kit');
  expect(tests.Button.errors, all).toMatch(/kit--button--size-small--state-pressed[^]*#111827 → #7f1d1d/);
  expect(project.verdict().coverage[0].text).toBe('Button: 3 of 4 variants match, 1 differs');
});

test('an interrupted run leaves no process, and no pass', async () => {
  const running = start('run');
  await expect.poll(() => descendantsOf(running.pid).map(commandOf).join()).toMatch(/private-server.* dev /);
  const family = descendantsOf(running.pid);
  running.kill('SIGTERM');
  await running;
  await expect.poll(() => stillRunning(family)).toEqual([]);
  expect(project.verdict().overall).toBe('error');
});

test('beside a running Storybook', { timeout: 600_000 }, async ({ onTestFinished }) => {
  const { url, stop } = await startDev(project);
  onTestFinished(stop);

  // A drift fails its own test alone, with the note and the images. What is built from it waits.
  project.write('src/chip.jsx', chipSource('#115e59'));
  project.write('design-gate.json', { vitest: { reporters: ['junit'] } });
  const drifted = await run();
  expect([drifted.exitCode, drifted.failed], drifted.all).toEqual([1, ['Plain']]);
  expect(drifted.tests.Plain.errors).toMatch(/chip--plain--dark[^]*background #0f766e → #115e59[^]*chip--plain--light/);
  expect(drifted.tests.Plain.annotations.map(({ attachment }) => attachment.path)).toEqual(
    Array(6).fill(expect.stringMatching(/\.png$/)),
  );
  expect(drifted.tests.Pair.annotations[0].message).toMatch(/blocked.*chip--plain/);
  expect(project.outcomes()['row--pair']).toBe('skipped blocked');
  expect(project.read('.design-gate/junit.xml')).toContain('chip--plain--dark');

  // Tests that are not stories leave the verdict alone.
  const before = project.verdict().generatedAt;
  expect((await run('sum')).exitCode).toBe(0);
  expect(project.verdict().generatedAt).toBe(before);

  // A failed play is an invalid render, and a story that never ran is a failure.
  project.write('src/chip.jsx', chipSource('#0f766e'));
  project.write(
    'src/bad-play.stories.jsx',
    "import { Chip } from './chip.jsx';\nexport default { title: 'Play', component: Chip };\nexport const Throws = { play() { throw new Error('no menu'); } };",
  );
  project.write(
    'src/bad-file.stories.jsx',
    "import { Chip } from './chip.jsx';\nif (globalThis.__vitest_browser__) throw new Error('no load');\nexport default { title: 'File', component: Chip };\nexport const Lost = {};",
  );
  expect((await run('bad-')).exitCode).toBe(1);
  expect(project.verdict().rungs).toMatchObject([
    { id: 'file--lost', code: 'no-result' },
    { id: 'play--throws', renderValid: false },
  ]);
  for (const file of project.list('src/bad-*')) rmSync(project.path(file));

  const sharded = await run('--project=storybook', '--shard=2/2');
  expect([sharded.exitCode, project.verdict().shard], sharded.all).toEqual([0, { index: 2, total: 2 }]);

  // The engine works ahead only on what is sure to be tested.
  expect((await run('--project=storybook', '-t', 'Red')).exitCode).toBe(0);
  expect(Object.keys(project.outcomes())).toEqual(['chip--red']);

  // Watch mode judges a story again when its file changes, with the Storybook that is there.
  const watching = start('watch', '--project=storybook', 'chip');
  onTestFinished(async () => void (watching.kill(), await watching));
  await expect
    .poll(() => project.verdict(), { timeout: 120_000 })
    .toSatisfy(({ shard, overall }) => !shard && overall === 'pass');
  expect(descendantsOf(watching.pid).map(commandOf).join()).not.toContain('private-server');
  project.write('src/chip.jsx', chipSource('#000000'));
  await expect.poll(() => project.verdict().overall).toBe('fail');
  watching.kill();
  await watching;

  // Storybook's own "Run tests" gates once, through Vitest.
  project.write('src/chip.jsx', chipSource('#7c3aed'));
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const { page, sees } = await runTestsInStorybook(browser, url);
  await sees('#7c3aed');
  await expect.poll(() => project.verdict().errors).toEqual([]);
  expect(await page.evaluate(() => !!window.ranItself)).toBe(false);
});

test('without the key, vitest run does not gate; with a bad config, it says so', async () => {
  const before = project.verdict().generatedAt;
  project.write('design-gate.json', {});
  expect((await run('row')).exitCode).toBe(0);
  expect(project.verdict().generatedAt).toBe(before);
  project.write('design-gate.json', '{ "vitest": true, }');
  expect(await start('run')).toMatchObject({ exitCode: 1, all: expect.stringContaining('is not valid JSON') });
});
