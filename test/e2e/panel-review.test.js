// @module-tag long
// The panel in a review under `storybook dev`: nothing is lost, nothing is misjudged, and every failure can be reached.
import { randomBytes } from 'node:crypto';
import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { lockOutput } from '../../src/project/lock';
import { openProject } from '../../src/project/project';
import { keepScreenshot, launchBrowser } from '../support/browser.js';
import { startDev } from '../support/dev-storybook.js';
import { openPanel, sign } from '../support/panel.js';
import { chipDesign, makeProject } from '../support/project.js';

const [TEAL, NAVY, RED] = ['#0f766e', '#1e3a8a', '#b91c1c'];
const LONG = 'a-very-long-name-for-a-mode-'.repeat(4);

const css = (more = '') => `.chip { width: 120px; height: 48px; border-radius: 12px; background: ${TEAL}; }
.chip svg { display: block; } .chip.wide { width: auto; } [data-theme=dark] .chip { background: ${NAVY}; } ${more}`;

const stories = (last = 'Zed') => `import React from 'react';
import './chip.css';
const Chip = ({ kind }) => <div className={'chip ' + kind}><svg width="48" height="48"><circle cx="24" cy="24" r="8" fill="#fff" /></svg></div>;
export default { title: 'Chip', component: Chip };
export const Modes = { args: { kind: 'modes' }, parameters: { designGate: { modes: { light: {}, dark: { theme: 'dark' } } } } };
export const Plain = { args: { kind: 'plain' } };
export const States = { args: { kind: 'states' }, parameters: { designGate: { states: { '${LONG}': [{ type: 'hover', selector: '.chip' }] } } } };
export const Wide = { args: { kind: 'wide' } };
export const ${last} = { args: { kind: 'zed' } };`;

let browser, project, server;
const open = (story, options) => openPanel(browser, server.url, story, options);
const cli = (...args) => project.cli(...args, ...(args[0] === 'run' ? ['--url', server.url] : []));
const download = (name, bytes) => (project.write(`Downloads/${name}`, bytes), project.path(`Downloads/${name}`));
const sidebarMark = (page, id, status) =>
  page
    .locator(`#${id}`)
    .locator('..')
    .getByRole('button', { name: new RegExp(`status: ${status}`, 'i') });
const previewOf = (page) => page.frameLocator('#storybook-preview-iframe');

beforeAll(async () => {
  browser = await launchBrowser();
  project = makeProject(
    {},
    {
      'package.json': { type: 'module', devDependencies: { storybook: '10' } },
      '.gitignore': 'node_modules\nDownloads\n',
      '.storybook/main.js':
        "export default { framework: '@storybook/react-vite', stories: ['../*.stories.jsx'], core: { disableWhatsNewNotifications: true }, features: { sidebarOnboardingChecklist: false } };",
      '.storybook/preview.js':
        "export default { globalTypes: { theme: { toolbar: { title: 'Theme', items: ['light', 'dark'] } } }, initialGlobals: { theme: 'light' }, decorators: [(story, { globals }) => ((document.documentElement.dataset.theme = globals.theme), story())] };",
      'chip.css': css(),
      'chip.stories.jsx': stories(),
      'design-ref/chip--plain@2x.png': await chipDesign(),
      'design-ref/chip--wide@2x.png': await chipDesign({ width: 560 }),
    },
  ).linkPackages();
  project.commit();
  project.git('config', 'user.name', 'test');
  await project.cli('init');
  server = await startDev(project);
  await cli('run');
  await cli('accept', 'chip--states*', 'chip--zed', '--reason', 'first');
});
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
afterAll(() => Promise.all([server.stop(), browser.close()]));

test('a drop can be undone after leaving the story, and a large one shows progress', async () => {
  const before = project.bytes('design-ref/chip--plain@2x.png');
  const { page, panel, drop, sees } = await open('chip--plain');
  await sees('Matches the design');
  const noise = await sharp(randomBytes(1500 * 1500 * 3), { raw: { width: 1500, height: 1500, channels: 3 } })
    .png()
    .toBuffer();
  await Promise.all([
    panel.getByRole('progressbar', { name: 'Uploading' }).waitFor(),
    drop(download('holiday.png', noise)),
  ]);
  await sees('Saved as the design of Chip: Plain');
  expect(project.list('design-ref/chip--plain*')).toEqual(['design-ref/chip--plain.png']);
  await page.locator('#chip--wide').click();
  await page.locator('#chip--plain').click();
  await panel.getByRole('button', { name: /^Undo the change of design of / }).click();
  await sees('Matches the design');
  expect(project.list('design-ref/chip--plain*').map(project.bytes)).toEqual([before]);

  await drop(download('my design.pdf', '%PDF-1.7'));
  await sees(/^my design.pdf is a PDF/);
});

