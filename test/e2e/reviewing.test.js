// @module-tag long
// A review of a changed brand colour that hides three other changes: in the report, a published Storybook and the panel.
import { pathToFileURL } from 'node:url';
import sharp from 'sharp';
import sirv from 'sirv';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { RESULTS_PATH } from '../../src/model/panel';
import { axeViolations, keepScreenshot, launchBrowser } from '../support/browser.js';
import { startDev } from '../support/dev-storybook.js';
import { openPanel } from '../support/panel.js';
import { HIDDEN, ODD_MODE, reviewedLibrary } from '../support/reviewed-library.js';
import { chipDesign } from '../support/project.js';
import { listen } from '../support/server.js';

/** With REVIEW_SCREENS, 170 stories change, and each view leaves its screenshots. */
const [KINDS, EACH] = process.env.REVIEW_SCREENS ? [10, 17] : [4, 2];
const EXPLAINED = KINDS * EACH - HIDDEN.length + 4;

let browser, project, host;
beforeAll(async () => {
  [browser, project] = await Promise.all([launchBrowser(), reviewedLibrary(KINDS, EACH)]);
  host = await listen(sirv(project.path('built'), { dev: true }));
}, 900_000);
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
afterAll(() => Promise.all([browser.close(), host.close()]));

async function openReport(hash = '', options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  await page.goto(pathToFileURL(project.path('.design-gate/report/index.html')).href + hash);
  return page;
}
const tick = (page, name) => page.locator('.dg-tick-row').getByRole('checkbox', { name });
const rowOf = (page, name) => page.locator('.dg-tick-row', { hasText: name });
const idsOf = (parts) => parts.evaluateAll((all) => all.map(({ title }) => title));
const idsIn = (page, name) => idsOf(page.getByRole('list', { name }).locator('[title]'));
const TITLES = ['Banner: S 1', 'Button: S 1', 'Card: S 1'];
const previewOf = (page) => page.frameLocator('#storybook-preview-iframe');
const themeOf = (page) => previewOf(page).locator('html').getAttribute('data-theme');

/** How many screen pixels are dark in one window of a pair and light in the other. The two brand colours are as dark. */
async function plainDifference(pair) {
  const [before, after] = await Promise.all(
    [0, 1].map(async (at) =>
      sharp(await pair.locator('.dg-window').nth(at).screenshot())
        .greyscale()
        .raw()
        .toBuffer(),
    ),
  );
  return before.filter((level, at) => Math.abs(level - after[at]) > 90).length;
}

test('a row of something else has only what the causes leave, close up; a cause has unlike examples', async () => {
  const page = await openReport();
  const said = await Promise.all(TITLES.map((id) => rowOf(page, id).last().locator('label').textContent()));
  expect(said).toEqual(
    [/font-weight 400 → 700/, /path: differs in \d+×\d+ px/, /border-radius 6px → 0px/].map((note) =>
      expect.stringMatching(note),
    ),
  );
  expect(said.join()).not.toContain('#7c3aed');
  for (const id of TITLES.slice(0, 2))
    expect(await plainDifference(rowOf(page, id).last().locator('.dg-pair').first()), id).toBeGreaterThan(200);

  const examples = () => idsOf(rowOf(page, '--brand').locator('.dg-pair'));
  expect(new Set((await examples()).map((id) => id.split('--')[0])).size).toBeGreaterThan(1);
  expect(await examples()).toContain(`all--modes--${ODD_MODE}`);
  expect(await examples()).not.toContain('all--spinner');
  await page.getByRole('button', { name: /^Show all \d/ }).click();
  expect(await examples()).toHaveLength(EXPLAINED + HIDDEN.length);
});

