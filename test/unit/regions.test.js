import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { padPair, surveyExport } from '../../src/compare/export/survey';
import { exactChanges } from '../../src/compare/marks';
import { withMasks } from '../../src/compare/masks';
import { regionsOf } from '../../src/compare/regions';
import { move } from '../../src/model/geometry';
import { toHex } from '../../src/model/colour';
import { colourAt, differenceWithin, eachPixel, filled, inkBox } from '../../src/image/pixels';

fc.configureGlobal({ seed: 20260301, numRuns: 150 });

const SIZE = { width: 48, height: 40 };
const level = fc.integer({ min: 0, max: 255 });
const colour = fc.tuple(level, level, level);
const noise = fc
  .uint8Array({ minLength: 48 * 40 * 3, maxLength: 48 * 40 * 3 })
  .map((bytes) => ({ ...SIZE, data: Buffer.from(bytes) }));
const rectangle = (least) =>
  fc.record({
    x: fc.integer({ min: 2, max: 24 }),
    y: fc.integer({ min: 2, max: 20 }),
    width: fc.integer({ min: least, max: 20 }),
    height: fc.integer({ min: least, max: 16 }),
  });

function painted(image, box, paint) {
  const data = Buffer.from(image.data);
  eachPixel(image, box, (x, y) => data.set(paint, (y * image.width + x) * 3));
  return { ...image, data };
}

const shifted = ([red, green, blue], by) => [red, green + (green + by > 255 ? -by : by), blue];
function regions(reference, candidate, foreign) {
  if (!foreign) return regionsOf(exactChanges(reference, candidate), 1);
  const facts = {
    framing: { scale: 1 },
    origin: { x: 0, y: 0 },
    backdrop: toHex(colourAt(reference, 0, 0)),
    masks: [],
  };
  const { deviations, pad } = surveyExport(padPair(reference, candidate, facts), facts, { unmasked: true });
  return deviations.map(({ region }) => move(region, -pad, -pad));
}

describe.each([
  ['a baseline', false, 1],
  ['an export', true, 7],
])('against %s', (_, foreign, faintest) => {
  test('an image equals itself', () => {
    fc.assert(
      fc.property(noise, (image) => void expect(regions(image, image, foreign)).toEqual([])),
      { numRuns: 30 },
    );
  });

  test('a painted rectangle of any visible contrast is found where it was painted', () => {
    fc.assert(
      fc.property(colour, fc.integer({ min: faintest, max: 127 }), rectangle(3), (paper, contrast, box) => {
        const blank = filled(SIZE, paper);
        const marked = painted(blank, box, shifted(paper, contrast));
        expect(regions(blank, marked, foreign)).toEqual([box]);
        expect(regions(marked, blank, foreign)).toEqual([box]);
      }),
    );
  });

  test('masked pixels never matter', () => {
    fc.assert(
      fc.property(colour, colour, rectangle(1), (paper, paint, mask) => {
        const candidate = filled(SIZE, paper);
        expect(regions(withMasks(painted(candidate, mask, paint), candidate, [mask]), candidate, foreign)).toEqual([]);
      }),
    );
  });
});

const white = filled(SIZE, [255, 255, 255]);

test('one pixel is a region against a baseline, unless it is mere rounding', () => {
  const dot = { x: 9, y: 9, width: 1, height: 1 };
  expect(regions(white, painted(white, dot, [255, 250, 255]), false)).toEqual([dot]);
  expect(regions(white, painted(white, dot, [255, 254, 255]), false)).toEqual([]);
});

test('an edge may move one pixel against an export, and not three', () => {
  const block = (x) => painted(white, { x, y: 10, width: 20, height: 20 }, [0, 0, 0]);
  expect(regions(block(10), block(11), true)).toEqual([]);
  expect(regions(block(10), block(13), true)).toHaveLength(2);
});

test('what is drawn over a mask still counts', () => {
  const badge = { x: 10, y: 10, width: 6, height: 6 };
  const candidate = painted(white, badge, [200, 0, 0]);
  expect(regions(withMasks(white, candidate, [{ x: 4, y: 4, width: 30, height: 30 }]), candidate, true)).toEqual([
    badge,
  ]);
});

test('the crop is the box around what was painted', () => {
  fc.assert(
    fc.property(
      colour,
      rectangle(1),
      (paper, box) => void expect(inkBox(painted(filled(SIZE, paper), box, shifted(paper, 1)), paper)).toEqual(box),
    ),
  );
});

test('a box beside the image, or with no width, holds no difference', () => {
  const [white, black] = [255, 0].map((level) => filled({ width: 8, height: 8 }, [level, level, level]));
  for (const box of [
    { x: 20, y: 0, width: 4, height: 4 },
    { x: 2, y: 0, width: 0, height: 4 },
  ])
    expect(differenceWithin(white, black, box)).toBe(0);
});