test('files that are dropped together are matched by their names', async () => {
  const designs = { light: await chipDesign(), dark: await chipDesign({ fill: NAVY }) };
  const { drop, sees } = await open('chip--modes');
  await sees('Nothing to compare with');
  await drop(
    download('Modes light.png', designs.light),
    download('Modes dark.png', designs.dark),
    download('Other.png', designs.dark),
  );
  await sees('Other.png was not used');
  for (const [mode, png] of Object.entries(designs)) {
    expect(project.bytes(`design-ref/chip--modes--${mode}.png`)).toEqual(png);
    expect(project.outcomes()[`chip--modes--${mode}`]).toBe('pass');
  }
});

test('the overlay lines up, and the mode, the toolbar and the address follow each other', async () => {
  const { page, panel, sees } = await open('chip--wide');
  await sees('Matches the design');
  await page.getByRole('switch', { name: 'Lay the design over the story' }).click();
  const [overlay, chip] = ['#design-gate-overlay', '.chip'].map((selector) => previewOf(page).locator(selector));
  const linesUp = (box) =>
    expect
      .poll(async () => [await overlay.boundingBox(), await chip.boundingBox()])
      .toSatisfy(([a, b]) => JSON.stringify(a) === JSON.stringify(b) && box(b));
  await linesUp(({ width }) => width === 560);
  const { y } = await chip.boundingBox();
  project.write('chip.css', css('.wide { margin-top: 40px; }'));
  await linesUp((box) => box.y === y + 40);
  project.write('chip.css', css());

  await page.locator('#chip--modes').click();
  const [light, dark] = ['light', 'dark'].map((name) =>
    panel.getByRole('group', { name: 'Modes and states' }).getByText(name),
  );
  const theme = () => previewOf(page).locator('html').getAttribute('data-theme');
  await expect.poll(() => overlay.getAttribute('srcset')).toContain('chip--modes--light');
  await dark.click();
  await expect.poll(theme).toBe('dark');
  await expect.poll(() => page.url()).toContain('rung=chip--modes--dark');
  await page.getByRole('button', { name: /theme/i }).click();
  await page.getByRole('option', { name: 'light' }).click();
  await expect.poll(() => overlay.getAttribute('srcset')).toContain('chip--modes--light');
  expect(await light.locator('..').getAttribute('aria-checked')).toBe('true');

  const linked = await open('chip--modes&rung=chip--modes--dark');
  await linked.sees('design-ref/chip--modes--dark.png');
});

test('an edit to a style sheet makes a result stale at once, and its capture cannot be signed off', async () => {
  project.write('chip.css', css(`.zed { background: ${RED}; }`));
  await cli('run');
  const opened = await open('chip--zed');
  const { page, press, sees } = opened;
  await sidebarMark(page, 'chip--plain', 'success').waitFor();
  await press('Accept');
  project.write('chip.css', css());
  await sees('This result is stale');
  await sidebarMark(page, 'chip--plain', 'success').waitFor({ state: 'detached' });
  await page.keyboard.type('red now');
  await page.keyboard.press('Enter');
  await sees('is older than an edit');
  expect(project.json('design-ref/baselines/chip--zed.json').reason).toBe('first');
  await page.locator('#chip--plain').click();
  await sees('Changed since it passed');
});

