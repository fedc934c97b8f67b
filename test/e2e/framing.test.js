// @module-tag long
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { frame, node, solid } from '../support/nodes.js';
import { judgePages, said } from '../support/markup.js';

const FILL = '#0f766e';
const draw = (width, height, shapes, scale = 2) =>
  sharp(
    Buffer.from(
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width * scale}" height="${height * scale}" viewBox="0 0 ${width} ${height}">${shapes}</svg>`,
    ),
  )
    .png()
    .toBuffer();
const shape = (x = 0, y = 0) =>
  `<rect x="${x}" y="${y}" width="200" height="100" rx="12" fill="${FILL}"/><rect x="${x + 16}" y="${y + 16}" width="40" height="20" fill="#fff"/>`;
const shadowed = (blur) =>
  draw(
    200 + 2 * blur,
    100 + 2 * blur,
    `<filter id="b" x="-1" y="-1" width="3" height="3" color-interpolation-filters="sRGB"><feGaussianBlur stdDeviation="${blur / 2}"/></filter><rect x="${blur}" y="${blur}" width="200" height="100" rx="12" opacity=".25" filter="url(#b)"/>${shape(blur, blur)}`,
  );

const CSS = `.card { position: relative; box-sizing: border-box; width: 200px; height: 100px; padding: 16px; border: 0; border-radius: 12px; background: ${FILL}; outline: none }
  .card b { display: block; width: 40px; height: 20px; background: #fff }
  .card i, .dotted::after { content: ''; position: absolute; top: -6px; right: -6px; width: 16px; height: 16px; border-radius: 50%; background: #dc2626 }`;
const card = (style = '', inside = '', name = '') =>
  `<div class="card ${name}" style="${style}"><b></b>${inside}</div>`;
const BLOCK = 'width: auto';
const plain = draw(200, 100, shape());
const dotted = draw(206, 106, `${shape(0, 6)}<circle cx="198" cy="8" r="8" fill="#dc2626"/>`);
const onCanvas = (colour) => draw(260, 140, `<rect width="260" height="140" fill="${colour}"/>${shape(20, 24)}`);

const CASES = {
  'in a modal dialog': ['<style>::backdrop { background: #0008 }</style><dialog class="card"><b></b></dialog>', plain],
  'over a sibling scrim': [
    `<div style="position: fixed; inset: 0; background: #0008"></div>${card('position: fixed; top: 80px; left: 80px')}`,
    plain,
  ],
  'on a gradient': [`<style>body { background: linear-gradient(90deg, #f00, #00f 300px) }</style>${card()}`, plain],
  'with a shadow beyond the page': [card('box-shadow: 0 0 32px #00000040'), shadowed(32)],
  'with a shadow, in fullscreen': [
    `<style>body { padding: 0 !important }</style>${card(`${BLOCK}; box-shadow: 0 0 12px #00000040`)}`,
    shadowed(12),
  ],
  'with a child that overhangs': [card(BLOCK, '<i></i>'), dotted],
  'with an ::after that overhangs': [card(BLOCK, '', 'dotted'), dotted],
  'as a block, at 1x with no suffix': [card(BLOCK), draw(200, 100, shape(), 1), ''],
  'as a block, at 512w': [card(BLOCK), draw(200, 100, shape(), 2.56), '@512w'],
  'in a 400 px decorator': [`<div style="width: 400px">${card(BLOCK)}</div>`, plain],
  'with a margin in the export': [card(), onCanvas('none')],
  'as a block, with a margin in the export': [card(BLOCK), onCanvas('none')],
  "on the story's dark canvas": [`<div style="background: #111; padding: 32px">${card()}</div>`, plain],
  "on the export's dark canvas": [card(), onCanvas('#1e1e1e')],
  'at 0.5x': [card(), draw(200, 100, shape(), 0.5), '@0.5x'],
};

const casesWith = (css) =>
  Object.fromEntries(
    Object.entries(CASES).map(([name, [markup, png, suffix]]) => [
      name,
      { markup: `<style>${CSS} ${css}</style>${markup}`, png, suffix },
    ]),
  );
const each = (value) => Object.fromEntries(Object.keys(CASES).map((name) => [name, value]));

test('a correct card passes however it is framed, and so does its baseline', async () => {
  const { rungs, project, run, close } = await judgePages(casesWith(''));
  expect(said(rungs)).toEqual(each('pass'));
  expect(rungs["on the export's dark canvas"].unchecked).toMatchObject([{ what: 'what lies around it' }]);

  await project.cli('accept', 'markup--page', '--reason', 'as designed');
  const again = Object.values(await run().finally(close));
  expect(again.map(({ id, code, reference }) => [id, code, reference.kind])).toEqual(
    Object.values(rungs).map(({ id }) => [id, '', 'baseline']),
  );
});

test('a canvas that shows only in rounded corners is painted behind it, with layers too', async () => {
  const png = draw(200, 100, `<rect width="200" height="100" fill="#fff1c2"/>${shape()}`);
  const dot = node('RECTANGLE', [16, 16, 40, 20], { fills: solid('#ffffff') });
  const layers = frame([0, 0, 200, 100], { fills: solid(FILL), cornerRadius: 12 }, dot);
  const page = (style) => ({ markup: `<style>${CSS}</style>${card(style)}`, png, node: layers });
  const ringed = {
    ...page('background: #1e3a8a; box-shadow: inset 0 0 0 1px #1e3a8a'),
    node: { ...layers, strokes: solid(FILL), strokeWeight: 1, strokeAlign: 'INSIDE' },
  };
  const { rungs, close } = await judgePages({ right: page(), square: page('border-radius: 4px'), ringed });
  close();
  expect(said(rungs)).toEqual({
    right: 'pass',
    square: expect.stringMatching(/border-radius 12px → 4px/),
    ringed: expect.stringMatching(/background #0f766e → #1e3a8a/),
  });
});

test.each([
  ['.card { border-radius: 4px }', /^(regions|ratio) \| .*border-radius 1[2-4]px → 4px/],
  ['.card { padding-top: 24px }', /^(regions|ratio) \| .*(padding(-top|-block)? 16px → 24px|moved 8 px down)/],
])('each framing fails its twin with %s', async (css, note) => {
  const { rungs, close } = await judgePages(casesWith(css));
  close();
  expect(said(rungs)).toEqual(each(expect.stringMatching(note)));
});

test("a wrong size is the UI's failure, unless the export is plainly of something else", async () => {
  const page = (style) => `<style>${CSS}</style>${card(style)}`;
  const { rungs, close } = await judgePages({
    doubled: { markup: page('zoom: 2'), png: draw(200, 100, shape(), 0.5), suffix: '@0.5x' },
    taller: { markup: page('height: 112px'), png: plain },
    other: {
      markup: page(),
      png: draw(
        48,
        300,
        '<circle cx="24" cy="24" r="24" fill="#dc2626"/><rect y="60" width="48" height="240" fill="#eee"/>',
      ),
    },
  });
  close();
  expect(said(rungs)).toEqual({
    doubled: expect.stringMatching(/^size \| ./),
    taller: 'size | div.card: height 100px → 112px',
    other: 'reference-mismatch | the image: size 48×300 → 200×100 px',
  });
});
