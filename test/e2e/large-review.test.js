// @module-tag long
// A review of the demo's form, with a known and a new difference, of its set of buttons, and of a design that has moved.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import sharp from 'sharp';
import sirv from 'sirv';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { axeViolations, keepScreenshot, launchBrowser } from '../support/browser.js';
import { openPanel } from '../support/panel.js';
import { DEMO_BUILD, ROOT } from '../support/paths.js';
import { makeProject } from '../support/project.js';
import { listen } from '../support/server.js';

const FORM = 'screens-settings--form';
const KNOWN = `.settings-link[data-name=Help] { color: #b91c1c } .badge { border-radius: 2px !important }`;
const NEW = `.settings-value[data-name=Reference] { padding-left: 24px } .settings-value[data-name=Street] { background: #fde68a }
  .button[data-size=sm][data-variant=secondary]:disabled { background: #fca5a5 }`;

let browser, project, host;
beforeAll(async () => {
  project = makeProject();
  cpSync(DEMO_BUILD, project.path('built'), { recursive: true });
  cpSync(join(ROOT, 'design-ref'), project.path('design-ref'), { recursive: true });
  const frame = project.read('built/iframe.html');
  const run = (css, ...args) => {
    project.write('built/iframe.html', frame.replace('</body>', `<style>${css}</style></body>`));
    return project.cli('run', '--dir', 'built', FORM, 'atoms-badge--*', ...args);
  };
  const [tile] = project.list('design-ref/atoms-icon-tile--*.png');
  project.write(
    tile.replace('design-ref', 'exports'),
    await sharp(project.bytes(tile)).modulate({ hue: 120 }).toBuffer(),
  );
  await project.cli('import', 'exports', '--dir', 'built');
  await run(KNOWN);
  await project.cli('diverge', FORM, '--reason', 'help stands out');
  await project.cli('diverge', 'atoms-badge--*', '--todo', '--reason', 'square for now');
  await run(KNOWN + NEW, 'atoms-button--*', 'atoms-icon-tile--*', '--reporter', 'html');
  await project.cli('publish', 'built');
  [browser, host] = [await launchBrowser(), await listen(sirv(project.path('built'), { dev: true }))];
});
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
afterAll(() => Promise.all([browser.close(), host.close()]));

async function openReport(hash, options) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
  await page.goto(pathToFileURL(project.path('.design-gate/report/index.html')).href + hash);
  return page;
}

/** Which of these colours a part of the page shows. */
async function coloursIn(part, tests) {
  const data = await sharp(await part.screenshot())
    .removeAlpha()
    .raw()
    .toBuffer();
  const pixels = Array.from({ length: data.length / 3 }, (_, at) => data.subarray(at * 3, at * 3 + 3));
  return Object.keys(tests).filter((name) => pixels.filter(tests[name]).length > 20);
}

async function isInPane(page, mark) {
  const [box, pane] = await Promise.all([mark, '.dg-pane'].map((part) => page.locator(part).last().boundingBox()));
  return box.x >= pane.x && box.y >= pane.y && box.y + box.height <= pane.y + pane.height;
}

test('a close-up shows a change that is far from the corner', async () => {
  const page = await openReport('#review=on');
  const windows = page.locator('.dg-tick-row', { hasText: 'Settings: Form' }).locator('.dg-window');
  await windows.last().scrollIntoViewIfNeeded();
  const shown = async () =>
    (
      await Promise.all(
        (await windows.all()).map((one) => coloursIn(one, { amber: ([r, , b]) => r - b > 90, ink: ([r]) => r < 140 })),
      )
    ).flat();
  await expect.poll(shown).toEqual(expect.arrayContaining(['amber', 'ink']));
  await keepScreenshot(page, 'large-review');
});