test('a run shows the worst rung, and a long name does not break a narrow panel', async () => {
  project.write('chip.css', css(`.states:hover { background: ${RED}; }`));
  const { page, panel, press, sees } = await open('chip--states');
  await press('Run story');
  await sees('Differs from the baseline');
  await page.setViewportSize({ width: 700, height: 720 });
  await expect.poll(() => panel.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  await keepScreenshot(page, 'dev-narrow');

  await page.setViewportSize({ width: 1280, height: 720 });
  await press('Accept');
  await expect.poll(() => panel.evaluate(({ scrollHeight, clientHeight }) => scrollHeight - clientHeight)).toBe(0);
  await keepScreenshot(page, 'dev-reason');
});

test('sign-offs say who made them, can be withdrawn, and say when they override a design', async () => {
  const paint = async (fill) => (
    project.write('chip.css', css(`.plain { background: ${fill}; }`)),
    cli('run', 'chip--plain')
  );
  await paint(RED);
  const opened = await open('chip--plain');
  const { panel, press, sees } = opened;
  await sees('Differs from the design');
  const fill = (name) =>
    panel.getByRole('button', { name, exact: true }).evaluate((button) => getComputedStyle(button).backgroundColor);
  expect(await fill('Accept instead of design')).toBe(await fill('Intended'));
  await sign(opened, 'Intended', 'red for now');
  await panel
    .getByRole('group', { name: 'Known differences' })
    .getByText(/red for now.*test/s)
    .waitFor();
  await sees('Recorded as intended');
  await paint(NAVY);
  await panel.getByText('Recorded as intended').waitFor({ state: 'detached' });
  await sign(opened, 'Intended', 'navy for now');
  await press('Withdraw');
  await sees('Undo the withdrawal');
  expect(project.list('design-ref/known/**').map((file) => project.json(file).reason)).toEqual(['red for now']);

  await sign(opened, 'Accept instead of design', 'navy for good');
  await sees('The design is overridden');
  await press('Go back to the design');
  await sees('Fix the UI, or sign the difference off');
  expect(project.list('design-ref/baselines/chip--plain*')).toEqual([]);

  project.remove('design-ref/known');
  project.write('chip.css', css('.plain, .wide { border-radius: 2px !important; }'));
  await cli('run', 'chip--plain', 'chip--wide');
  await cli('diverge', '--cause', project.verdict().causes[0].id, '--reason', 'squarer');
  await press('Withdraw in 2 results');
  await sees('Withdrawn.');
  expect([project.list('design-ref/known/**'), project.rung('chip--wide').pass]).toEqual([[], false]);
});

test('Next visits every failing rung, past a renamed story and a sign-off, in a sidebar whose store timed out', async () => {
  project.write(
    'chip.css',
    css(
      `.chip.chip.chip { background: ${RED}; } .chip.chip.chip.states, .chip.chip.chip.wide { background: ${TEAL}; }`,
    ),
  );
  await cli('run');
  project.write('chip.stories.jsx', stories('Renamed'));
  await expect.poll(async () => (await fetch(`${server.url}/index.json`)).text()).toContain('chip--renamed');
  const dropStoreAnswers = (page) =>
    page.routeWebSocket(/storybook-server-channel/, (socket) => {
      socket
        .connectToServer()
        .onMessage((message) => /storybook\/status.*EXISTING_STATE_RESPONSE/.test(message) || socket.send(message));
    });
  const opened = await open('chip--wide', { prepare: dropStoreAnswers });
  const { page, press, sees } = opened;
  await sidebarMark(page, 'chip--plain', 'error').waitFor();
  const goesTo = async (name) => (await press('Next failure'), sees(`design-ref/${name}`));
  for (const name of ['chip--modes--light', 'chip--plain', 'chip--modes--dark']) await goesTo(name);

  await press('Run story');
  await page.getByText('This result is stale').waitFor({ state: 'detached' });
  await page.getByText('Capturing the story').first().waitFor({ state: 'detached' });
  await goesTo('chip--modes--light');
  await sign(opened, 'Intended', 'agreed');
  await sees('Recorded as intended');
  await page.locator('.dg-reason').waitFor({ state: 'detached' });
  await page.keyboard.press('j');
  await sees('design-ref/chip--plain');

  await page.getByRole('switch', { name: 'Only failures' }).click();
  await page.locator('#chip--wide').waitFor({ state: 'detached' });
  await keepScreenshot(page, 'dev-next');
  await cli('run');
  await cli('accept', ...Object.keys(project.outcomes()), '--reason', 'all');
  await sees('No failure is left');
  await page.locator('#chip--wide').waitFor();
  await cli('accept', '--undo');
});

test('a refusal during a run ends with the run', async () => {
  await cli('run', 'chip--plain');
  const [first, second] = [await open('chip--plain'), await open('chip--plain')];
  await second.press('Intended');
  await second.page.keyboard.type('too early');
  // The run waits for the lock, so it cannot end too soon.
  const lock = await lockOutput(openProject({ cwd: project.dir }));
  await first.press('Run all');
  await second.panel.getByRole('button', { name: 'Cancel' }).nth(1).waitFor();
  await second.panel.getByRole('textbox').press('Enter');
  await second.sees('A run is in progress');
  await lock.release();
  await second.panel.getByText('A run is in progress').waitFor({ state: 'detached' });
});

test('a reason outlasts a server that has stopped', async () => {
  await cli('run', 'chip--plain');
  const { page, panel, press, sees } = await open('chip--plain');
  await press('Intended');
  await page.keyboard.type('a long explanation');
  await server.stop();
  await press('Record as intended');
  await sees("Storybook's server has stopped");
  expect(await panel.getByRole('textbox').inputValue()).toBe('a long explanation');
});
