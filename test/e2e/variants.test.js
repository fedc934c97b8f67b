import { renameSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { BUTTON_CSS, buttonSpec, serveSet, SET_LINK } from '../support/figma-set.js';
import { makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

const PROPERTIES = { Size: ['Medium', 'Small'], State: ['Default', 'Hover', 'Focus', 'Pressed', 'Disabled'] };

let figma, site, project;
const show = (css = '', variants = 'all') =>
  (site.knobs = { css: BUTTON_CSS + css, parameters: { designGate: { ref: SET_LINK, variants } } });
const cli = (...args) => project.cli(...args, '--url', site.url, 'kit--button');
const failing = () => project.verdict().rungs.flatMap(({ pass, cell }) => (pass ? [] : [cell?.variant]));

beforeAll(async () => {
  [figma, site] = await Promise.all([serveSet(PROPERTIES, buttonSpec()), serveFixtures()]);
  project = Object.assign(makeProject(), { env: figma.env });
  show();
  await cli('figma', 'sync');
});
afterAll(() => [figma, site].forEach((server) => server.close()));

test('one story is gated in every variant, with no click, and a fault in one cell fails that alone', async () => {
  show(".kit[data-size='sm']:active { background: #7f1d1d }");
  expect((await cli('run')).stdout).toContain('Button: 9 of 10 variants match, 1 differs');
  expect(failing()).toEqual(['Size=Small, State=Pressed']);
  expect(project.rung('kit--button--size-small--state-pressed').changes).toMatchObject([{ to: '#7f1d1d' }]);
});

test('a fault along an axis is one cause, and one decision', { tags: 'long' }, async () => {
  show(".kit[data-size='sm'] { padding-inline: 12px }");
  await cli('run');
  const [cause, ...others] = project.verdict().causes;
  expect([cause.text, others]).toEqual([
    expect.stringMatching(/^all 5 with Size=Small: padding-inline 8px → 12px/),
    [],
  ]);
  await project.cli('diverge', '--cause', cause.id, '--reason', 'roomier');
  expect(project.verdict().coverage[0].text).toBe('Button: 5 of 10 variants match, 5 differ as known');
  await project.cli('diverge', '--undo');
});

test('shards that are merged have every variant, and its coverage', { tags: 'long' }, async () => {
  show(".kit[data-size='sm']:active { background: #7f1d1d }");
  for (const shard of [1, 2]) {
    await cli('run', '--shard', `${shard}/2`);
    renameSync(project.path('.design-gate'), project.path(`shard-${shard}`));
  }
  expect((await project.cli('merge', 'shard-1', 'shard-2')).stdout).toContain('9 of 10 variants match, 1 differs');
  expect(failing()).toEqual(['Size=Small, State=Pressed']);
});

test('what the code cannot make is no rung, and `map` makes it', { tags: 'long' }, async () => {
  figma.edit(buttonSpec(), { among: { Size: ['Medium', 'Small', 'Jumbo'], Tone: ['Plain', 'Neon'] } });
  show();
  await cli('figma', 'sync');
  await cli('run');
  expect([project.verdict().overall, project.verdict().rungs.length]).toEqual(['pass', 2]);
  expect(project.verdict().coverage[0].notBuilt.map(({ value, why }) => `${value} ${why}`)).toEqual([
    'Neon no-effect',
    'Jumbo no-counterpart',
  ]);
  show('', { only: { Tone: 'Plain' }, map: { 'Size=Jumbo': { args: { size: 'huge' } } } });
  await cli('run');
  expect(project.verdict().coverage[0].text).toBe('Button: 3 of 3 variants match');
});