test('the viewer opens on what is new, draws the known otherwise, and follows the table', async () => {
  const page = await openReport(`#rung=${FORM}`);
  await page.getByText('Region 1 of 3', { exact: true }).waitFor();
  await page.getByRole('button', { name: 'Previous region' }).click();
  await page.getByText('Region 3 of 3, known').waitFor();
  const row = page.getByRole('row', { name: /padding-left/ });
  await row.hover();
  await expect.poll(() => isInPane(page, '.dg-highlight')).toBe(true);
  await keepScreenshot(page, 'large-row');
  await page.mouse.move(0, 0);
  await page.getByRole('row', { name: /background/ }).focus();
  await expect.poll(() => isInPane(page, '.dg-highlight')).toBe(true);

  await page.getByRole('button', { name: 'Next region' }).click();
  await page.getByRole('button', { name: 'Diff', exact: true }).click();
  await page.getByRole('button', { name: 'Fit' }).click();
  const tests = { red: ([r, g, b]) => r - g > 90 && r - b > 90 && g - b < 60, blue: ([r, , b]) => b - r > 70 };
  await expect.poll(() => coloursIn(page.locator('.dg-pane'), tests)).toEqual(['red', 'blue']);
  await keepScreenshot(page, 'large-diff');
});

test('a design that has moved can be seen as it was', async () => {
  const { id } = project.verdict().rungs.find(({ images }) => images.earlier);
  const page = await openReport(`#rung=${id}`);
  await page.getByText(/The design changed on .* Follow the design/).waitFor();
  await page.getByRole('button', { name: 'Design as it was' }).click();
  expect(await page.getByAltText('Design as it was').getAttribute('src')).toContain('earlier.png');
  await keepScreenshot(page, 'large-moved');
});

test('parity has its own way in, with the drift, what to update in Figma and the matrix', async () => {
  const page = await openReport('');
  await page.getByRole('button', { name: 'Parity', exact: true }).click();
  await page.getByText(/would clear 2 results/).click();
  expect(await page.locator('details[open] li').allTextContents()).toEqual(['Badge: Due', 'Badge: Paid']);
  await page
    .getByRole('group', { name: 'To update in Figma' })
    .getByText(/Set the text colour of layer "Help" to/)
    .waitFor();
  expect(await page.locator('.dg-matrix th').allTextContents()).toEqual([
    ...['Default', 'Hover', 'Focus', 'Pressed', 'Disabled'],
    ...['Primary, Medium', 'Primary, Small', 'Secondary, Medium', 'Secondary, Small'],
  ]);
  expect(await axeViolations(page, 'body')).toEqual([]);
  await keepScreenshot(page, 'large-parity');
  await page.getByRole('button', { name: /: differs$/ }).click();
  expect(await page.locator('h2').textContent()).toBe('Button: Secondary, Small, Disabled');
  for (const [words, found] of [
    ['stands out', 1],
    ['square badge', 2],
  ]) {
    await page.getByRole('searchbox').fill(words);
    expect(await page.locator('.dg-row').count()).toBe(found);
  }
});

test('a cell sets the live story, its link opens the panel, and the sidebar leaves the review', async () => {
  const { page, panel, sees } = await openPanel(browser, host.url, 'atoms-button--primary');
  const button = page.frameLocator('#storybook-preview-iframe').locator('.button');
  const live = () => button.evaluate(({ dataset, disabled }) => [dataset.size, dataset.variant, disabled].join());
  await panel.getByRole('button', { name: 'Variant=Secondary, Size=Small, State=Disabled: differs' }).click();
  await expect.poll(live).toBe('sm,secondary,true');
  await keepScreenshot(page, 'large-panel');
  await panel.getByText('Onion skin').click();
  await expect.poll(() => page.url()).toContain('gateView');
  const shared = await browser.newPage();
  await shared.goto(page.url());
  await shared.locator('.dg-panel').getByText('Differs from the design').first().waitFor();
  await shared.getByText('Built at 50% over design').waitFor();

  await panel.getByRole('button', { name: 'Variant=Primary, Size=Medium, State=Default: matches' }).click();
  await expect.poll(live).toBe(',,false');
  await panel.getByText('Review the run').click();
  await sees('Sign off 0 results');
  await page.locator('#atoms-button--secondary').click();
  await sees('Matches the design');
});
