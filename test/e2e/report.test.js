// The HTML report in a review.
import { cpSync, rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { axeViolations, keepScreenshot, launchBrowser } from '../support/browser.js';
import { makeProject } from '../support/project.js';
import { FAILED, result, verdictOf } from '../support/results.js';
import { serveFixtures } from '../support/server.js';

const REGIONS = [
  { x: 900, y: 600, width: 1, height: 1 },
  { x: 40, y: 40, width: 2, height: 1 },
];
const LONG_IDS = ['a', 'b', 'c'].map((start) => `${start}-${'very-long-name-'.repeat(14)}`);
const images = { reference: 'rungs/a.png', candidate: 'rungs/b.png', diff: 'rungs/b.png' };
const failed = (id, more) => result(id, { ...FAILED, images, regions: REGIONS, ...more });

let browser, project;
beforeAll(async () => {
  browser = await launchBrowser();
  const png = (background) =>
    sharp({ create: { width: 1280, height: 720, channels: 3, background } })
      .png()
      .toBuffer();
  const rungs = [
    failed('a--first', {
      title: 'Forms/Café menu/Open',
      diffRatio: 2e-7,
      notes: [{ by: 'critic', text: 'p: text "שלום" → "עולם"' }],
    }),
    failed('b--second', { diffRatio: 0 }),
    failed('c--lost', { images: { ...images, reference: 'rungs/lost.png' } }),
    result('d--screen', {
      status: 'skipped',
      pass: null,
      code: 'blocked',
      reason: 'blocked',
      blockedBy: ['b--second'],
    }),
  ];
  project = makeProject(
    {},
    {
      '.design-gate/verdict.json': verdictOf(rungs, { added: LONG_IDS, leftOut: LONG_IDS }),
      '.design-gate/rungs/a.png': await png('#eee'),
      '.design-gate/rungs/b.png': await png('#ddd'),
      '.design-gate/rungs/lost.png': 'damaged',
    },
  );
  await project.cli('report');
});
afterAll(() => browser.close());

async function open(hash = '', { from = project.path('.design-gate'), ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
  await page.goto(pathToFileURL(`${from}/report/index.html`).href + hash);
  return page;
}
const zoomOf = async (page) => parseInt(await page.getByLabel('Zoom level').textContent());

test('keys go through the failures, and the address holds the place', async () => {
  const page = await open();
  await page.getByRole('button', { name: /^Failing/ }).click();
  for (const key of 'vvjjk') await page.keyboard.press(key);
  await expect.poll(() => new URL(page.url()).hash).toBe('#filter=Failing&view=Slider&rung=b--second');
  await page.reload();
  expect(await page.locator('h2').textContent()).toBe('b--second');
  expect(await page.getByRole('button', { pressed: true }).allTextContents()).toEqual(['Failing 3', 'Slider']);
  expect(await page.locator('.dg-row img').count()).toBe(3);
  expect(await page.locator('.dg-row[tabindex="0"]').count()).toBe(1);
  expect(await axeViolations(page, 'body')).toEqual([]);
});

test('it opens on a change of one pixel, and steps between regions', async () => {
  const page = await open();
  const offCentre = async () => {
    const [region, pane] = await Promise.all(
      ['.dg-region', '.dg-pane'].map((part) => page.locator(part).first().boundingBox()),
    );
    return Math.abs(region.x + region.width / 2 - pane.x - pane.width / 2);
  };
  await expect.poll(() => zoomOf(page)).toBeGreaterThanOrEqual(800);
  await expect.poll(offCentre).toBeLessThan(2);
  await page.keyboard.press('n');
  await page.getByText('Region 2 of 2').waitFor();
  await expect.poll(offCentre).toBeLessThan(2);
  await page.getByRole('button', { name: 'Fit' }).click();
  expect(await zoomOf(page)).toBeLessThan(100);
});

test('the divider can be dragged, and two fingers zoom', async () => {
  const page = await open('#view=Slider', { hasTouch: true });
  const pane = await page.locator('.dg-pane').boundingBox();
  await page.locator('.dg-divider').dragTo(page.locator('.dg-pane'), { targetPosition: { x: pane.width / 4, y: 50 } });
  expect(await page.getByLabel('Divider position').inputValue()).toBe('25');

  const before = await zoomOf(page);
  const session = await page.context().newCDPSession(page);
  const fingers = (apart) => [0, 1].map((id) => ({ id, x: pane.x + pane.width / 2 + id * apart, y: pane.y + 100 }));
  await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: fingers(60) });
  await session.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: fingers(120) });
  await expect.poll(() => zoomOf(page)).toBe(before * 2);
});

