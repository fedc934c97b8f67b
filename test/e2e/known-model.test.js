// @module-tag long
// No sequence of edits, sign-offs, renames, new designs and merges ends in a pass for a picture that nobody has seen.
import { cpSync } from 'node:fs';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { draw, PALE, rect, TEAL } from '../support/drawings.js';
import { buildPages, OTHER_ICONS, placeDesign, STORY_IDS } from '../support/library-pages.js';
import { frame, node, solid } from '../support/nodes.js';
import { makeProject } from '../support/project.js';

const [PLUS, BLUE, RED] = ['M5 11h6V5h2v6h6v2h-6v6h-2v-6H5z', '#2563eb', '#dc2626'];
const ROWS = [0, 1, 2];

/** Three like fields and an icon, in a story of their own. It knows what differs, and what somebody has agreed. */
class Story {
  wrong = new Set();
  agreed = new Set();
  name = 'field';
  radius = 4;

  constructor(at) {
    this.ids = STORY_IDS.slice(2 * at, 2 * at + 2);
    this.withLayers = at % 2 === 0;
  }

  /** A difference is agreed with the value that the design had. */
  differences = () => [...this.wrong].map((part) => (part.startsWith('row') ? `${part} from ${this.radius}` : part));
  unseen = () => this.differences().filter((one) => !this.agreed.has(one));

  markup() {
    const fields = ROWS.map(
      (row) =>
        `<div class="${this.name}" style="height: 32px; margin-bottom: 8px; background: ${TEAL}; border-radius: ${this.wrong.has(`row ${row}`) ? 16 : this.radius}px"></div>`,
    );
    const path = `<path fill-rule="evenodd" fill="${this.wrong.has('colour') ? RED : BLUE}" d="${this.wrong.has('shape') ? OTHER_ICONS[1] : PLUS}"/>`;
    return `<div style="box-sizing: border-box; width: 160px; padding: 8px; background: ${PALE}">${fields.join('')}<svg class="icon" width="24" height="24" style="display: block">${path}</svg></div>`;
  }

  place(project) {
    const fields = ROWS.map((row) => [8, 8 + 40 * row, 144, 32]);
    const shapes = fields.map((box) => rect(...box, `rx="${this.radius}" fill="${TEAL}"`));
    const png = draw(
      160,
      160,
      `${rect(0, 0, 160, 160, `fill="${PALE}"`)}${shapes.join('')}<path transform="translate(8 128)" fill="${BLUE}" d="${PLUS}"/>`,
    );
    const layers = frame(
      [0, 0, 160, 160],
      { fills: solid(PALE) },
      ...fields.map((box) => node('RECTANGLE', box, { name: 'Field', fills: solid(TEAL), cornerRadius: this.radius })),
      node('INSTANCE', [8, 128, 24, 24], { name: 'Icon' }, node('VECTOR', [13, 133, 14, 14], { fills: solid(BLUE) })),
    );
    return placeDesign(project, this.ids[0], { png, node: layers }, this.withLayers);
  }
}

const toggle = (part) => (story) => void (story.wrong.delete(part) || story.wrong.add(part));
const EDITS = {
  ...Object.fromEntries([...ROWS.map((row) => `row ${row}`), 'colour', 'shape'].map((part) => [part, toggle(part)])),
  class: (story) => void (story.name += 'x'),
  design(story, project) {
    story.radius = story.radius === 4 ? 8 : 4;
    return story.place(project);
  },
  rename: (story) => void story.ids.reverse(),
};
const SIGN_OFFS = ['none', 'diverge', 'on two branches'];

const STEPS = Number(process.env.KNOWN_STEPS ?? 3);
const step = fc.tuple(fc.subarray(Object.keys(EDITS), { minLength: 1, maxLength: 2 }), fc.constantFrom(...SIGN_OFFS));
/** Each is taken with layers and without. */
const SEQUENCES = [
  [
    [['row 0'], 'diverge'],
    [['row 0', 'row 2'], 'none'],
    [['row 0', 'row 1', 'row 2'], 'none'],
  ],
  [
    [['row 1'], 'on two branches'],
    [['class'], 'none'],
    [['row 0'], 'none'],
  ],
  [
    [['colour'], 'diverge'],
    [['shape'], 'none'],
    [['shape', 'rename'], 'none'],
  ],
  ...fc.sample(fc.array(step, { minLength: STEPS, maxLength: STEPS }), {
    seed: Number(process.env.SEED ?? 20261231),
    numRuns: Number(process.env.KNOWN_SEQUENCES ?? 2),
    unbiased: true,
  }),
].flatMap((steps) => [steps, steps]);

let pages;
beforeAll(async () => void (pages = await buildPages()));

test('a story passes if and only if each difference was agreed in its place', { timeout: 3_600_000 }, async () => {
  const project = makeProject();
  const stories = SEQUENCES.map((_, at) => new Story(at));
  for (const story of stories) await story.place(project);
  const faults = [];
  for (let at = 0; at < STEPS; at++) {
    const steps = SEQUENCES.map((sequence) => sequence[at] ?? [[], 'none']);
    for (const [index, story] of stories.entries())
      for (const edit of steps[index][0]) await EDITS[edit](story, project);
    await pages.run(project, Object.fromEntries(stories.map((story) => [story.ids[0], story.markup()])));
    await project.cli('accept', '--renames');

    for (const [index, story] of stories.entries()) {
      const { pass, changes } = project.rung(story.ids[0]);
      const unseen = story.unseen();
      const isOfIcon = ({ element }) => /svg|path/.test(element);
      const rows = changes
        .filter((change) => !isOfIcon(change))
        .map(({ region }) => `row ${Math.floor(region.y / 80)}`);
      const blamesAgreed =
        rows.some((row) => !unseen.some((one) => one.startsWith(row))) ||
        (changes.some(({ to }) => to === RED) && !unseen.includes('colour'));
      // A shape is agreed as it looks, and so in one colour. With a PNG alone, its colour is a part of that look.
      const isSettled = !story.wrong.has('shape') && !story.agreed.has('shape');
      if (pass ? unseen.length : (isSettled && !unseen.length) || blamesAgreed)
        faults.push(
          `${JSON.stringify(SEQUENCES[index].slice(0, at + 1))} ${story.withLayers ? 'with' : 'without'} layers: ${pass ? 'passes' : 'fails'} with [${unseen}] unseen: ${changes.map(({ element, to, region }) => `${element} ${to} ${region.y}`)}`,
        );
    }

    const signing = (ways) =>
      stories.filter((story, index) => ways.includes(steps[index][1]) && !project.rung(story.ids[0]).pass);
    const [branch, twice, all] = [makeProject(null), signing(['on two branches']), signing(SIGN_OFFS.slice(1))];
    cpSync(project.dir, branch.dir, { recursive: true });
    for (const [where, some] of [
      [branch, twice],
      [project, all],
    ].filter(([, some]) => some.length))
      expect((await where.cli('diverge', ...some.map(({ ids }) => ids[0]), '--reason', `step ${at}`)).stderr).toBe('');
    if (twice.length) cpSync(branch.path('design-ref/known'), project.path('design-ref/known'), { recursive: true });
    for (const story of all) for (const one of story.differences()) story.agreed.add(one);
  }
  expect(faults).toEqual([]);
});
