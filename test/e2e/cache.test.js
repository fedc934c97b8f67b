// @module-tag long
import { readdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { designOf, markupOf } from '../support/library-pages.js';
import { makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

const [SEED, ROUNDS] = [Number(process.env.SEED ?? 36), Number(process.env.ROUNDS ?? 2)];
const MODES = ['a', 'b', 'c', 'd'];

const values = fc.constantFrom({}, {}, { radius: 16 }, { fill: '#fde68a' });
const round = fc.array(
  fc.record({ page: values, design: values, hasLayers: fc.boolean(), kind: fc.constantFrom('row', 'line-up') }),
  { minLength: 4, maxLength: 4 },
);

/** A result without the time at which it was made. */
const timeless = ({ capture, ...rest }) => ({ ...rest, capture: { ...capture, at: '' } });

test('after any edit, a cached verdict equals a fresh one, and a damaged entry is a miss', async ({
  onTestFinished,
}) => {
  const [site, project, cache] = [await serveFixtures(), makeProject(), makeProject(null)];
  onTestFinished(site.close);
  const run = async (folder) => {
    project.remove('.design-gate');
    await project.start(['run', '--url', site.url, 'markup--page'], { env: { DESIGN_GATE_CACHE: cache.path(folder) } });
    return project.verdict().rungs.map(timeless);
  };
  const entries = () =>
    readdirSync(cache.path('kept'), { recursive: true }).filter((file) => /content.\w+$/.test(file));

  let [shown, fresh] = [];
  for (const [at, pages] of fc.sample(round, { seed: SEED, numRuns: ROUNDS + 1 }).entries()) {
    // Each mode has one thing edited at a time, so that a key which lacks that thing gives the old judgement.
    const keys = ['page', 'design', 'hasLayers', 'kind'];
    shown = pages.map((next, mode) => ({
      ...(shown?.[mode] ?? next),
      [keys[(mode + at) % 4]]: next[keys[(mode + at) % 4]],
    }));
    project.remove('design-ref');
    for (const [mode, { design, hasLayers }] of shown.entries()) {
      const { png, node } = designOf('Saved', design);
      project.write(`design-ref/markup--page--${MODES[mode]}@2x.png`, await png);
      if (hasLayers) project.write(`design-ref/markup--page--${MODES[mode]}@2x.figma.json`, node);
    }
    const modes = shown.map(({ page, kind }, mode) => [MODES[mode], { markup: markupOf('Saved', page, kind) }]);
    site.knobs = { parameters: { designGate: { modes: Object.fromEntries(modes) } } };
    const cached = await run('kept');
    if (at) expect(cached).toEqual((fresh = await run(`fresh-${at}`)));
  }
  const before = entries();
  expect(before.length).toBeGreaterThanOrEqual(MODES.length);
  expect(before.length).toBeLessThan(MODES.length * (ROUNDS + 1));
  for (const file of before) truncateSync(join(cache.path('kept'), file), 200);
  expect(await run('kept')).toEqual(fresh);
});

test('a rule that only a trial brings out is not hidden by the cache, and an unchanged page is not tried again', async ({
  onTestFinished,
}) => {
  const [site, project, cache] = [await serveFixtures(), makeProject(), makeProject(null)];
  onTestFinished(site.close);
  const BOX = 'box-sizing: border-box; width: 200px; container-type: inline-size; background: #ddd';
  const WHEN_WIDE = '@container (min-width: 170px) { .bar { background: red !important } }';
  const run = async (padding, css = '') => {
    site.extras['/more.css'] = ['text/css', css];
    const markup = `<link rel="stylesheet" href="/more.css"><div style="${BOX}; padding: 8px ${padding}px"><div class="bar" style="height: 20px; background: teal"></div></div>`;
    site.knobs = { parameters: { designGate: { modes: { a: { markup } } } } };
    await project.start(['run', '--url', site.url, 'markup--page'], { env: { DESIGN_GATE_CACHE: cache.dir } });
    return project.verdict().rungs[0].pass;
  };
  const writes = () => cache.list('**/content/*').map((file) => statSync(cache.path(file)).ino);
  await run(8);
  await project.cli('accept', '--all', '--reason', 'first');
  expect(await run(30)).toBe(false);
  await project.cli('diverge', 'markup--page', '--reason', 'roomier');
  expect(await run(30)).toBe(true);
  const before = writes();
  expect([await run(30), writes(), before.length > 0]).toEqual([true, before, true]);
  expect(await run(30, WHEN_WIDE)).toBe(false);
});