test('the sign-off lists what it takes and leaves, and outlasts Back and a reload', async () => {
  const page = await openReport();
  await page.getByText(`1 cause explains ${EXPLAINED} results; 3 have something else`).waitFor();
  await page.locator('.dg-example').getByRole('checkbox').first().check();
  await page.getByText('Sign off 1 result').waitFor();
  await page.locator('.dg-example').getByRole('checkbox').first().uncheck();
  await tick(page, /--brand/).check();
  await page.getByText('All: Blocked (blocked)').waitFor();
  expect(await idsIn(page, /^Left, with something else/)).toEqual(HIDDEN);
  await page.getByRole('list', { name: 'To be signed off' }).getByLabel('All: Spinner').uncheck();
  await tick(page, TITLES[0]).check();
  await page.getByLabel('Reason').fill('new brand');
  await page.getByText(`Sign off ${EXPLAINED} results`).waitFor();
  const line = () => page.getByLabel('Post this as a comment').inputValue();
  const first = await line();
  expect([first.includes('all--spinner'), first.includes('all--blocked')]).toEqual([false, true]);
  expect(await axeViolations(page, 'body')).toEqual([]);
  await page.getByRole('button', { name: 'Copy' }).click();
  await page
    .getByRole('status')
    .getByText(/Copied|did not allow/)
    .waitFor();

  await page.getByRole('button', { name: 'All: Blocked' }).first().click();
  await page.getByRole('heading', { name: 'All: Blocked' }).waitFor();
  expect(await page.getByText('Signed off').count()).toBe(0);
  await page.goBack();
  await tick(page, /--brand/).waitFor();
  await page.reload();
  expect(await line()).toBe(first);
});

test('a link shows its own rung or says that it is gone, in the report and in the panel', async () => {
  const page = await openReport('#rung=all--screen&filter=Failing');
  expect(await page.locator('h2').textContent()).toBe('All: Screen');
  await (await openReport('#rung=all--lost')).getByText('This run has no result "all--lost"').waitFor();
  await (await openPanel(browser, host.url, 'all--modes&rung=all--modes--lost')).sees('This run has no result');
});

test('a published Storybook keeps the ticks, gives the toolbar back, and links to any mode', async () => {
  const { page, panel, press, sees } = await openPanel(browser, host.url, 'all--modes');
  await panel.getByText(ODD_MODE).click();
  await expect.poll(() => themeOf(page)).toBe('dark');
  await page.reload();
  await sees(`design-ref/baselines/all--modes--${ODD_MODE}`);
  await page.goto(`${host.url}/?path=/story/all--modes`);
  await panel.getByText(ODD_MODE).click();
  await expect.poll(() => themeOf(page)).toBe('dark');
  await press('Next failure');
  await sees('baselines/all--spinner');
  await expect.poll(() => themeOf(page)).toBe('light');

  await panel.getByText('Review the run').click();
  await tick(panel, /--brand/).check();
  await panel.getByLabel('Reason').fill('new brand');
  await panel.getByRole('button', { name: `Show ${TITLES[0]}` }).click();
  await sees(`baselines/${HIDDEN[0]}`);
  await page.goBack();
  await tick(panel, /--brand/).waitFor();
  await page.reload();
  expect(await panel.getByLabel('Post this as a comment').inputValue()).toMatch(/--cause \w+ .*"new brand"/);
});

test.for([
  ['all--screen', '.screen b', { width: 1360, height: 860 }],
  ['all--dialog', '.dialog', { width: 1360, height: 860 }],
  ['all--dialog&globals=viewport.value:mobile1', '.dialog', { width: 900, height: 600 }],
])('the overlay lines up on %s, in view', async ([story, selector, viewport]) => {
  const { page, sees } = await openPanel(browser, host.url, story, { viewport });
  await sees('Matches the baseline');
  await page.getByRole('switch', { name: 'Lay the design over the story' }).dispatchEvent('click');
  await page.getByText('At 1280×720, as captured').waitFor();
  // The screen's image is its one word. The dialog's starts at the text behind it.
  const share = story === 'all--screen' ? 0.5 : 1;
  const corners = async () => {
    const boxes = ['#design-gate-overlay', selector].map((part) => previewOf(page).locator(part).boundingBox());
    return (await Promise.all(boxes)).map((box) => box && [box.x + box.width * share, box.y + box.height * share]);
  };
  await expect.poll(corners).toSatisfy(([a, b]) => a && a.every((side, at) => Math.abs(side - b[at]) < 2));
  await keepScreenshot(page, `overlay-${story.slice(5, 11)}-${viewport.width}`);
});

test('the overlay keeps a story in view in a small canvas, and at 200%', async () => {
  const { page } = await openPanel(browser, host.url, 'all--spinner&panel=right', {
    viewport: { width: 1000, height: 600 },
  });
  await page.getByRole('switch', { name: 'Lay the design over the story' }).dispatchEvent('click');
  const isInView = async () => {
    const [story, canvas] = await Promise.all(
      [previewOf(page).locator('.spinner'), page.locator('#storybook-preview-wrapper')].map((part) =>
        part.boundingBox(),
      ),
    );
    return story.x >= canvas.x && story.y >= canvas.y && story.x < canvas.x + canvas.width;
  };
  await expect.poll(isInView).toBe(true);
  for (let step = 0; step < 4; step++) await page.keyboard.press('Alt+=');
  await expect
    .poll(async () => (await page.locator('#storybook-preview-iframe').boundingBox()).width)
    .toBeGreaterThan(1280);
  await expect.poll(isInView).toBe(true);
});

