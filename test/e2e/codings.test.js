// Every way that Figma can say a thing, against every way that CSS can, by the layers alone.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { compareLayers } from '../../src/compare/layers/compare-layers';
import { compareStyles } from '../../src/compare/layers/lists';
import { layersOf } from '../../src/references/figma/layers';
import { frame, linear, node, shadow, solid, stroke, text } from '../support/nodes.js';
import { openScenePage } from '../support/scene-page.js';

const THEMES = {
  light: { page: '#ffffff', card: '#f1f5f9', ink: '#1e1e1e' },
  dark: { page: '#0b0b0f', card: '#27272a', ink: '#fafafa' },
};
const [BLUE, RED, GREEN] = ['#3b82f6', '#dc2626', '#16a34a'];
const BOX = [20, 20, 120, 40];
const AT = 'position: absolute; box-sizing: border-box; left: 20px; top: 20px; width: 120px; height: 40px';

const tile = (keys, ...children) => frame(BOX, { fills: solid(GREEN), cornerRadius: 8, ...keys }, ...children);
const div = (css, inside = '') =>
  `<div class="t" style="${AT}; background: ${GREEN}; border-radius: 8px; ${css}">${inside}</div>`;
const after = (css, own = '') => `<style>.t::after { content: ''; position: absolute; ${css} }</style>${div(own)}`;
const line = (css) =>
  `<div style="position: absolute; box-sizing: border-box; left: 20px; width: 120px; ${css}"></div>`;
const words = (css, inside = 'Save draft') =>
  `<div style="position: absolute; left: 20px; top: 20px; width: 160px; font: 16px/24px Inter; color: var(--ink); ${css}">${inside}</div>`;
const label = ({ ink }, style, keys) => text([20, 20, 160, 24], 'Save draft', style, { fills: solid(ink), ...keys });

/**
 * `figma` and `css` all paint the same. `var(--v)` is `right` in them, and as `wrong` must give exactly one change, whose
 * property matches `property`.
 */
