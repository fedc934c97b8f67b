// @module-tag long
import sharp from 'sharp';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

let site;
beforeAll(async () => void (site = await serveFixtures()));
beforeEach(() => void (site.knobs = {}));
afterAll(() => site.close());

const run = (project, ...args) => project.cli('run', '--url', site.url, ...args);
const otherThan = (project, outcome) => Object.entries(project.outcomes()).filter(([, said]) => !outcome.test(said));
const notesOf = (project, id) => project.rung(id).notes.map(({ text }) => text);

const PANE = { width: 242, height: 122 };
const GAP = 17;

test('what is scrolled out of sight inside an element is captured alike each time, and a change in it is named', async () => {
  const project = makeProject();
  await run(project, 'scrolling--*');
  expect(project.verdict().rungs).toHaveLength(16);
  expect(otherThan(project, /no-reference/)).toEqual([]);
  expect(project.rung('scrolling--list').capture).toMatchObject({ width: 242, height: PANE.height + GAP + 348 });
  expect(project.rung('scrolling--both-ways').capture).toMatchObject({ width: 700, height: PANE.height + GAP + 300 });
  const unchecked = project.verdict().rungs.filter((rung) => rung.unchecked?.length);
  expect(unchecked).toMatchObject([{ id: 'scrolling--endless', capture: { height: PANE.height + GAP + 120 * 120 } }]);
  const sheetsOf = (id) =>
    sharp(project.path(`.design-gate/rungs/scrolling--${id}/candidate.png`))
      .extract({ left: 0, top: PANE.height + GAP, width: 240, height: 600 })
      .raw()
      .toBuffer();
  expect((await sheetsOf('menu-that-closes--hovered')).equals(await sheetsOf('menu-that-closes'))).toBe(true);
  await project.cli('accept', '--all', '--reason', 'first');

  await run(project, 'scrolling--*');
  expect(otherThan(project, /^pass$/)).toEqual([]);

  site.knobs = { mark: '#be123c' };
  await run(project, 'scrolling--*');
  expect(otherThan(project, /^fail (ratio|regions)$/)).toEqual([]);
  for (const { id, notes, regions } of project.verdict().rungs.filter(({ id }) => !/endless|lazy/.test(id))) {
    expect(notes, id).toMatchObject([
      { text: expect.stringMatching(/^div.(chip|dot): background #0f766e → #be123c$/) },
    ]);
    expect(Math.abs(notes[0].box.x - regions[0].x) + Math.abs(notes[0].box.y - regions[0].y), id).toBeLessThan(4);
  }
});

test('a change that shows both in the picture and in the sheet gets one note', async () => {
  const project = makeProject();
  await run(project, 'scrolling--partly-scrolled');
  await project.cli('accept', '--all', '--reason', 'first');
  site.knobs = { style: { background: '#7c3aed' } };
  await run(project, 'scrolling--partly-scrolled');
  expect(project.rung('scrolling--partly-scrolled').regions).toHaveLength(2);
  expect(notesOf(project, 'scrolling--partly-scrolled')).toEqual(['div.chip: background #334155 → #7c3aed']);
});

test('there is no sheet with unroll off, outside the crop, or against an export, and a baseline in its place has one', async () => {
  const declare = (id, options) => ({ id, story: 'scrolling--list', ...options });
  const design = await sharp({ create: { ...PANE, channels: 3, background: '#e2e8f0' } })
    .png()
    .toBuffer();
  const project = makeProject(
    { rungs: [declare('off', { unroll: false }), declare('cropped', { crop: '.row' }), declare('designed')] },
    { 'design-ref/designed@1x.png': design },
  );
  await run(project, 'off', 'cropped', 'designed');
  expect(project.rung('off').capture).toMatchObject(PANE);
  // The scrollbar takes 15 px of the pane.
  expect(project.rung('cropped').capture).toMatchObject({ width: 225, height: 30 });
  expect(project.rung('designed')).toMatchObject({ pass: false, capture: PANE, reference: { kind: 'export' } });

  await project.cli('accept', 'designed', '--reason', 'agreed');
  await run(project, 'designed');
  expect(project.rung('designed')).toMatchObject({
    pass: true,
    capture: { height: PANE.height + GAP + 348 },
    reference: { kind: 'baseline' },
  });
});
