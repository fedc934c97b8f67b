import { expect, test } from 'vitest';
import { Run } from '../../src/engine/run';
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
