// @module-tag long
// Designs and CSS are edited apart and together, and each difference must say which side moved.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { drawNode, nodeOf } from '../../scripts/draw-node.js';
import { makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

const [SEED, CASES] = [Number(process.env.SEED ?? 37), Number(process.env.CASES ?? 6)];

/** The first value, the design's after one edit and after two, and the code's own. */
const VALUES = {
  'background-color': ['#dbeafe', '#dcfce7', '#fef3c7', '#fce7f3'],
  'border-radius': [4, 10, 16, 22],
  color: ['#1e3a8a', '#14532d', '#7c2d12', '#86198f'],
};
/** Which of those the design and the page end with. */
const EDITS = {
  none: { design: 0, page: 0 },
  followed: { design: 2, page: 2 },
  design: { design: 2, page: 0, moved: 'design' },
  'design, of which the page followed half': { design: 2, page: 1, moved: 'design' },
  code: { design: 0, page: 3, moved: 'code' },
  both: { design: 2, page: 3, moved: 'both' },
};
const edit = fc.constantFrom(...Object.values(EDITS));
const cases = fc.sample(fc.record({ 'background-color': edit, 'border-radius': edit, color: edit }), {
  seed: SEED,
  numRuns: CASES,
});
const valuesOf = (edits, pick) => Object.keys(VALUES).map((name) => VALUES[name][pick(edits[name])]);

const designOf = ([fill, radius, colour]) =>
  nodeOf({
    name: 'Tile',
    fill,
    radius,
    padding: [20, 40],
    children: [{ name: 'Label', text: 'Hello', size: 20, lineHeight: 24, weight: 600, colour }],
  });
const markupOf = ([fill, radius, colour]) =>
  `<div class="tile" style="display: inline-block; padding: 20px 40px; border-radius: ${radius}px; background: ${fill}; color: ${colour}; font: 600 20px/24px Inter">Hello</div>`;

test.for(['with layers', 'with a PNG alone'])(
  'each difference says who moved, %s',
  async (kind, { onTestFinished }) => {
    const [site, project] = [await serveFixtures(), makeProject()];
    onTestFinished(site.close);
    const show = (pick) => {
      const modes = cases.map((edits, at) => [`m${at}`, { markup: markupOf(valuesOf(edits, pick)) }]);
      site.knobs = { parameters: { designGate: { modes: Object.fromEntries(modes) } } };
    };
    const cli = (...args) => project.cli(...args, '--url', site.url);
    show(({ page }) => page);
    for (const step of [0, 1, 2]) {
      for (const [at, edits] of cases.entries()) {
        const node = designOf(valuesOf(edits, ({ design }) => Math.min(design, step)));
        const stem = `${step ? 'exports' : 'design-ref'}/markup--page--m${at}@2x`;
        project.write(`${stem}.png`, await drawNode(node));
        if (kind === 'with layers') project.write(`${stem}.figma.json`, node);
      }
      // The first version is committed by hand, and the clone that is judged has no commit but its last.
      if (step)
        expect((await cli('import', 'exports')).stdout).toMatch(
          kind === 'with layers' ? /#\w+ → #\w+|px → / : /changed in/,
        );
    }
    project.commit();
    await cli('run', 'markup--page');

    const movesOf = (at) =>
      project.rung(`markup--page--m${at}`).changes.map(({ property, moved }) => [property, moved]);
    const expected = (edits, keep = () => true) =>
      Object.entries(edits).flatMap(([name, { moved }]) => (moved && keep(moved) ? [[name, moved]] : []));
    const found = () => cases.map((_, at) => movesOf(at).sort());
    expect(found()).toEqual(cases.map((edits) => expected(edits)));

    await project.cli('diverge', '--moved', 'design', '--todo', '--reason', 'the design changed');
    await cli('run', 'markup--page');
    expect(found()).toEqual(cases.map((edits) => expected(edits, (moved) => moved !== 'design')));
  },
);
