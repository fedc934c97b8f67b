import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countDiffering } from '../../src/compare/odiff';
import { diffRatio } from '../../src/compare/ratio';
import { filled, paste } from '../../src/image/pixels';
import { encode } from '../../src/image/png';
import { commandOf, descendantsOf } from '../support/processes.js';

const SIZE = { width: 40, height: 30 };
const side = fc.integer({ min: 1, max: 10 });
const patch = fc.record({
  x: fc.nat(30),
  y: fc.nat(20),
  width: side,
  height: side,
  colour: fc.tuple(fc.nat(255), fc.nat(255), fc.nat(255)),
});

function painted(patches) {
  const image = filled(SIZE, [240, 240, 240]);
  for (const { colour, ...box } of patches) paste(image, filled(box, colour), box);
  return image;
}

test('the ratio of the rows and columns that differ is that of the whole images', () =>
  fc.assert(
    fc.asyncProperty(fc.array(patch, { maxLength: 20 }), fc.array(patch, { maxLength: 3 }), async (shared, added) => {
      const [a, b] = [painted(shared), painted([...shared, ...added])];
      expect(await diffRatio(a, b)).toBe((await countDiffering(await encode(a), await encode(b))) / (40 * 30));
    }),
    { seed: 7, numRuns: 60 },
  ));

test('counts that are asked for together are each their own, also after one that fails', async () => {
  const blank = await encode(painted([]));
  const bar = (width) => encode(painted([{ x: 5, y: 5, width, height: 10, colour: [0, 0, 0] }]));
  const others = [await bar(4), Buffer.from('no picture'), await bar(8), blank];
  const counts = others.map((other) => countDiffering(blank, other).catch(({ code }) => code));
  expect(await Promise.all(counts)).toEqual([40, 'differ-unavailable', 80, 0]);
});

test('an odiff that has ended between two counts is started again', async () => {
  const blank = await encode(painted([]));
  await countDiffering(blank, blank);
  const pid = descendantsOf(process.pid).find((one) => commandOf(one).includes('odiff'));
  process.kill(Number(pid));
  await expect.poll(() => commandOf(pid)).toBe('');
  expect(await countDiffering(blank, blank)).toBe(0);
});