const TABLE = (theme) => ({
  'a ring': {
    right: BLUE,
    wrong: RED,
    property: /^(box-shadow|(border|outline)-color)$/,
    figma: [
      tile({ effects: [shadow(0, 0, 0, 3, BLUE)] }),
      tile(stroke(BLUE, 3, 'OUTSIDE')),
      [tile(), frame([17, 17, 126, 46], { cornerRadius: 11, ...stroke(BLUE, 3) })],
    ],
    css: [
      div('box-shadow: 0 0 0 3px var(--v)'),
      div('box-shadow: 0 0 #0000, 0 0 #0000, 0 0 0 3px var(--v), 0 0 #0000'),
      div('outline: 3px solid var(--v)'),
      after('inset: -3px; border: 3px solid var(--v); border-radius: 11px'),
      div('left: 17px; top: 17px; width: 126px; height: 46px; border: 3px solid var(--v); border-radius: 11px'),
    ],
  },
  'an offset ring': {
    right: BLUE,
    wrong: RED,
    property: /^(box-shadow|(border|outline)-color)$/,
    figma: [
      tile({ effects: [shadow(0, 0, 0, 4, BLUE), shadow(0, 0, 0, 2, theme.card)] }),
      [tile(), frame([16, 16, 128, 48], { cornerRadius: 12, ...stroke(BLUE, 2) })],
    ],
    css: [
      div('box-shadow: 0 0 0 2px var(--card), 0 0 0 4px var(--v)'),
      div('outline: 2px solid var(--v); outline-offset: 2px'),
      after('inset: -4px; border: 2px solid var(--v); border-radius: 12px'),
    ],
  },
  'a stroke of 1.5 px': {
    right: '1.5px',
    wrong: '1px',
    property: /^(box-shadow|(border|outline)-width)$/,
    figma: [tile(stroke(BLUE, 1.5)), tile({ effects: [shadow(0, 0, 0, 1.5, BLUE, 'INNER_SHADOW')] })],
    css: [
      div(`border: var(--v) solid ${BLUE}`),
      div(`box-shadow: inset 0 0 0 var(--v) ${BLUE}`),
      div(`outline: var(--v) solid ${BLUE}; outline-offset: calc(-1 * var(--v))`),
      div(
        '',
        `<fieldset style="position: absolute; inset: 0; margin: 0; border: var(--v) solid ${BLUE}; border-radius: inherit"></fieldset>`,
      ),
    ],
  },
  'a hairline': {
    right: '0.5px',
    wrong: '1px',
    property: /^border-width$/,
    figma: [tile(stroke(BLUE, 0.5))],
    css: [div(`border: var(--v) solid ${BLUE}`)],
  },
  'a dashed stroke': {
    right: 'dashed',
    wrong: 'solid',
    property: /^(border|outline)-style$/,
    figma: [tile({ ...stroke(BLUE, 2), strokeDashes: [4, 4] })],
    css: [div(`border: 2px var(--v) ${BLUE}`), div(`outline: 2px var(--v) ${BLUE}; outline-offset: -2px`)],
  },
  'a divider': {
    right: BLUE,
    wrong: RED,
    property: /^(box-shadow|(background|border(-top|-bottom)?)-color)$/,
    figma: [
      node('LINE', [20, 60, 120, 0], stroke(BLUE, 1, 'CENTER')),
      node('LINE', [20, 59, 120, 0], { ...stroke(BLUE, 1, 'CENTER'), rotation: Math.PI }),
      node('RECTANGLE', [20, 59, 120, 1], { fills: solid(BLUE) }),
      frame(BOX, { ...stroke(BLUE, 1), individualStrokeWeights: { top: 0, right: 0, bottom: 1, left: 0 } }),
      frame(BOX, { fills: solid(theme.card), effects: [shadow(0, -1, 0, 0, BLUE, 'INNER_SHADOW')] }),
    ],
    css: [
      '<hr style="position: absolute; left: 20px; top: 59px; width: 120px; margin: 0; border: 0; border-top: 1px solid var(--v)">',
      line('top: 59px; height: 1px; background: var(--v)'),
      line('top: 20px; height: 40px; border-bottom: 1px solid var(--v)'),
      line('top: 20px; height: 40px; box-shadow: inset 0 -1px 0 var(--v)'),
      line('top: 59px; height: 20px; border-top: 1px solid var(--v)'),
    ],
  },
  'an upright divider': {
    right: BLUE,
    wrong: RED,
    property: /color$/,
    figma: [
      node('LINE', [20, 20, 0, 40], { ...stroke(BLUE, 2, 'CENTER'), rotation: Math.PI / 2 }),
      node('LINE', [22, 20, 0, 40], { ...stroke(BLUE, 2, 'CENTER'), rotation: -Math.PI / 2 }),
    ],
    css: [
      line('top: 20px; width: 2px; height: 40px; background: var(--v)'),
      line('top: 20px; height: 40px; border-left: 2px solid var(--v)'),
    ],
  },
  'round corners': {
    right: '8px',
    wrong: '6px',
    property: /^border-radius$/,
    figma: [
      tile(),
      frame(BOX, { clipsContent: true, cornerRadius: 8 }, tile({ cornerRadius: 0 })),
      node('GROUP', BOX, {}, node('RECTANGLE', BOX, { isMask: true, cornerRadius: 8 }), tile({ cornerRadius: 0 })),
    ],
    css: [
      div('border-radius: var(--v)'),
      div(
        'background: none; overflow: hidden; border-radius: var(--v)',
        `<div style="height: 100%; background: ${GREEN}"></div>`,
      ),
      `<x-tile><template shadowrootmode="open">${div('border-radius: var(--v)')}</template></x-tile>`,
    ],
  },
  'two round corners': {
    right: '8px',
    wrong: '4px',
    property: /^border-radius$/,
    figma: [
      tile({ rectangleCornerRadii: [0, 8, 8, 0] }),
      tile({ rectangleCornerRadii: [8, 8, 0, 0], rotation: Math.PI / 2 }),
    ],
    css: [div('border-radius: 0 var(--v) var(--v) 0')],
  },
  'a circle with a hole': {
    right: BLUE,
    wrong: RED,
    property: /^border-color$/,
    figma: [
      node('ELLIPSE', [20, 20, 40, 40], stroke(BLUE, 4)),
      node('ELLIPSE', [20, 20, 40, 40], {
        fills: solid(BLUE),
        arcData: { startingAngle: 0, endingAngle: 2 * Math.PI, innerRadius: 0.8 },
      }),
    ],
    css: ['50%', 'calc(infinity * 1px)'].map((radius) =>
      div(`width: 40px; background: none; border: 4px solid var(--v); border-radius: ${radius}`),
    ),
  },
  'a see-through fill': {
    right: '#1d4ed8',
    wrong: '#1d4ee8',
    property: /^background-color$/,
    figma: [tile({ fills: solid('#1d4ed8', { opacity: 0.2 }) }), tile({ fills: solid('#1d4ed8'), opacity: 0.2 })],
    css: [
      div('background: color-mix(in oklab, var(--v) 20%, transparent)'),
      div('background: rgb(from var(--v) r g b / 20%)'),
      div('background: var(--v); opacity: .2'),
      after('inset: 0; border-radius: inherit; background: var(--v); opacity: .2', 'background: none'),
    ],
  },
  'a faded box': {
    right: '.4',
    wrong: '.6',
    property: /^opacity$/,
    figma: [tile({ opacity: 0.4, ...stroke(BLUE, 1) })],
    css: [div(`opacity: var(--v); border: 1px solid ${BLUE}`)],
  },
  'a gradient': {
    right: RED,
    wrong: '#f97316',
    property: /^background-image$/,
    figma: [
      tile({
        fills: linear(
          [BLUE, RED],
          [
            [0, 0.5],
            [1, 0.5],
            [0, 1],
          ],
        ),
      }),
      tile({
        fills: linear(
          [RED, BLUE],
          [
            [1, 0],
            [0, 0],
            [1, -1],
          ],
        ),
      }),
    ],
    css: [
      `to right, ${BLUE}, var(--v)`,
      `90deg, ${BLUE} 0%, var(--v) 120px`,
      `to left in oklab, var(--v), ${BLUE}`,
    ].map((inside) => div(`background: linear-gradient(${inside})`)),
  },
  'a shadow': {
    right: '8px',
    wrong: '6px',
    property: /^box-shadow$/,
    figma: [
      tile({ effects: [shadow(0, 4, 8, 0, '#00000040')] }),
      frame(BOX, { effects: [shadow(0, 4, 8, 0, '#00000040')] }, tile()),
    ],
    css: [div('box-shadow: 0 4px var(--v) #00000040'), div('filter: drop-shadow(0 4px calc(var(--v) / 2) #00000040)')],
  },
  'one fill in several boxes': {
    right: GREEN,
    wrong: RED,
    property: /^background-color$|^$/,
    isMany: true,
    figma: [tile({ cornerRadius: 0 }), [20, 60, 100].map((x) => frame([x, 20, 40, 40], { fills: solid(GREEN) }))],
    css: [
      div('border-radius: 0; background: var(--v)'),
      `<table style="${AT}; border-spacing: 0"><tr>${'<td style="background: var(--v)"></td>'.repeat(2)}</tr></table>`,
    ],
  },
  'a semibold face': {
    right: 'Inter',
    wrong: '"DejaVu Serif"',
    property: /^font-family$/,
    figma: [label(theme, { fontWeight: 600 })],
    css: [words('font-family: var(--v); font-weight: 600')],
    alsoRight: [
      words('font-family: BrandSans; font-weight: 600'),
      words('font-family: BrandSans; font-weight: 700'),
      words('font-family: Inter-SemiBold'),
      words('font-family: Fluid; font-weight: 600'),
      words("font-family: Fluid; font-variation-settings: 'wght' 600"),
    ],
  },
  ...Object.fromEntries(
    ['Inter', 'DejaVu Serif', 'Liberation Mono'].map((fontFamily) => [
      `the size of ${fontFamily}`,
      {
        right: '12px',
        wrong: '13px',
        property: /^font-size$/,
        figma: [label(theme, { fontFamily, fontSize: 12 })],
        css: [
          words(`font-family: '${fontFamily}'; font-size: var(--v)`),
          words(`font: calc(var(--v) / .75)/32px '${fontFamily}'; transform: scale(.75); transform-origin: 0 0`),
          words(`font: calc(var(--v) * 2)/48px '${fontFamily}'; scale: .5; transform-origin: 0 0; width: 320px`),
        ],
      },
    ]),
  ),
  'a pale text': {
    right: BLUE,
    wrong: RED,
    property: /^color$/,
    figma: [label({ ink: BLUE }, {}, { opacity: 0.5 }), label({ ink: `${BLUE}80` })],
    css: [
      words('color: var(--v); opacity: .5'),
      words('color: color-mix(in srgb, var(--v) 50%, transparent)'),
      `<style>::placeholder { color: var(--v); opacity: .5 }</style>${words('', '<input placeholder="Save draft" style="all: unset; display: block; width: 160px">')}`,
    ],
  },
  'a superscript': {
    right: 'var(--ink)',
    wrong: RED,
    property: /^color$/,
    figma: [
      label(
        theme,
        {},
        {
          characters: 'Area m2',
          characterStyleOverrides: [0, 0, 0, 0, 0, 0, 1],
          styleOverrideTable: { 1: { fontVariantPosition: 'SUPER' } },
        },
      ),
    ],
    css: [words('', 'Area m<sup style="line-height: 0; color: var(--v)">2</sup>')],
  },
  'trimmed leading on two lines': {
    right: '24px',
    wrong: '28px',
    property: /^line-height$/,
    figma: [
      text([20, 26.2, 160, 35.6], 'Save draft\nand close', { leadingTrim: 'CAP_HEIGHT' }, { fills: solid(theme.ink) }),
    ],
    css: [words('line-height: var(--v); white-space: pre-line', 'Save draft\nand close')],
  },
  'paragraph spacing': {
    right: '16px',
    wrong: '17px',
    property: /^font-size$/,
    isMany: true,
    figma: ['HEIGHT', 'NONE'].map((textAutoResize) =>
      text(
        [20, 20, 160, 56],
        'Save draft\nand close',
        { paragraphSpacing: 8, textAutoResize },
        { fills: solid(theme.ink) },
      ),
    ),
    css: [words('font-size: var(--v)', '<p style="margin: 0 0 8px">Save draft</p><p style="margin: 0">and close</p>')],
  },
  'an icon': {
    right: BLUE,
    wrong: RED,
    property: /^icon-color$/,
    figma: [
      frame([20, 20, 24, 24], {}, node('VECTOR', [25, 25, 14, 14], { fills: solid(BLUE) })),
      text([20, 20, 24, 24], 'add', { fontFamily: 'Material Icons', fontSize: 24 }, { fills: solid(BLUE) }),
    ],
    css: [
      '<svg style="position: absolute; left: 20px; top: 20px; fill: var(--v)" width="24" height="24"><path d="M5 11h6V5h2v6h6v2h-6v6h-2v-6H5z"/></svg>',
      words("font: 24px/1 'Material Icons'; color: var(--v)", 'add'),
      `<style>i::before { content: '\\e145' }</style>${words("font: 24px/1 'Material Icons'; color: var(--v)", '<i style="font-style: normal"></i>')}`,
    ],
  },
});

