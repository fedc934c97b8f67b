import { expect, test, vi } from 'vitest';
import { Run } from '../../src/engine/run';
import { runSelection } from '../../src/engine/run-selection';
import { bareRung } from '../../src/model/rung';
import { openProject } from '../../src/project/project';
import { neverReached } from '../../src/wording/errors/run';
import { chipDesign, makeProject } from '../support/project.js';

test('the export of a story that a runner never reached is not called unused', async () => {
  const { dir } = makeProject({}, { 'design-ref/chip--one@2x.png': await chipDesign() });
  const unit = { base: 'chip--one', story: 'chip--one', source: 'story' };
  const run = await Run.begin(openProject({ cwd: dir }), { units: [unit], knowsStories: true });
  run.miss(unit, neverReached('Vitest'));
  const { rungs, unused } = await run.finish();
  expect(rungs).toMatchObject([{ id: 'chip--one', code: 'no-result' }]);
  expect(unused).toBeUndefined();
});

test('progress does not count a story that gets no rung', async () => {
  const unitOf = (base, ids) => ({
    base,
    source: 'story',
    visit: (use) => use(ids.map((id) => ({ rung: bareRung(id, 'story'), problem: neverReached('Vitest') }))),
  });
  const units = [unitOf('chip--one', ['chip--one']), unitOf('chip--skipped', [])];
  const catalogue = { units, knowsStories: true, all: async () => units };
  const run = await Run.begin(openProject({ cwd: makeProject().dir }), catalogue);
  const onProgress = vi.fn();
  await runSelection(run, catalogue, { onProgress }, (all) => all);
  await run.finish();
  expect(onProgress).toHaveBeenLastCalledWith(1, 1);
});