test('the divider opens beside a change of one pixel, and every key works and is named', async () => {
  const page = await open('#view=Slider');
  const gap = async () => {
    const [region, divider] = await Promise.all(
      ['.dg-region', '.dg-divider'].map((part) => page.locator(part).boundingBox()),
    );
    return region.x - divider.x;
  };
  await expect.poll(() => zoomOf(page)).toBeGreaterThanOrEqual(800);
  await expect.poll(gap).toBeGreaterThan(16);
  await page.keyboard.press('j');
  await expect.poll(() => zoomOf(page)).toBe(1200);
  await page.keyboard.press('+');
  await expect.poll(() => zoomOf(page)).toBe(1800);
  expect(await page.locator('.dg-readout').evaluate((hint) => hint.scrollWidth - hint.clientWidth)).toBe(0);
});

test('long ids leave room for the result on a phone, and with no script the report still speaks', async () => {
  const page = await open('', { viewport: { width: 390, height: 700 } });
  expect((await page.locator('header').first().boundingBox()).height).toBeLessThan(200);
  expect((await page.locator('.dg-stage').boundingBox()).height).toBeGreaterThan(150);
  const plain = await open('', { javaScriptEnabled: false });
  expect(await plain.locator('body').innerText()).toMatch(/fail\s+0 passed, 3 failed[^]*needs JavaScript/);
});

test('what blocks a rung is a link', async () => {
  const page = await open('#rung=d--screen&filter=Skipped');
  await page.getByRole('link', { name: 'b--second' }).click();
  await page.getByRole('heading', { name: 'b--second' }).waitFor();
});

test.for([
  ['cafe MENU', 'Café menu: Open'],
  ['open forms', 'Café menu: Open'],
  ['waiting parts', 'd--screen'],
])('a search for "%s" finds %s', async ([words, id]) => {
  const page = await open();
  await page.getByRole('searchbox').fill(words);
  expect(await page.locator('.dg-row span').allTextContents()).toEqual([id]);
});

test('notes, ratios and lost images read rightly', async () => {
  const page = await open();
  const [from, to] = await Promise.all(
    ['"שלום"', '"עולם"'].map((text) => page.getByText(text, { exact: true }).boundingBox()),
  );
  expect(from.x).toBeLessThan(to.x);
  await page.getByText('0.0000002', { exact: true }).waitFor();
  await keepScreenshot(page, 'report-pixel');
  await page.keyboard.press('j');
  await page.getByText('too faint for the ratio to count').waitFor();
  await page.keyboard.press('j');
  expect(await page.getByRole('alert').textContent()).toMatch(/^The (design|baseline) image could not be loaded/);
});

test("a shard's report says that it is one, and neither outlives nor outdates a merge", async ({ onTestFinished }) => {
  const site = await serveFixtures();
  onTestFinished(site.close);
  const sharded = makeProject({}, { 'a.css': '' });
  sharded.commit();
  for (const index of [1, 2]) {
    await sharded.cli('run', '--url', site.url, 'gate--{atom,tunable}', '--shard', `${index}/2`, '--reporter', 'html');
    cpSync(sharded.path('.design-gate'), sharded.path(`shards/${index}`), { recursive: true });
    rmSync(sharded.path('.design-gate'), { recursive: true });
  }
  expect(await (await open('', { from: sharded.path('shards/1') })).locator('h1').textContent()).toContain(
    'shard 1 of 2',
  );
  await sharded.cli('merge', 'shards/1', 'shards/2', '--reporter', 'html');
  expect((await sharded.cli('status')).stdout).not.toContain('stale');
  expect((await sharded.cli('merge', 'shards/1')).exitCode).toBe(2);
  expect(sharded.has('.design-gate/report/index.html')).toBe(false);
});
