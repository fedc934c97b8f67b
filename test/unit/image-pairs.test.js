// Named pairs of images, with the exact count of differing pixels and the exact regions under each rule.
import { expect, test, vi } from 'vitest';
import { compareExactly, compareLoosely } from '../../src/compare/compare';
import { filled, paste } from '../../src/image/pixels';
import { fromHex } from '../../src/model/colour';

vi.mock('../../src/compare/export/survey-pool', () => import('../support/survey-in-place.js'));

const FACTS = { framing: { scale: 1 }, origin: { x: 0, y: 0 }, backdrop: '#ffffff', masks: [] };
const box = (x, y, width, height) => ({ x, y, width, height });

function image(...paints) {
  const canvas = filled({ width: 100, height: 50 }, [255, 255, 255]);
  for (const [colour, area] of paints) paste(canvas, filled(area, fromHex(colour)), area);
  return canvas;
}

const BUTTON = box(10, 10, 40, 20);
const button = ['#2563eb', BUTTON];
const HAIRLINE = box(5, 40, 90, 1);

test.each([
  ['button-unchanged', [button], [button], 0, [], []],
  ['button-one-shade-darker', [button], [['#1d4ed8', BUTTON]], 0, [BUTTON], [BUTTON]],
  ['button-red', [button], [['#dc2626', BUTTON]], 800, [BUTTON], [BUTTON]],
  [
    'button-shifted-1px',
    [button],
    [['#2563eb', box(11, 10, 40, 20)]],
    40,
    [box(10, 10, 1, 20), box(50, 10, 1, 20)],
    [],
  ],
  [
    'button-shifted-3px',
    [button],
    [['#2563eb', box(13, 10, 40, 20)]],
    120,
    [box(10, 10, 3, 20), box(50, 10, 3, 20)],
    [box(10, 10, 3, 20), box(50, 10, 3, 20)],
  ],
  ['pale-hairline-missing', [['#d9d9d9', HAIRLINE]], [], 90, [HAIRLINE], [HAIRLINE]],
  [
    'hairline-between-two-rows',
    [['#b3b3b3', box(5, 40, 90, 2)]],
    [['#676767', HAIRLINE]],
    180,
    [box(5, 40, 90, 2)],
    [],
  ],
  ['lone-pixel', [button], [button, ['#000000', box(70, 20, 1, 1)]], 1, [box(70, 20, 1, 1)], []],
])('%s', async (_, before, after, differing, againstBaseline, againstExport) => {
  const pair = [image(...before), image(...after), FACTS];
  const exact = await compareExactly(...pair, true);
  expect([Math.round(exact.ratio * 5000), exact.regions]).toEqual([differing, againstBaseline]);
  expect((await compareLoosely(...pair, { unmasked: true })).regions).toEqual(againstExport);
});