let page;
beforeAll(async () => (page = await openScenePage()));
afterAll(() => page.close());

const designOf = (inside, { card }, keys) =>
  layersOf(frame([0, 0, 200, 100], { fills: solid(card), ...keys }, ...[inside].flat())).root;
const pageOf = (html, value, theme) =>
  page.factsOf(
    `<div style='position: relative; width: 200px; height: 100px; background: var(--card); --card: ${theme.card}; --ink: ${theme.ink}; --v: ${value}'>${html}</div>`,
    theme.page,
  );
const byStyles = (root, facts) => compareStyles({ root, facts, ignored: [] });
const said = ({ changes }) => changes.map(({ kind, property, from, to }) => `${property ?? kind} ${from} → ${to}`);

describe.each(Object.entries(THEMES))('on %s', (_, theme) => {
  test.each(Object.entries(TABLE(theme)))(
    '%s is the same in every coding, and differs by just one altered value',
    async (_name, row) => {
      const wrongs = [];
      for (const html of [...row.css, ...(row.alsoRight ?? [])]) {
        const [right, wrong] = [await pageOf(html, row.right, theme), await pageOf(html, row.wrong, theme)];
        for (const [way, design] of row.figma.map((one) => designOf(one, theme)).entries()) {
          const [same, other] = [compareLayers(design, right), compareLayers(design, wrong)];
          const isNamed = ({ property, from, to }) => row.property.test(property ?? '') && (!property || from !== to);
          const isOne =
            other.changes.length > 0 && (row.isMany || other.changes.length === 1) && other.changes.every(isNamed);
          if (same.changes.length) wrongs.push(`design ${way} differs from ${html}: ${said(same)}`);
          if (!isOne && row.css.includes(html)) wrongs.push(`design ${way} against altered ${html}: ${said(other)}`);
        }
      }
      expect(wrongs).toEqual([]);
    },
  );
});