describe('under storybook dev', () => {
  let server;
  beforeAll(async () => void (server = await startDev(project)));
  afterAll(() => server.stop());

  test.runIf(process.env.REVIEW_SCREENS)('screenshots of each view', async () => {
    for (const width of [390, 1440])
      for (const colorScheme of ['light', 'dark']) {
        const options = { viewport: { width, height: 1300 }, colorScheme };
        await keepScreenshot(await openReport('', options), `review-report-${width}-${colorScheme}`);
        for (const [name, { url }] of Object.entries({ panel: server, published: host })) {
          const page = await browser.newPage(options);
          await page.goto(`${url}/?path=/story/all--spinner&gate=review&addonPanel=design-gate/panel`);
          if (width < 600) await page.getByRole('button', { name: 'Open addon panel' }).click();
          await page.locator('.dg-window img').first().waitFor();
          await page.getByText('Something else', { exact: true }).evaluate((heading) => heading.scrollIntoView());
          await page.waitForFunction(() => document.getAnimations().every(({ playState }) => playState !== 'running'));
          await keepScreenshot(page, `review-${name}-${width}-${colorScheme}`);
        }
      }
  });

  test('a double click writes once, no result goes stale meanwhile, and each sign-off keeps its undo', async () => {
    const { page, panel, sees } = await openPanel(browser, server.url, 'all--spinner&gate=review');
    const failing = () => project.verdict().rungs.filter(({ pass }) => pass === false).length;
    const before = failing();
    const served = new Set();
    let isSigning = true;
    const watching = (async () => {
      while (isSigning) {
        const { rungs } = await (await fetch(`${server.url}/${RESULTS_PATH}/verdict.json`)).json();
        for (const { stale } of rungs) served.add(stale ? 'stale' : 'current');
      }
    })();
    for (const [name, reason] of [
      [/--brand/, 'new brand'],
      [TITLES[0], 'bolder'],
    ]) {
      await tick(panel, name).first().check();
      await panel.getByLabel('Reason').fill(reason);
      await Promise.all([
        panel.getByRole('progressbar', { name: 'Saving' }).waitFor(),
        panel.getByRole('button', { name: 'Accept these' }).dblclick(),
      ]);
      await sees('Signed off. Commit');
    }
    isSigning = false;
    await watching;
    expect([...served]).toEqual(['current']);
    expect([failing(), await panel.getByRole('alert').count()]).toEqual([2, 0]);
    await page.reload();
    await panel.getByRole('button', { name: 'Undo new brand' }).click();
    await sees('Took back the sign-off "new brand"');
    expect(failing()).toBe(before - 1);
    await panel.getByRole('button', { name: 'Undo bolder' }).click();
    await expect.poll(failing).toBe(before);
  });

  test("a run shows at once, and a file's name picks its mode", async () => {
    const hold = (page) =>
      page.routeWebSocket(/storybook-server-channel/, (socket) =>
        socket.connectToServer().onMessage((message) => /design-gate.activity/.test(message) || socket.send(message)),
      );
    const { panel, press, drop, sees } = await openPanel(browser, server.url, 'all--modes', { prepare: hold });
    await press('Run story');
    await sees('Capturing the story');
    await panel.getByText('Capturing the story').waitFor({ state: 'detached' });
    project.write(`Downloads/Card ${ODD_MODE}@2x.png`, await chipDesign());
    await drop(project.path(`Downloads/Card ${ODD_MODE}@2x.png`));
    await sees(`Saved as the design of All: Modes (${ODD_MODE})`);
  });

  test('the review takes a drop, and its undo gives a story its baseline back', async () => {
    const { press, drop, sees } = await openPanel(browser, server.url, 'all--spinner&gate=review');
    project.write('Downloads/all--dialog@2x.png', await chipDesign());
    await drop(project.path('Downloads/all--dialog@2x.png'));
    await sees('Saved as the design of All: Dialog');
    await press('Undo this change of design');
    await sees('Took back this change of design');
    expect(project.rung('all--dialog')).toMatchObject({ pass: true, reference: { kind: 'baseline' } });
  });
});
