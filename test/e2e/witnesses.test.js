// Whole runs in which the layers and the pixels both have their say. The exports are drawn here, and are no Figma renders.
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { textWidth } from '../../scripts/outline-text.js';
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
  testTwins,
  TEXT,
  tile,
  write,
} from '../support/drawings.js';
import { FONT_CSS } from '../support/fonts.js';
import { judgePages, said } from '../support/markup.js';
import { frame, node, shadow, solid, stroke, text } from '../support/nodes.js';

const LONG = 'Supporting words that continue well beyond the edge';
const CUT = 'overflow: hidden; white-space: nowrap; text-overflow: ellipsis';
const plus = (x, size = 24) =>
  `<path transform="translate(${x} 8) scale(${size / 24})" fill="${BLUE}" d="M5 11h6V5h2v6h6v2h-6v6h-2v-6H5z"/>`;
const glyph = (code, colour) =>
  `<style>i::before { content: '\\${code}'; font: 24px/1 'Material Icons'; color: ${colour}; display: block; width: 24px }</style>${card('', '<i></i>')}`;
const svg = (size) =>
  card(
    'height: 40px',
    `<svg width="${size}" height="${size}" viewBox="0 8 24 24" style="display: block">${plus(0)}</svg>`,
  );
const trimmed = async (png) =>
  sharp(await png)
    .trim()
    .toBuffer();

