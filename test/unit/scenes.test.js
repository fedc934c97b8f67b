// The comparison on captures that scripts/record-scenes.js has recorded, with no browser.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { compareWithDesign } from '../../src/compare/witnesses';
import { decode } from '../../src/image/png';
import { captureFacts } from '../../src/model/capture';
import { fromHex } from '../../src/model/colour';
import { layerTree } from '../../src/model/layer';
import { ROOT } from '../support/paths.js';

vi.mock('../../src/compare/export/survey-pool', () => import('../support/survey-in-place.js'));

async function differencesOf(id, state, withLayers) {
  const file = (name) => join(ROOT, 'test/fixtures/scenes', id, name);
  const json = (name) => JSON.parse(readFileSync(file(name), 'utf8'));
  const facts = captureFacts.parse(json(`${state}.json`));
  const [design, built] = await Promise.all(
    ['design', state].map((name) => decode(readFileSync(file(`${name}.png`)), fromHex(facts.backdrop))),
  );
  const tree = withLayers && existsSync(file('layers.json')) ? layerTree.parse(json('layers.json')) : undefined;
  const { layers, survey } = await compareWithDesign(design, built, facts, tree, {});
  const said = layers?.changes.map(({ property, from, to }) => `${property} ${from} → ${to}`);
  return [...new Set(said?.length ? said : survey?.deviations.map(({ kind }) => kind))];
}

test.each([
  [
    'atoms-tag--large',
    true,
    [expect.stringMatching(/^font-weight \d00 → 600$/), expect.stringMatching(/^padding-inline \d+px → 9px$/)],
  ],
  ['atoms-tag--large', false, ['text']],
  ['atoms-button--primary', false, ['corners']],
  ['molecules-stat-card--revenue--dark', false, ['text']],
])('%s, with layers %s, is faithful, and its drift is found', async (id, withLayers, drift) => {
  expect(await differencesOf(id, 'faithful', withLayers)).toEqual([]);
  expect(await differencesOf(id, 'drifted', withLayers)).toEqual(expect.arrayContaining(drift));
});
