// @module-tag long
// Several styles can make one difference go. The note must name the one that is wrong, and no other.
import { textWidth } from '../../scripts/outline-text.js';
import { expect, test } from 'vitest';
import { card, cardNode, draw, INK, paper, rect, TEAL, testTwins, TEXT, tile, write } from '../support/drawings.js';
import { FONT_CSS } from '../support/fonts.js';
import { judgePages, said } from '../support/markup.js';
import { frame, node, shadow, solid, stroke, text } from '../support/nodes.js';

const VARIABLE = /'Fluid'.*?url\((.*?)\)/.exec(FONT_CSS)[1];
const only = (note) => new RegExp(`^(regions|ratio|size|layers) \\| [^|]*${note}[^|]*$`);

const field = (width) =>
  card(
    'display: grid; gap: 8px',
    `Label<div class="control" style="height: 40px; border-radius: 8px; background: #fff; box-shadow: inset 0 0 0 ${width}px #b3b3b3"></div>Hint`,
  );
const button = (words) =>
  `<span class="button" style="display: inline-block; padding: 8px 12px; background: #e3e3e3; ${TEXT}">${words}</span>`;
const BUTTON_WIDTH = Math.ceil(textWidth('Sign in', 16)) + 24;
const input = (shadow) =>
  `<div class="field" style="width: 240px; ${TEXT}">Email<div class="control" style="box-sizing: border-box; height: 40px; border: 1px solid #c4c4c4; background: #fff; box-shadow: ${shadow}"></div></div>`;
const band = (fill) =>
  card(
    'display: flex; gap: 8px',
    `<i style="width: 60px; height: 40px; background: ${fill}"></i><b style="width: 60px; padding: 4px 0; border-radius: 2px; background: ${fill}"><u style="display: block; height: 32px; background: ${TEAL}"></u></b>`,
  );
const hero = (lineHeight) =>
  card(
    'display: grid; gap: 32px; padding: 40px 8px',
    `<div>Title<p style="margin: 8px 0 0; font: 32px/${lineHeight}px Inter">Subtitle</p></div><i style="height: 24px; background: ${TEAL}"></i>`,
  );
const hint = (colour) =>
  `<style>:root { --line: #767676; --muted: #757575 }</style>${card(`color: ${colour}`, 'Supporting words')}`;
// A little smaller and heavier than the design's typeface, so that it passes once it is set a pixel larger.
const tag = (family) =>
  `<style>@font-face { font-family: Smaller; src: url(${VARIABLE}); size-adjust: 94%; font-weight: 415 }</style>${card(`font-family: ${family}`, 'Spring')}`;

