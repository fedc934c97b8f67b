// @module-tag long
// What a review says of one edit that reaches designs and baselines, and of drops that can change nothing.
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { keepScreenshot, launchBrowser } from '../support/browser.js';
import { startDev } from '../support/dev-storybook.js';
import { openPanel } from '../support/panel.js';
import { chipDesign, makeProject } from '../support/project.js';

const UNBROKEN = 'AnUnbrokenName'.repeat(8);

const css = (fill, gap) => `:root { --fill: ${fill}; --card-gap: 8px; }
.chip { width: 120px; height: 48px; border-radius: 12px; background: var(--fill); } .chip svg { display: block; }
.row { display: inline-flex; gap: ${gap}px; } .row i { width: 40px; height: 40px; background: #334155; }`;

const STORIES = `import React from 'react';
import './chip.css';
const Chip = () => <div className="chip"><svg width="48" height="48"><circle cx="24" cy="24" r="8" fill="#fff" /></svg></div>;
export default { title: 'Kit/Chip', component: Chip };
export const Designed = {};
export const Four = { name: 'Four w/ slash' };
export const Long = { name: '${UNBROKEN}' };
export const Linked = { parameters: { designGate: { ref: 'https://www.figma.com/design/AbCdEfGhIjKlMnOpQrStUv/Kit?node-id=1-2' } } };
export const Row = { render: () => <div className="row"><i /><i /></div> };`;

let browser, project, server;
beforeAll(async () => {
  project = makeProject(
    {},
    {
      'package.json': { type: 'module' },
      '.storybook/main.js':
        "export default { framework: '@storybook/react-vite', stories: ['../*.stories.jsx'], addons: ['storybook-addon-design-gate'], core: { disableWhatsNewNotifications: true } };",
      'chip.css': css('#0f766e', 8),
      'chip.stories.jsx': STORIES,
      'design-ref/kit-chip--designed@2x.png': await chipDesign(),
    },
  ).linkPackages();
  [browser, server] = await Promise.all([launchBrowser(), startDev(project)]);
  await project.cli('run', '--url', server.url);
  await project.cli('accept', 'kit-chip--four', 'kit-chip--long', 'kit-chip--row', '--reason', 'first');
  project.write('chip.css', css('#b91c1c', 14));
  await project.cli('run', '--url', server.url, '--reporter', 'html');
});
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
afterAll(() => Promise.all([server.stop(), browser.close()]));

async function openReport(viewport) {
  const page = await browser.newPage({ viewport });
  await page.goto(pathToFileURL(project.path('.design-gate/report/index.html')).href);
  return page;
}
const ticks = (page, name) => page.locator('.dg-tick-row').getByRole('checkbox', { name });

test('one edit is one cause, a slash makes no component, and a gap is told of no other token', async () => {
  const page = await openReport({ width: 1280, height: 900 });
  await ticks(page, /--fill/)
    .first()
    .check();
  expect(await ticks(page, /--fill/).count()).toBe(1);
  await page.getByText('Sign off 3 results').waitFor();
  await page.getByRole('list', { name: 'To be signed off' }).getByText('Chip: Four w/ slash').waitFor();
  await keepScreenshot(page, 'words-review');
  await page.getByRole('button', { name: 'Show Chip: Row' }).first().click();
  const details = await page.getByRole('group', { name: 'Details' }).textContent();
  expect(details).toMatch(/gap.*8px.*14px/);
  expect(details).not.toContain('--card-gap');
});

test('a long unbroken name leaves the review as wide as a phone', async () => {
  const page = await openReport({ width: 390, height: 800 });
  await ticks(page, /--fill/).check();
  await page.getByRole('list', { name: 'To be signed off' }).getByText(UNBROKEN).waitFor();
  const beyond = (all) => Math.max(...all.map(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth));
  expect(await page.locator('html, .dg-review, .dg-ids').evaluateAll(beyond)).toBe(0);
  await keepScreenshot(page, 'words-phone');
});

test('a drop that can change nothing says what is needed, to a designer', async () => {
  const { panel, drop, sees } = await openPanel(browser, server.url, 'kit-chip--linked');
  project.write('Downloads/Chip.png', await chipDesign());
  await drop(project.path('Downloads/Chip.png'));
  await sees('Change it there, and the next sync brings it');

  const fill = { $type: 'color', $value: '#0f766e', $extensions: { 'com.figma.variableId': 'VariableID:1:2' } };
  project.write('Downloads/Light.json', { fill, $extensions: { 'com.figma.modeName': 'Light' } });
  await drop(project.path('Downloads/Light.json'));
  await sees(/import that mode's file too[^]*change nothing yet, as no design here has layers/);
  expect(await panel.locator('.dg-banner', { hasText: 'Imported' }).getAttribute('style')).toContain('warning');
});

test('the terminal says of nothing that it has signed off that it is left', async () => {
  await project.cli('run', '--url', server.url);
  const { id } = project.verdict().causes.find(({ text }) => text.includes('--fill'));
  const signed = await project.cli('accept', '--cause', id, '--intended', id, '--reason', 'red');
  expect(signed.stdout).toMatch(/Accepted 2 rungs.*\nRecorded the differences of/);
  expect(signed.stdout).not.toContain('Left');
});
