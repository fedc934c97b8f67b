import { expect, test } from 'vitest';
import { PagePool, PooledPage } from '../../src/capture/storybook/page-pool';
import { GateError } from '../../src/model/errors';

const NOTHING_LEFT = { lasting: false, heap: 0 };

function countingPage(residue = NOTHING_LEFT) {
  const page = {
    loads: 0,
    closes: 0,
    load: async () => (page.loads++, (page.tab = { alive: true })),
    reset: async () => residue,
    close: async () => void page.closes++,
  };
  return page;
}

const screen = { density: 1 };

/** Renders a story as the engine does: in the used page if that will do, else in a clean one. */
async function render(pooled, file, traces = {}) {
  const work = async () => (pooled.noteRender('rung'), pooled.noteTraces(traces), true);
  return (await pooled.inUsed({ file, screen }, work)) ?? pooled.inClean({ file, screen }, work);
}

test.each([
  ['nothing', NOTHING_LEFT, {}, 2],
  ['something that cannot be reset', { ...NOTHING_LEFT, lasting: true }, {}, 4],
  ['too much memory', { ...NOTHING_LEFT, heap: 2 ** 30 }, {}, 4],
  ['a page that does not answer', null, {}, 4],
  ['a console error', NOTHING_LEFT, { incidents: true }, 4],
  ['a click', NOTHING_LEFT, { input: true }, 4],
])('two files of two stories that leave %s', async (_, residue, traces, loads) => {
  const page = countingPage(residue);
  const pooled = new PooledPage(page);
  for (const file of ['a', 'a', 'b', 'b']) await render(pooled, file, traces);
  expect(page.loads).toBe(loads);
});

test('a page is clean until its first render, and only for its own setting', async () => {
  const page = countingPage();
  const pooled = new PooledPage(page);
  const loadsAfter = (setting, work = () => {}) => pooled.inClean(setting, async () => (work(), page.loads));
  expect(await loadsAfter({ screen, file: 'a' })).toBe(1);
  expect(await loadsAfter({ screen, file: 'a' }, () => pooled.noteRender())).toBe(1);
  expect(await loadsAfter({ screen, file: 'a' })).toBe(2);
  expect(await loadsAfter({ screen, file: 'a', epoch: 1 })).toBe(3);
});

test("a used page leaves a story's fault to a clean one, and hides no other error", async () => {
  const page = countingPage();
  const pooled = new PooledPage(page);
  const failing = (error) =>
    render(pooled, 'a').then(() => pooled.inUsed({ screen, file: 'a' }, () => Promise.reject(error)));
  expect(await failing(new GateError('story-threw', ''))).toBeUndefined();
  expect(await failing(new GateError('hung', ''))).toBeUndefined();
  await expect(failing(new TypeError('a bug'))).rejects.toThrow('a bug');
  expect(page).toMatchObject({ loads: 3, closes: 1 });
});

test('a page is replaced after 200 uses', async () => {
  const page = countingPage();
  const pooled = new PooledPage(page);
  for (let story = 0; story < 300; story++) await render(pooled, 'a');
  expect(page).toMatchObject({ loads: 2, closes: 1 });
});

test('each page keeps to one file for as long as it can', async () => {
  const pages = [1, 2].map(() => countingPage());
  const pool = new PagePool(pages);
  await Promise.all([...'abababab'].map((file) => pool.lend(file, (pooled) => render(pooled, file))));
  expect(pages.map(({ loads }) => loads)).toEqual([1, 1]);
});

test('a second capture is never taken after a rung that preceded the first', async () => {
  const pooled = new PooledPage(countingPage());
  await pooled.inClean({ screen, file: 'a' }, async () => pooled.noteRender('three'));
  const serves = (setting, rungs) => pooled.isUnrelated(rungs, setting);
  expect(serves({ screen, file: 'a' }, ['one', 'two'])).toBe(true);
  expect(serves({ screen, file: 'a' }, ['three', 'two'])).toBe(false);
  expect(serves({ screen, file: 'a', epoch: 1 }, ['one', 'two'])).toBe(false);
});
