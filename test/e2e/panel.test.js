import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import sharp from 'sharp';
import sirv from 'sirv';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { nodeOf } from '../../scripts/draw-node.js';
import { axeViolations, keepScreenshot, launchBrowser } from '../support/browser.js';
import { startDev } from '../support/dev-storybook.js';
import { openPanel } from '../support/panel.js';
import { DEMO_BUILD, ROOT } from '../support/paths.js';
import { chipDesign, makeProject } from '../support/project.js';
import { FAILED, result, verdictOf } from '../support/results.js';
import { listen } from '../support/server.js';

let browser;
beforeAll(async () => void (browser = await launchBrowser()));
afterAll(() => browser.close());

describe('under storybook dev', () => {
  const chip = (fill) =>
    `<div className="chip" style={{ width: 120, height: 48, borderRadius: 12, background: '${fill}' }}><svg width="48" height="48"><circle cx="24" cy="24" r="8" fill="#fff" /></svg></div>`;
  const stories = (fill) =>
    `import React from 'react';\nexport default { title: 'Chip', parameters: { layout: 'centered' } };\nexport const Drifted = () => ${chip(fill)};\nexport const Fresh = () => ${chip('#0f766e')};\n`;
  let project, server;

  beforeAll(async () => {
    project = makeProject(
      {},
      {
        'package.json': { type: 'module' },
        '.gitignore': 'node_modules',
        '.storybook/main.js':
          "export default { framework: '@storybook/react-vite', stories: ['../*.stories.jsx'], core: { disableWhatsNewNotifications: true } };",
        'chip.stories.jsx': stories('#115e59'),
        'design-ref/chip--drifted@2x.png': await chipDesign(),
      },
    ).linkPackages();
    project.commit();
    await project.cli('init');
  });
  afterAll(() => server?.stop());

  test('with no --url, the CLI starts a cold Storybook of its own', async () => {
    expect((await project.cli('run', '--output', '.design-gate/own')).stdout).toContain(
      '0 passed, 1 failed, 1 without a reference',
    );
  });

  test('a designer runs, reads the note, accepts, undoes, and drops an export', async () => {
    server = await startDev(project);
    const { url } = server;
    const { page, panel, crashes, press, sees, drop: dropFiles } = await openPanel(browser, url, 'chip--drifted');

    await sees('Not checked yet');
    await press('Run story');
    await sees('Differs from the design');
    await panel.getByRole('button', { name: /div.chip: background #0f766e → #115e59/ }).click();
    expect(await panel.locator('.dg-highlight').count()).toBe(2);
    await panel.locator('.dg-pane').first().hover();
    await panel.locator('.dg-readout', { hasText: /Design\s+#0f766e\s*Built\s+#115e59/ }).waitFor();
    await page
      .locator('#chip--drifted')
      .locator('..')
      .getByRole('button', { name: /status: error/i })
      .waitFor();
    await keepScreenshot(page, 'dev-fail');

    await page.getByRole('switch', { name: 'Lay the design over the story' }).click();
    const preview = page.frameLocator('#storybook-preview-iframe');
    await expect
      .poll(() => preview.locator('#design-gate-overlay').boundingBox())
      .toEqual(await preview.locator('.chip').boundingBox());

    await press('Accept instead of design');
    await page.keyboard.type('darker on purpose');
    await page.keyboard.press('Enter');
    await sees('Matches the baseline');
    expect(project.json('design-ref/baselines/chip--drifted.json').reason).toBe('darker on purpose');
    await press('Undo this sign-off');
    await sees('Differs from the design');

    // A terminal run replaces the image while the reason is being typed.
    await press('Intended');
    project.write('chip.stories.jsx', stories('#000000'));
    await sees('This result is stale');
    await project.cli('run', '--url', url, 'chip--drifted');
    await sees('#000000');
    await panel.getByRole('textbox').fill('seen before the change');
    await press('Record as intended');
    await sees('chip--drifted has been captured again since');

    await page.locator('#chip--fresh').click();
    await sees('Not checked yet');
    expect(await panel.locator('img, [role=alert]').count()).toBe(0);
    await expect.poll(() => preview.locator('#design-gate-overlay').count()).toBe(0);

    const drop = (name, bytes) => (
      project.write(`Downloads/${name}`, bytes),
      dropFiles(project.path(`Downloads/${name}`))
    );
    await drop('Chip.pdf', Buffer.from('%PDF-1.7'));
    await sees('is a PDF');
    await drop('Chip@2x.png', await chipDesign());
    await sees('Matches the design');
    expect(project.list('design-ref/*.png')).toEqual([
      'design-ref/chip--drifted@2x.png',
      'design-ref/chip--fresh@2x.png',
    ]);

    await drop(
      'Chip.figma.json',
      Buffer.from(JSON.stringify(nodeOf({ name: 'Tile', width: 120, height: 48, radius: 13, fill: '#0f766e' }))),
    );
    await sees('1 of 1 layer checked');
    const row = panel.getByRole('row', { name: 'Tile border-radius 13px 12px' });
    expect(await panel.locator('.dg-highlight').count()).toBe(0);
    await row.hover();
    expect(await panel.locator('.dg-highlight').count()).toBe(2);
    expect(await axeViolations(page, '.dg-layers')).toEqual([]);
    await keepScreenshot(page, 'dev-layers');
    // Another design's layers go with their export.
    await drop(
      'Chip@2x.png',
      await sharp(await chipDesign())
        .png({ compressionLevel: 1 })
        .toBuffer(),
    );
    await sees('Matches the design');

    project.write('.design-gate/verdict.json', '{ "version": 1, "rungs": [');
    await sees('The results cannot be read');
    await page.getByRole('button', { name: 'Run Design Gate' }).dispatchEvent('click');
    await sees('Matches the design');
    expect(crashes).toEqual([]);
  });
});

describe('in a static build', () => {
  let project, host;
  beforeAll(async () => {
    project = makeProject();
    cpSync(DEMO_BUILD, project.path('site/ui'), { recursive: true });
    cpSync(join(ROOT, 'design-ref'), project.path('design-ref'), { recursive: true });
    host = await listen(sirv(project.path('site'), { dev: true }));
  });
  afterAll(() => host.close());

  test('the panel is read-only, and shows what was published, under a sub-path', async () => {
    await (await openPanel(browser, `${host.url}/ui`, 'atoms-badge--paid')).sees('This build has no results');
    cpSync(project.path('design-ref/atoms-badge--due@2x.png'), project.path('design-ref/atoms-badge--paid@2x.png'));
    await project.cli('run', '--url', `${host.url}/ui/?path=/story/x`, 'molecules-*', '--reporter', 'html');
    await project.cli('publish', 'site/ui');

    const { page, panel, press, sees } = await openPanel(browser, `${host.url}/ui`, 'molecules-invoice-row--paid');
    await sees('blocks this');
    await press('Badge: Paid');
    await sees('Differs from the design');
    for (const view of ['Diff', 'Slider', 'Onion skin', 'Blink', 'Side by side']) {
      await panel.getByText(view, { exact: true }).click();
      await expect
        .poll(() =>
          panel
            .locator('img')
            .evaluateAll((images) => images.length > 0 && images.every(({ naturalWidth }) => naturalWidth === 128)),
        )
        .toBe(true);
      await keepScreenshot(page, `static-${view}`);
    }
    await page.mouse.move(0, 0);
    await panel.getByText('Point to read colours').waitFor();
    await panel.locator('.dg-pane').first().press('+');
    await panel.locator('.dg-pane').first().press('ArrowLeft');
    expect(
      new Set(await panel.locator('img').evaluateAll((images) => images.map(({ style }) => style.transform))).size,
    ).toBe(1);
    expect(await panel.getByRole('button', { name: /Accept|Run/ }).count()).toBe(0);

    await page.locator('#atoms-badge--due').click();
    await sees(/\d+ passed, 1 failed/);
    await press('Next failure');
    await sees('design-ref/atoms-badge--paid');
    await page.getByRole('switch', { name: 'Only failures' }).click();
    await page.locator('#atoms-badge--due').waitFor({ state: 'detached' });

    const published = project.json('site/ui/design-gate/verdict.json');
    const rungs = published.rungs.filter(({ pass }) => pass);
    project.write('site/ui/design-gate/verdict.json', { ...published, rungs, shard: { index: 1, total: 2 } });
    await page.reload();
    await sees('Shard 1 of 2 only');

    await page.goto(pathToFileURL(project.path('.design-gate/report/index.html')).href);
    await page.getByRole('heading', { name: 'Badge: Paid' }).waitFor();
    await expect.poll(() => page.getByAltText('Built').evaluate(({ naturalWidth }) => naturalWidth)).toBe(128);
    expect(await axeViolations(page, 'body')).toEqual([]);
    // A page from disk may not read its images, so it must not offer to.
    expect(await page.locator('.dg-readout').textContent()).toMatch(/^Drag to pan/);
    await keepScreenshot(page, 'report');
  });

  test('every state of the panel passes axe, light and dark, below and at the side', { tags: 'long' }, async () => {
    const states = Object.keys(project.json('site/ui/index.json').entries).filter((id) => id.startsWith('panel--'));
    expect(states.length).toBeGreaterThanOrEqual(10);
    const page = await browser.newPage();
    for (const [theme, viewport] of [
      ['light', { width: 1000, height: 340 }],
      ['dark', { width: 400, height: 760 }],
    ])
      for (const id of states) {
        await page.setViewportSize(viewport);
        await page.goto(`${host.url}/ui/iframe.html?id=${id}&globals=theme:${theme}`);
        await page.locator('.dg-panel').waitFor();
        expect([id, theme, await axeViolations(page, '.dg-panel')]).toEqual([id, theme, []]);
        await keepScreenshot(page, `${id}-${theme}`);
      }
  });
});

test("the reports of 5,000 rungs can be searched, and users' text stays text", async () => {
  const hostile = '<img src=x onerror="document.title=1"></script> & a | b\x07';
  const rungs = [
    ...Array.from({ length: 5000 }, (_, at) => result(`story--${at}`)),
    result(hostile, { ...FAILED, notes: [{ by: 'person', text: hostile }] }),
  ];
  const project = makeProject({}, { '.design-gate/verdict.json': verdictOf(rungs) });
  project.env.GITHUB_STEP_SUMMARY = project.path('summary.md');
  await project.cli('report', '--reporter', 'html,junit,markdown');
  expect(project.read('summary.md')).toBe(project.read('.design-gate/report.md'));

  const page = await browser.newPage();
  await page.goto(pathToFileURL(project.path('.design-gate/report/index.html')).href);
  expect(await page.locator('h2').textContent()).toBe(hostile);
  expect(await page.locator('img').count()).toBe(0);
  await page.getByRole('searchbox').fill('story--4999');
  await expect.poll(() => page.locator('.dg-row').count()).toBe(1);

  const parsed = await page.evaluate((xml) => {
    const tree = new DOMParser().parseFromString(xml, 'application/xml');
    return [tree.querySelectorAll('testcase').length, tree.querySelector('failure').parentNode.getAttribute('name')];
  }, project.read('.design-gate/junit.xml'));
  expect(parsed).toEqual([5001, hostile.slice(0, -1)]);
});