/** A design, a right build, and wrong ones with what must be said of each. */
const CASES = {
  'a focus ring': {
    png: draw(126, 46, rect(0, 0, 126, 46, `fill="${BLUE}"`) + rect(3, 3, 120, 40, `fill="${TEAL}"`)),
    node: frame([0, 0, 120, 40], {
      fills: solid(TEAL),
      effects: [shadow(0, 0, 0, 3, BLUE)],
      absoluteRenderBounds: { x: -3, y: -3, width: 126, height: 46 },
    }),
    right: tile(`box-shadow: 0 0 0 3px ${BLUE}`),
    wrong: [[tile('box-shadow: 0 0 0 3px #dc2626'), /^layers \| .*box-shadow .*#3b82f6 → .*#dc2626$/]],
  },
  'a box with no ring': {
    png: plainTile,
    right: tile('outline: 2px solid transparent'),
    wrong: [
      [tile(`outline: 2px solid ${BLUE}; outline-offset: 2px`), /outline none → 2px #3b82f6$/],
      [tile('box-shadow: 0 4px 8px #0006'), /box-shadow none → 0px 4px 8px 0px #00000066$/],
    ],
  },
  'a border of 1.5 px': {
    png: draw(120, 40, rect(0.75, 0.75, 118.5, 38.5, `fill="${PALE}" stroke="${INK}" stroke-width="1.5"`)),
    right: tile(`background: ${PALE}; border: 1.5px solid ${INK}`),
    wrong: [[tile(`background: ${PALE}; border: .5px solid ${INK}`), /border-width 1.5px → 0.5px$/]],
  },
  'dashes that fall elsewhere': {
    png: draw(
      120,
      40,
      rect(
        1,
        1,
        118,
        38,
        `fill="${PALE}" stroke="${BLUE}" stroke-width="2" stroke-dasharray="7 5" stroke-dashoffset="3"`,
      ),
    ),
    right: tile(`background: ${PALE}; border: 2px dashed ${BLUE}`),
    wrong: [[tile(`background: ${PALE}; border: 2px solid ${BLUE}`), /border-style dashed → solid$/]],
  },
  'a solid border': {
    png: draw(120, 40, rect(1, 1, 118, 38, `fill="${PALE}" stroke="${BLUE}" stroke-width="2"`)),
    right: tile(`background: ${PALE}; border: 2px solid ${BLUE}`),
    wrong: [[tile(`background: ${PALE}; border: 2px dashed ${BLUE}`), /border-style solid → dashed$/]],
  },
  'a truncated text': {
    png: paper(40, write('Supporting words that…', 8, 8)),
    right: card('', `<div style="${CUT}">${LONG}</div>`),
    wrong: [[card('', `<div style="${CUT}">${LONG.replace('words', 'texts')}</div>`), /^(regions|ratio)/]],
  },
  'kerning and a thin underline': {
    png: paper(
      40,
      [...'AVATAR Today'].reduce(
        (all, letter, at, letters) =>
          all + write(letter, 8 + textWidth(letters.slice(0, at).join(''), 160) / 10 + at * 0.25, 8),
        '',
      ) + rect(8, 27.5, 112, 0.6, `fill="${INK}"`),
    ),
    node: cardNode(40, text([8, 8, 224, 24], 'AVATAR Today', { textDecoration: 'UNDERLINE' })),
    right: card('', '<u>AVATAR Today</u>'),
    wrong: [
      [card('', 'AVATAR Today'), /text-decoration underline → none$/],
      [card('', '<u style="text-shadow: 2px 2px red">AVATAR Today</u>'), /text-shadow none → #ff0000 2px 2px/],
      [
        card(
          'position: relative',
          `<u>AVATAR Today</u><div style="position: absolute; inset: 0 0 0 70px; background: ${PALE}"></div>`,
        ),
        /^(layers|regions|ratio)/,
      ],
    ],
  },
  'a text that wraps at another word': {
    png: paper(64, write('Supporting words that', 8, 8) + write('continue and end', 8, 32)),
    node: cardNode(64, text([8, 8, 224, 48], 'Supporting words that continue and end')),
    right: card('', 'Supporting words that continue and end'),
    wrong: [
      [
        card('', '<div style="width: 140px">Supporting words that continue and end</div>'),
        /^(size|layers|regions|ratio)/,
      ],
    ],
  },
  'a line that fills its box': {
    png: paper(40, rect(8, 10, 120, 20, `fill="${TEAL}"`) + write('Tag text', 12, 9, { fill: '#ffffff' })),
    right: card(
      'padding: 10px 8px',
      `<div style="box-sizing: border-box; width: 120px; padding-left: 4px; line-height: 20px; background: ${TEAL}; color: #fff">Tag text</div>`,
    ),
    wrong: [],
  },
  'a layer that another covers': {
    png: plainTile,
    node: frame(
      [0, 0, 120, 40],
      {},
      node('ELLIPSE', [8, 8, 24, 24], { fills: solid('#dc2626') }),
      frame([0, 0, 120, 40], { fills: solid(TEAL) }),
    ),
    right: tile(''),
    wrong: [[tile('background: #115e59'), /background #0f766e → #115e59$/]],
  },
  'a stroke that is not drawn as it is stored': {
    png: plainTile,
    node: frame([0, 0, 120, 40], { fills: solid(TEAL) }, frame([40, 10, 40, 20], stroke('#ffffff', 2))),
    right: tile(''),
    wrong: [],
  },
  'an icon font': {
    png: paper(40, plus(8)),
    right: glyph('e145', BLUE),
    wrong: [
      [glyph('e5cd', BLUE), /^regions/],
      [glyph('e145', '#dc2626'), /^regions \| .*#3b82f6 → #dc2626/],
    ],
  },
  'an icon': {
    png: paper(40, plus(8)),
    right: svg(24),
    wrong: [[svg(20), /^regions \| .*svg: size 24×24 → 20×20 px$/]],
  },
  'two labels': {
    png: paper(64, write('Cancel', 8, 8) + write('Save draft', 8, 32)),
    right: card('', '<div>Cancel</div><div>Save draft</div>'),
    wrong: [[card('', '<div>Save draft</div><div>Cancel</div>'), /order "Cancel, Save draft" → "Save draft, Cancel"$/]],
  },
  'a filled bar with one child': {
    png: draw(300, 40, rect(0, 0, 300, 40, `fill="${TEAL}"`) + rect(10, 10, 280, 20, 'fill="#fff"')),
    right: tile('width: auto; height: auto; padding: 10px', '<div style="height: 20px; background: #fff"></div>'),
    wrong: [
      [
        tile('width: auto; height: auto; padding: 32px 10px', '<div style="height: 20px; background: #fff"></div>'),
        /^size \| .*padding-block 10px → 32px$/,
      ],
    ],
  },
  'a block that a grid centres': {
    png: paper(40, write('Cancel', 8, 8)),
    right: `<style>#storybook-root { display: grid; place-items: center }</style>${card('width: auto', 'Cancel')}`,
    wrong: [
      [
        `<style>#storybook-root { display: grid; place-items: center }</style>${card('width: auto; padding-left: 16px', 'Cancel')}`,
        /padding-left 8px → 16px$/,
      ],
    ],
  },
  'a heading that is trimmed to its letters': {
    png: trimmed(draw(400, 60, write('Quarterly sales figures', 8, 8, { size: 32, height: 40 }))),
    right: `<h1 style="${TEXT}; font: 400 32px/40px Inter">Quarterly sales figures</h1>`,
    wrong: [[`<h1 style="${TEXT}; font: 600 32px/40px Inter">Quarterly sales figures</h1>`, /^(size|regions|ratio)/]],
  },
};

testTwins(CASES);

test("with the story's own words, a plain wrapper is not the component, and nothing measured is no pass", async () => {
  const button = frame(
    [0, 0, 120, 40],
    { fills: solid(TEAL), layoutSizingHorizontal: 'HUG' },
    text([8, 8, 104, 24], 'Button', { fontFamily: 'DejaVu Sans', textAutoResize: 'WIDTH_AND_HEIGHT' }),
  );
  const markup = `<div><div style="display: inline-block; padding: 8px; background: ${TEAL}; ${TEXT}; font-family: 'DejaVu Sans'">Save all the open drafts</div></div>`;
  const { rungs, project, close, url } = await judgePages(
    {
      wrapped: { png: plainTile, node: button, markup },
      blurred: { png: plainTile, node: { ...button, blendMode: 'MULTIPLY' }, markup },
    },
    { options: { match: 'styles' } },
  );
  expect(said(rungs)).toEqual({ wrapped: 'pass', blurred: 'not-measured' });
  expect(rungs.blurred).toMatchObject({ pass: null, layers: { checked: 0, unmeasured: [{ layer: 'frame' }] } });
  expect((await project.cli('run', '--url', url, 'markup--page', '--require-reference').finally(close)).exitCode).toBe(
    1,
  );
});

test("a layer's name cannot forge a line of the terminal or a command of the CI", async () => {
  const name = 'Tile\n::error::x\nPASS ##[error]y';
  const design = frame([0, 0, 120, 40], { name, fills: solid(TEAL) });
  const { project, url, close } = await judgePages({
    forged: { png: plainTile, node: design, markup: tile('background: red') },
  });
  const { all } = await project.cli('run', '--url', url, 'markup--page').finally(close);
  expect(all).toContain('Tile ::error::x PASS');
  expect(all).not.toMatch(/^\s*(::|PASS)|##\[/m);
});

test("args that switch a component's text are not judged against its default render", async () => {
  const label = text([8, 8, 224, 24], 'Cancel', {}, { componentPropertyReferences: { characters: 'Label#1:0' } });
  const node = {
    ...cardNode(40, label),
    componentPropertyDefinitions: { 'Label#1:0': { type: 'TEXT', defaultValue: 'Cancel' } },
  };
  const page = (css) => ({
    png: paper(40, write('Cancel', 8, 8)),
    node,
    markup: `<link rel="stylesheet" href="/fonts.css">${card(css, 'Save draft')}`,
  });
  const { rungs, close } = await judgePages(
    { right: page(''), wrong: page('color: #dc2626') },
    { args: { label: 'Save draft' }, extras: { '/fonts.css': ['text/css', FONT_CSS] } },
  );
  close();
  expect(said(rungs)).toEqual({ right: 'pass', wrong: expect.stringMatching(/^layers \| [^|]*#dc2626$/) });
  expect(rungs.right).toMatchObject({
    match: 'styles',
    unchecked: [{ why: expect.stringContaining('its args change') }],
  });
});
