// @module-tag long
// Any one further change that would fail without a divergence still fails with it, and only that change is noted.
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { buildPages, designOf, markupOf, OTHER_ICONS, placeDesign, STORY_IDS } from '../support/library-pages.js';
import { makeProject } from '../support/project.js';

/** For each value: the one that is agreed, those of a further change, and what a note on it says. */
const VALUES = {
  fill: ['#bfdbfe', ['#e0e7ff', '#c7d2fe'], /background/],
  ink: ['#111827', ['#7c2d12'], /text colour/],
  size: [18, [15, 17], /font-size/],
  weight: [600, [500, 700], /font-weight/],
  spacing: [1, [0.3, 0.6], /letter-spacing/],
  radius: [16, [9, 2], /border-radius/],
  padding: [24, [17, 20], /padding/],
  gap: [4, [13, 16], /gap/],
  icon: [OTHER_ICONS[0], [OTHER_ICONS[1]], /svg\.icon/],
  iconColour: ['#dc2626', ['#0f766e'], /svg\.icon/],
  dot: ['#ca8a04', ['#15803d'], /div\.dot.*background/],
};
const WORDS = 'Payment received';
const name = fc.constantFrom(...Object.keys(VALUES));
const drawn = fc.sample(fc.tuple(name, name, fc.nat(1)), {
  seed: Number(process.env.SEED ?? 20261229),
  numRuns: Number(process.env.KNOWN_CASES ?? 6),
});
// An icon must not hide among moved pixels, and a value that was agreed must not move on.
const CASES = [
  ['padding', 'icon', 0],
  ['size', 'icon', 0],
  ['icon', 'icon', 0],
  ['padding', 'padding', 0],
  ['fill', 'gap', 0],
  ...drawn,
].map(([agreed, further, pick], at) => ({
  id: STORY_IDS[at],
  title: `${agreed}, then ${further}`,
  agreed: { [agreed]: VALUES[agreed][0] },
  further: { [further]: VALUES[further][1].at(pick) ?? VALUES[further][1][0] },
  note: VALUES[further][2],
}));

let pages;
beforeAll(async () => void (pages = await buildPages()));

test.each([
  ['layers', true],
  ['a PNG alone', false],
])('with %s', { timeout: 1_200_000 }, async (_, withLayers) => {
  const project = makeProject();
  for (const { id } of CASES) await placeDesign(project, id, designOf(WORDS), withLayers);
  const run = async (changesOf) => {
    await pages.run(project, Object.fromEntries(CASES.map((one) => [one.id, markupOf(WORDS, changesOf(one))])));
    return CASES.map(({ id }) => project.rung(id));
  };
  const alone = await run(({ further }) => further);
  expect(alone.filter(({ pass }) => !pass).length).toBeGreaterThan(CASES.length / 2);
  expect((await run(({ agreed }) => agreed)).filter(({ pass }) => pass)).toEqual([]);
  await project.cli('diverge', '--all', '--reason', 'agreed');
  project.remove('.design-gate');
  expect((await run(({ agreed }) => agreed)).map(({ reason }) => reason)).toEqual(CASES.map(() => 'diverged: agreed'));

  const both = await run(({ agreed, further }) => ({ ...agreed, ...further }));
  const wrong = CASES.flatMap(({ title, note }, at) => {
    const notes = both[at].notes.map(({ text }) => text);
    const isRight = both[at].pass === false && notes.length > 0 && notes.every((text) => note.test(text));
    return alone[at].pass || isRight
      ? []
      : [`${title}: ${both[at].code} ${notes.join(' | ')} (alone: ${alone[at].notes[0]?.text})`];
  });
  expect(wrong).toEqual([]);
});
