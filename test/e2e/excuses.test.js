// @module-tag long
// A sign-off excuses what was seen, and nothing that comes later.
import { utimesSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { imagesDigest } from '../../src/model/selection';
import { planSignOff } from '../../addon/review/plan-sign-off';
import {
  BLUE,
  card,
  cardNode,
  draw,
  INK,
  PALE,
  paper,
  plainTile,
  rect,
  TEAL,
  tile,
  write,
} from '../support/drawings.js';
import { buildPages, designOf, markupOf, placeDesign, STORY_IDS } from '../support/library-pages.js';
import { frame, node, solid, text } from '../support/nodes.js';
import { makeProject } from '../support/project.js';

const [A, B, C] = STORY_IDS;
const RED = '#dc2626';
let pages;
beforeAll(async () => void (pages = await buildPages()));

const passes = (project) => project.verdict().rungs.map(({ pass }) => pass);
const byId = (list) => Object.fromEntries(list.map((page, at) => [STORY_IDS[at], page]));

test("a baseline in an export's place sees all that any baseline sees", async () => {
  const framed = (css = '', more = '') =>
    `<div style="padding: 48px; background: ${PALE}">${tile(`background: ${BLUE}; ${css}`)}</div>${more}`;
  const scrolling = (colour) =>
    tile(
      `background: ${BLUE}; overflow: auto`,
      `<div style="margin-top: 80px; height: 20px; background: ${colour}"></div>`,
    );
  const twins = [
    [framed(), framed(`outline: 2px solid ${RED}; outline-offset: 6px`)],
    [framed(), framed('box-shadow: 0 8px 8px #0008')],
    [
      framed(),
      framed('', `<div style="position: fixed; right: 0; bottom: 0; padding: 8px; background: ${RED}"></div>`),
    ],
    [tile(`background: ${BLUE}`), tile(`background: ${BLUE}; margin-left: 40px`)],
    [scrolling(INK), scrolling(RED)],
    [tile(''), tile('margin-top: 40px')],
  ];
  const project = makeProject();
  const ids = twins.map((_, at) => STORY_IDS[at]);
  for (const id of ids) await placeDesign(project, id, { png: plainTile }, false);
  await pages.run(project, byId(twins.map(([before]) => before)));
  const judged = project.outcomes();
  await project.cli('accept', ...ids, '--reason', 'bluer');
  await project.cli('accept', '--undo');
  expect(project.outcomes()).toEqual(judged);
  await project.cli('accept', ...ids, '--reason', 'bluer');
  expect(passes(project)).toEqual(ids.map(() => true));
  await pages.run(project, byId(twins.map(([before]) => before)));
  expect(passes(project)).toEqual(ids.map(() => true));
  await pages.run(project, byId(twins.map(([, after]) => after)));
  expect(passes(project)).toEqual(ids.map(() => false));
});

test('a baseline that has lost its record still has its place, and a long list is seen to its end', async () => {
  const list = (last) =>
    `<div style="height: 40px; width: 120px; overflow: auto; font: 12px/20px Inter">${'<div>Row</div>'.repeat(49)}<div>${last}</div></div>`;
  const project = makeProject();
  await pages.run(project, byId([tile('position: fixed; top: 8px'), tile(''), list('Row')]));
  await project.cli('accept', '--all', '--reason', 'first');
  for (const id of [A, B]) project.remove(`design-ref/baselines/${id}.json`);
  await pages.run(project, byId([tile('position: fixed; bottom: 8px'), tile(''), list('undefined')]));
  expect(project.verdict().rungs).toMatchObject([
    { code: 'moved' },
    { pass: true, unchecked: [{ what: "the page's colour" }] },
    { pass: false, notes: [{ text: expect.stringContaining('"Row" → "undefined"') }] },
  ]);
});

test("the layers give an export's scale and its background", async () => {
  const project = makeProject();
  const design = frame([0, 0, 120, 40], { fills: solid(TEAL) });
  project.write(`design-ref/${A}.png`, await plainTile);
  project.write(`design-ref/${A}.figma.json`, design);
  const png = draw(200, 80, rect(0, 0, 200, 80, `fill="${INK}"`) + rect(40, 20, 120, 40, `fill="${TEAL}"`));
  await placeDesign(project, B, {
    png,
    node: frame([0, 0, 200, 80], { fills: solid(INK) }, frame([40, 20, 120, 40], { fills: solid(TEAL) })),
  });
  await pages.run(project, byId([tile('width: 160px; height: 53.33px'), tile('')]));
  expect(passes(project)).toEqual([false, false]);
});

test.each([true, false])('a known value hides nothing that follows it (layers: %s)', async (withLayers) => {
  const PLUS = 'M5 11h6V5h2v6h6v2h-6v6h-2v-6H5z';
  const label = {
    png: paper(40, `<path transform="translate(8 8)" fill="${INK}" d="${PLUS}"/>${write('Add a row', 40, 8)}`),
    node: cardNode(
      40,
      frame([8, 8, 24, 24], {}, node('VECTOR', [13, 13, 14, 14], { fills: solid(INK) })),
      text([40, 8, 192, 24], 'Add a row'),
    ),
  };
  const labelled = (fill) =>
    card(
      `display: flex; gap: 8px; color: ${RED}`,
      `<svg width="24" height="24"><path fill="${fill}" d="${PLUS}"/></svg>Add a row`,
    );
  const tall = (inside) => tile('position: relative; height: 60px; overflow: hidden', inside);
  const project = makeProject();
  await placeDesign(project, A, label, withLayers);
  await placeDesign(project, B, { png: plainTile, node: frame([0, 0, 120, 40], { fills: solid(TEAL) }) }, withLayers);
  await pages.run(project, byId([labelled(INK), tall('')]));
  await project.cli('diverge', '--all', '--reason', 'agreed');
  await pages.run(project, byId([labelled(INK), tall('').replace('tile', 'panel')]));
  expect(passes(project)).toEqual([true, true]);
  await pages.run(
    project,
    byId([
      labelled('currentColor'),
      tall(`<div style="position: absolute; top: 46px; width: 100%; height: 8px; background: ${RED}"></div>`),
    ]),
  );
  expect(passes(project)).toEqual([false, false]);
  expect(project.rung(A).notes).toMatchObject([{ text: expect.stringMatching(/svg.*icon colour/) }]);
});

test('a cause excuses a new element as it looked, and outlasts a class', async () => {
  const dotted = (size, colour) =>
    card(
      'position: relative; height: 40px',
      `<i class="dot" style="position: absolute; width: ${size}px; height: ${size}px; background: ${colour}"></i>`,
    );
  const project = makeProject();
  const [dots, rows] = [[A, B], STORY_IDS.slice(2, 4)];
  for (const id of dots) await placeDesign(project, id, { png: paper(40, ''), node: cardNode(40) });
  for (const id of rows) await placeDesign(project, id, designOf('Paid'));
  const rounder = (kind) => markupOf('Paid', { radius: 16 }, kind);
  await pages.run(project, byId([dotted(6, '#999'), dotted(6, '#999'), rounder('row'), rounder('row')]));
  await project.cli('diverge', '--cause', ...project.verdict().causes.map(({ id }) => id), '--reason', 'agreed');
  await pages.run(project, byId([dotted(6, '#999'), dotted(32, RED), rounder('row'), rounder('item')]));
  expect(passes(project)).toEqual([true, false, true, true]);
});

test('a cause that is to be fixed later makes no baseline, and a line names its design', async () => {
  const project = makeProject();
  await placeDesign(project, A, designOf('Paid'));
  await pages.run(project, byId([markupOf('Paid'), markupOf('Paid')]));
  await project.cli('accept', B, '--reason', 'first');
  const changed = byId([markupOf('Paid', { radius: 16 }), markupOf('Paid', { radius: 16 })]);
  await pages.run(project, changed);
  const { rungs, causes } = project.verdict();
  const plan = planSignOff(rungs, { causes: causes.map(({ id }) => id), rungs: [], except: [], isTodo: () => true });
  expect(plan).toMatchObject({
    entries: [{ rung: { id: A }, outcome: 'known' }],
    line: { ids: [], causes: [] },
    left: [{ rung: { id: B }, why: 'no-design' }],
  });

  const seen = imagesDigest([project.rung(A)]);
  await placeDesign(project, A, designOf('Paid', { fill: '#fecaca' }));
  await pages.run(project, changed);
  expect((await project.cli('diverge', A, '--seen', seen, '--reason', 'rounder')).stderr).toContain('image-changed');
});

test('neither a stale capture nor one that lacks an image is accepted unawares', async () => {
  const project = makeProject();
  await pages.run(project, byId([tile(''), tile('', '<img src="/gone.png" width="20" height="20">')]));
  expect((await project.cli('accept', '--all', '--reason', 'all')).stdout).toMatch(
    /Left 1 rung in which a font, an image/,
  );
  expect(project.outcomes()).toEqual({ [A]: 'pass', [B]: 'skipped no-reference' });
  project.write('tokens.css', ':root {}');
  expect((await project.cli('accept', B, '--reason', 'by id')).stderr).toContain('older than an edit');
});

test('a build that lacks a committed edit is an error, and one that only predates a checkout is not', async () => {
  const project = makeProject({}, { 'src/Alert.stories.jsx': '', 'src/alert.css': 'a {}' });
  project.commit();
  const shown = { [A]: tile('') };
  utimesSync(project.path('src/alert.css'), new Date(), new Date());
  expect((await pages.run(project, shown)).exitCode).toBe(0);
  project.write('src/alert.css', 'a { color: red }');
  project.commit();
  const { exitCode, all } = await pages.run(project, shown);
  expect([exitCode, all]).toEqual([2, expect.stringMatching(/stale-build: .*src\/alert.css/)]);
});

test('undoing a rename keeps the export in charge and from prune, and a new PNG keeps the old layers', async () => {
  const project = makeProject();
  await placeDesign(project, A, designOf('Paid'));
  await pages.run(project, { [C]: markupOf('Paid', { radius: 16 }) });
  await project.cli('accept', '--renames');
  expect((await project.cli('accept', '--undo')).stdout).toMatch(
    /Took back the accept of 1 rung.*2 files restored, 2 removed.*verdict is fail/s,
  );
  await pages.cli(project, 'prune', '--delete');
  expect(project.list('design-ref/*')).toEqual([`design-ref/${A}@2x.figma.json`, `design-ref/${A}@2x.png`]);

  await project.cli('accept', '--renames');
  const layers = project.read(`design-ref/${C}@2x.figma.json`);
  project.write(`new/${C}@2x.png`, await designOf('Paid', { radius: 16 }).png);
  expect((await pages.cli(project, 'import', 'new')).stdout).toContain('figma.json.outdated');
  expect(project.read(`design-ref/${C}@2x.figma.json.outdated`)).toBe(layers);
});
