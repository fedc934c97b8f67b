// @module-tag long
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fullChromium } from '../../scripts/full-chromium.js';
import { FONT_CSS } from '../support/fonts.js';
import { ROOT } from '../support/paths.js';
import { makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';
import { modesOf, upgradePages } from '../support/upgrade-pages.js';

let then, now;
beforeAll(async () => void ([then, now] = await Promise.all([serveFixtures(), serveFixtures()])));
afterAll(() => [then, now].forEach((site) => site.close()));

const stored = (project) =>
  Object.fromEntries(project.list('design-ref/**').map((file) => [file, project.bytes(file)]));
const idOf = (mode) => `markup--page--${mode}`;

function setUp() {
  const project = makeProject({ platform: process.platform });
  project.env.DESIGN_GATE_CACHE = makeProject(null).dir;
  const gate = (command, ...args) => project.cli(command, 'markup--page', '--url', now.url, ...args);
  const refresh = async () => JSON.parse((await gate('refresh', '--against', then.url, '--json')).stdout);
  const failing = () => project.verdict().rungs.flatMap(({ mode, pass }) => (pass ? [] : [mode]));
  return { project, gate, refresh, failing };
}

describe.each(['6226a70', '1cd26f2', '0654d0e'])('what %s has stored', (release) => {
  test('is renewed with its sign-offs, and then hides nothing', async () => {
    const { project, gate, refresh, failing } = setUp();
    cpSync(join(ROOT, 'test/fixtures/stored-by', release), project.path('design-ref'), { recursive: true });
    const changed = modesOf(
      upgradePages({ corner: 'bottom: 16px; right: 16px', thumb: '#dc2626', radius: 5, ring: '2px solid red' }),
    );
    const CHANGED = ['diverged', 'instead', 'scroller', 'toast'];
    then.knobs = modesOf(upgradePages());
    now.knobs = changed;
    expect((await refresh()).left.map(({ id }) => id)).toEqual(
      expect.arrayContaining(['instead', 'scroller', 'toast'].map(idOf)),
    );
    expect(failing()).toEqual(CHANGED);

    now.knobs = then.knobs;
    const { stdout } = await gate('run');
    const isLatest = release === '0654d0e';
    expect(failing()).toEqual(isLatest ? [] : ['diverged', 'scroller']);
    expect(stdout.match(/design-gate refresh/g) ?? []).toHaveLength(isLatest ? 0 : 1);
    expect(await refresh()).toMatchObject({ left: [], overall: 'pass' });
    expect(project.list('design-ref/divergences/*')).toEqual([]);
    expect(['scroller', 'diverged'].map((mode) => project.rung(idOf(mode)).signOff)).toMatchObject([
      { by: 'test', reason: 'first' },
      { by: 'test', reason: 'less round' },
    ]);

    now.knobs = changed;
    await gate('run');
    expect(failing()).toEqual(CHANGED);
  });
});

const icon = (path = 'M2 2l12 12M14 2L2 14') =>
  `<svg width="16" height="16" fill="none" stroke="#000" stroke-width="1.5"><path d="${path}"/></svg>`;

test('after a switch to full Chromium, the baselines are renewed but for those whose UI has changed', async () => {
  const { project, gate, refresh, failing } = setUp();
  const modes = Array.from({ length: Number(process.env.REFRESH_BASELINES ?? 5) + 3 }, (_, at) => `m${at}`);
  const pages = (changes) =>
    modesOf(
      Object.fromEntries(
        modes.map((mode) => [
          mode,
          `<link rel="stylesheet" href="/fonts.css"><p style="font: 15px/20px Inter; margin: 0; ${changes[mode] ?? ''}">Invoice ${mode}, <b>overdue</b> ${icon(changes.icons?.[mode])}</p>`,
        ]),
      ),
    );
  for (const site of [then, now]) site.extras = { '/fonts.css': ['text/css', FONT_CSS] };
  now.knobs = pages({});
  await gate('run');
  await project.cli('accept', '--all', '--reason', 'first');
  const before = stored(project);

  // The first two were changed before the base, with no accept, and the last two in no stored style.
  const unaccepted = { m0: 'color: #111', icons: { m1: 'M2 8h12M8 2v12' } };
  then.knobs = pages(unaccepted);
  now.knobs = pages({ ...unaccepted, m2: 'word-spacing: 1px' });
  project.env.DESIGN_GATE_BROWSER = fullChromium();
  const { ids, left } = await refresh();
  expect([ids.length, left.map(({ id }) => id).sort()]).toEqual([modes.length - 3, ['m0', 'm1', 'm2'].map(idOf)]);
  expect(failing()).toEqual(['m0', 'm1', 'm2']);
  const record = `design-ref/baselines/${idOf('m3')}.json`;
  const { by, at, reason } = JSON.parse(before[record]);
  expect(project.json(record)).toMatchObject({ by, at, reason, browserKind: 'full' });

  await project.cli('refresh', '--undo');
  expect(stored(project)).toEqual(before);
  expect(failing()).toHaveLength(modes.length);
});