testTwins({
  'a stroke that is too wide, which also moves the edges that are found': {
    png: paper(
      120,
      write('Label', 8, 8) + rect(8, 40, 224, 40, 'rx="8" fill="#fff" stroke="#b3b3b3"') + write('Hint', 8, 88),
    ),
    right: field(1),
    wrong: [[field(2), only('border-width 1px → 2px')]],
  },
  'other words, which also take other room': {
    png: draw(BUTTON_WIDTH, 40, rect(0, 0, BUTTON_WIDTH, 40, 'fill="#e3e3e3"') + write('Sign in', 12, 8)),
    right: button('Sign in'),
    wrong: [[button('Sign up'), /^(?!.*(padding|moved|room)).*wording differs/]],
  },
  'a shadow that is too faint to see, and still has its room in the export': {
    png: draw(244, 67, write('Email', 2, 0) + rect(2.5, 24.5, 239, 39, 'fill="#fff" stroke="#c4c4c4"')),
    right: input('0 1px 2px #e4e5e73d'),
    wrong: [[input('0 4px 8px #0000001f'), /^(?!.*(padding|moved|room|none →)).*its shadow differs/]],
  },
  'a fill of which one box shows only a rim': {
    png: paper(
      56,
      rect(8, 8, 60, 40, 'fill="#d0bcff"') +
        rect(76, 8, 60, 40, 'rx="2" fill="#d0bcff"') +
        rect(76, 12, 60, 32, `fill="${TEAL}"`),
    ),
    right: band('#d0bcff'),
    wrong: [[band('#a78bfa'), only('background #d0bcff → #a78bfa, as in 1 other element')]],
  },
  'one line whose height moves all below it': {
    png: paper(
      206,
      write('Title', 8, 40) +
        write('Subtitle', 8, 72, { size: 32, height: 38 }) +
        rect(8, 142, 224, 24, `fill="${TEAL}"`),
    ),
    right: hero(38),
    wrong: [[hero(44), only('line-height 38px → 44px')]],
  },
  'a text colour that two tokens all but share': {
    png: paper(40, write('Supporting words', 8, 8, { fill: '#757575' })),
    right: hint('var(--muted)'),
    wrong: [[hint(INK), /text colour #757575 → #1e1e1e$/]],
  },
  'a short word in a narrower typeface': {
    png: paper(40, write('Spring', 8, 8)),
    right: tag('Inter'),
    wrong: [[tag('Smaller'), only('font-family Inter → Smaller')]],
  },
});

const search = (colour) =>
  `<style>input::placeholder { color: ${colour} }</style>${card('', `<input placeholder="Search" style="display: block; width: 224px; height: 24px; padding: 0; border: 0; background: none; ${TEXT}">`)}`;
const SEARCH = { png: paper(40, write('Search', 8, 8, { fill: '#757575' })), right: search('#757575') };
const chip = (css) =>
  `<div class="chip" style="box-sizing: border-box; width: 120px; padding: 8px; background: #dbeafe; ${TEXT}; ${css}">Save</div>`;
const CHIP = {
  png: draw(120, 40, rect(0, 0, 120, 40, 'fill="#dbeafe"') + write('Save', 8, 8)),
  node: frame([0, 0, 120, 40], { fills: solid('#dbeafe') }, text([8, 8, 104, 24], 'Save')),
};
const SHADOW = '0 2px 4px #00000040';
const raised = (shadows, css = '') =>
  `<div class="raised" style="height: 40px; background: ${TEAL}; box-shadow: ${shadows}; ${css}"></div>`;
function raisedDesign(rim) {
  const [width, height] = [200 + 2 * rim, 40 + 2 * rim];
  const blur = '<filter id="a" x="-1" y="-1" width="3" height="3"><feGaussianBlur stdDeviation="2"/></filter>';
  const shapes = [
    rect(4, 4, width, height, 'opacity=".25" filter="url(#a)"'),
    rect(4, 2, width, height, `fill="${INK}"`),
    rect(4 + rim, 2 + rim, 200, 40, `fill="${TEAL}"`),
  ];
  return {
    png: draw(width + 8, height + 8, blur + shapes.join('')),
    node: frame([0, 0, 200, 40], {
      fills: solid(TEAL),
      effects: [shadow(0, 2, 4, 0, '#00000040')],
      ...(rim && stroke(INK, rim, 'OUTSIDE')),
      absoluteRenderBounds: { x: -4 - rim, y: -2 - rim, width: width + 8, height: height + 8 },
    }),
  };
}
const DOT = '<circle cx="20" cy="20" r="8" fill="#fff"/>';
const faded = (opacity) =>
  tile(`opacity: ${opacity}`, `<svg width="40" height="40" style="display: block">${DOT}</svg>`);
const PADDED = {
  layoutMode: 'VERTICAL',
  layoutSizingVertical: 'HUG',
  paddingLeft: 8,
  paddingTop: 8,
  paddingRight: 8,
  paddingBottom: 8,
};
/** The room comes from an element that paints nothing, so no picture can show that the padding is right. */
const row = (room, colour = INK) =>
  card(
    `color: ${colour}`,
    `Title<div style="width: 24px; height: 24px; background: ${TEAL}"></div><div class="room" style="height: ${room}"></div>`,
  );
const ROW = paper(64, write('Title', 8, 8) + rect(8, 32, 24, 24, `fill="${TEAL}"`));

testTwins({
  "a placeholder's own colour": { ...SEARCH, wrong: [[search('#b91c1c'), only('text colour #757575 → #b91c1c')]] },
  "a placeholder's own colour, with layers": {
    ...SEARCH,
    node: cardNode(40, text([8, 8, 224, 24], 'Search', {}, { fills: solid('#757575') })),
    wrong: [[search('#b91c1c'), only('text colour #757575 → #b91c1c')]],
  },
  'a ring in the colour of the wrong fill': {
    ...CHIP,
    right: chip('box-shadow: inset 0 0 0 1px #dbeafe'),
    wrong: [
      [chip('background: #fde68a; box-shadow: inset 0 0 0 1px #fde68a'), only('background #dbeafe → #fde68a')],
      [chip('background: #fde68a; box-shadow: inset 0 0 0 1px #b91c1c'), /border none → 1px #b91c1c/],
    ],
  },
  'a width that is read once the font is right': {
    ...CHIP,
    node: { ...CHIP.node, ...PADDED, layoutSizingHorizontal: 'FIXED' },
    right: chip(''),
    wrong: [
      [chip('width: auto; position: absolute; font-size: 8px'), /^(?=.*font-size 16px → 8px).*width 120px → 3[345]/],
    ],
  },
  "a block's width, when its shadow is wrong": {
    ...raisedDesign(0),
    right: raised(SHADOW),
    wrong: ['none', '0 4px 16px #00000040'].map((other) => [raised(other), only('box-shadow')]),
  },
  'the same, with a stroke around it': {
    ...raisedDesign(1),
    right: [raised(`0 0 0 1px ${INK}, 0 2px 4px 1px #00000040`), raised(SHADOW, `border: 1px solid ${INK}`)],
    wrong: [[raised('none'), /^(?!.*width).*box-shadow/]],
  },
  'an opacity that an icon inherits': {
    png: draw(120, 40, `<g opacity=".4">${rect(0, 0, 120, 40, `fill="${TEAL}"`)}${DOT}</g>`),
    node: frame(
      [0, 0, 120, 40],
      { fills: solid(TEAL), opacity: 0.4 },
      node('VECTOR', [12, 12, 16, 16], { fills: solid('#ffffff') }),
    ),
    right: faded(0.4),
    wrong: [[faded(0.6), only('opacity 0.4 → 0.6$')]],
  },
  'room that no padding of the layers has': {
    png: ROW,
    node: {
      ...cardNode(64, text([8, 8, 224, 24], 'Title'), frame([8, 32, 24, 24], { fills: solid(TEAL) })),
      ...PADDED,
    },
    right: row('0'),
    wrong: [[row('3px', '#b91c1c'), /^(?!.*padding).*(height|room)/]],
  },
});

testTwins(
  {
    'a filter over the right colours': {
      ...CHIP,
      right: chip(''),
      wrong: [
        [chip('filter: brightness(1)'), /^not-measured$/],
        [chip('filter: brightness(0.4)'), only('filter none → brightness\\(0.4\\)')],
      ],
    },
  },
  { match: 'styles' },
);

test('a known estimate is let go once the fault that it stood for is fixed', async () => {
  const markup = `<link rel="stylesheet" href="/own.css">${row('var(--room, 3px)', '#b91c1c')}`;
  const extras = { '/own.css': ['text/css', ''] };
  const { project, run, rungs, close } = await judgePages({ row: { markup, png: ROW } }, { extras });
  expect(said(rungs).row).toMatch(/padding-bottom \d+px → 8px/);
  await project.cli('diverge', '--all', '--todo', '--reason', 'later');
  extras['/own.css'][1] = ':root { --room: 0 }';
  expect(said(await run().finally(close)).row).toMatch(/^diverged/);
});

test('the patch of a known difference hides no other fault of its element', async () => {
  const page = (name, css) => ({
    ...CHIP,
    markup: `<link rel="stylesheet" href="/own.css"><div class="${name}">${chip(css)}</div>`,
  });
  const ringed = (fill, ring) => `background: ${fill}; box-shadow: inset 0 0 0 1px ${ring}, var(--more, 0 0 #0000)`;
  const extras = { '/own.css': ['text/css', ''] };
  const pages = {
    fill: page('ringed', ringed('#fde68a', '#fde68a')),
    ring: page('ringed', ringed('#dbeafe', '#b91c1c')),
    shadow: page('shadowed', 'box-shadow: inset 0 4px 6px #0006'),
  };
  const { project, run, close } = await judgePages(pages, { extras });
  await project.cli('diverge', '--all', '--reason', 'agreed');
  expect(Object.values(await run()).map(({ pass }) => pass)).toEqual([true, true, true]);
  extras['/own.css'][1] = '.ringed { --more: inset 0 4px 6px #0006 } .shadowed .chip { filter: brightness(0.5) }';
  const shadowed = expect.stringMatching(only('box-shadow none → '));
  expect(said(await run().finally(close))).toEqual({
    fill: shadowed,
    ring: shadowed,
    shadow: expect.stringMatching(/^(layers|ratio|regions) \|/),
  });
});