const { light } = THEMES;

test.each([
  [700, 'font-family: Inter; font-weight: 700', 'font-weight 700 → 600'],
  [400, 'font-family: OnlyRegular; font-weight: 700', 'font-weight 400 → 700'],
  [700, 'font-family: OnlyRegular; font-weight: 700', 'font-weight 700 → 400'],
  [400, 'font-family: Inter-SemiBold', 'font-weight 400 → 600'],
  [600, "font-family: Fluid; font-weight: 600; font-variation-settings: 'wght' 500", 'font-weight 600 → 500'],
])('a design of weight %i is held against the face that is drawn for %s', async (fontWeight, css, change) => {
  const facts = await pageOf(words(css), '', light);
  expect(said(compareLayers(designOf(label(light, { fontWeight }), light), facts))).toEqual([change]);
});

describe("with the story's own words", () => {
  const row = (at, fill = GREEN, keys) =>
    frame(
      [0, at * 44, 200, 40],
      { fills: solid(fill), layoutSizingVertical: 'FIXED', ...keys },
      text([8, at * 44 + 8, 160, 24], `Item ${at}`),
    );
  const list = (rows) =>
    layersOf(frame([0, 0, 200, rows.length * 44 - 4], { layoutMode: 'VERTICAL', itemSpacing: 4 }, ...rows)).root;
  const built = (...styles) =>
    page.factsOf(
      `<div style="display: grid; gap: 4px; width: 200px">${styles.map((css, at) => `<div style="display: grid; align-items: center; box-sizing: border-box; height: 40px; padding: 0 8px; background: ${GREEN}; color: #1e1e1e; font: 16px/24px Inter; ${css}">Own ${'words'.slice(at)}</div>`).join('')}</div>`,
    );
  const seven = list([0, 1, 2, 3, 4, 5, 6].map((at) => row(at, at ? GREEN : BLUE)));

  test('a list may have more or fewer items, and another one selected', async () => {
    const selected = `background: ${BLUE}`;
    expect(said(byStyles(seven, await built(selected, '', '')))).toEqual([]);
    expect(said(byStyles(seven, await built('', '', selected)))).toEqual([]);
    expect(said(byStyles(list([row(0), row(1)]), await built('', '', '', '')))).toEqual([]);
    expect(said(byStyles(seven, await built(selected, '', `background: ${RED}`)))).toEqual([
      `background-color ${GREEN} → ${RED}`,
    ]);
  });

  test.each([
    ['a fixed height', {}, 'height: 64px', 'height 40px → 64px'],
    [
      'dashes',
      { ...stroke(BLUE, 1), strokeDashes: [2, 2] },
      `outline: 1px solid ${BLUE}; outline-offset: -1px`,
      'outline-style dashed → solid',
    ],
    [
      'a fill under a picture',
      {},
      `background: radial-gradient(#fff1, #fff0) ${RED}`,
      `background-color ${GREEN} → ${RED}`,
    ],
  ])('%s is measured', async (_, keys, css, change) => {
    expect(said(byStyles(layersOf(row(0, GREEN, keys)).root, await built(css)))).toEqual([change]);
  });

  test('a frame with a mask still has its words checked', async () => {
    const masked = row(0);
    masked.children.unshift(node('VECTOR', [0, 0, 200, 40], { isMask: true }));
    expect(said(byStyles(layersOf(masked).root, await built(`color: ${RED}`)))).toEqual([`color #1e1e1e → ${RED}`]);
  });

  test('a layer that a property hides may be absent, and no other', async () => {
    const withIcon = (keys) => {
      const design = row(0);
      design.children.push(frame([170, 8, 24, 24], keys, node('VECTOR', [175, 13, 14, 14], { fills: solid(BLUE) })));
      return layersOf(design).root;
    };
    const facts = await built('');
    const optional = byStyles(withIcon({ componentPropertyReferences: { visible: 'Has icon#1:0' } }), facts);
    expect([optional.changes, optional.unmeasured.length]).toEqual([[], 1]);
    expect(byStyles(withIcon({}), facts).changes).toMatchObject([{ kind: 'missing' }]);
  });
});
