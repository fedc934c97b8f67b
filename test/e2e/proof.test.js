// What a layer or the pixels propose is a difference only once it is proved.
import sharp from 'sharp';
import { describe } from 'vitest';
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
import { frame, linear, node, solid, stroke, text } from '../support/nodes.js';

const RED = '#dc2626';
const fill = (colour) => `fill="${colour}"`;
const box = (place, colour, keys) => node('RECTANGLE', place, { fills: solid(colour), ...keys });
const at = (x, y, width, height, css, inside = '') =>
  `<div class="part" style="position: absolute; box-sizing: border-box; left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px; ${css}">${inside}</div>`;
const stage = (height, inside) => card(`position: relative; height: ${height}px`, inside);
const circle = (x, colour) => `<circle cx="${x + 20}" cy="28" r="20" ${fill(colour)}/>`;
const CROSS = 'M0 5h5V0h4v5h5v4H9v5H5V9H0z';
const cross = (size) =>
  `<svg width="${size}" height="${size}" viewBox="-2 -2 18 18" style="display: block"><path d="${CROSS}" ${fill(BLUE)}/></svg>`;
const tick = (colour) =>
  `<style>.part::after { content: ''; position: absolute; left: 5px; top: 1px; width: 6px; height: 10px; box-sizing: border-box; border: solid ${colour}; border-width: 0 2px 2px 0; transform: rotate(45deg) }</style>${stage(32, at(8, 8, 16, 16, `background: ${TEAL}`))}`;
const tooltip = (left) =>
  `<div class="tip" style="position: relative; width: 120px; height: 32px; background: ${INK}"><svg width="12" height="6" style="position: absolute; top: 100%; left: ${left}px"><path d="M0 0h12L6 6z" ${fill(INK)}/></svg></div>`;
const table = (colour) =>
  card(
    '',
    `<style>td { padding: 0; width: 99px; height: 31px; border: 1px solid ${colour} }</style><table style="border-collapse: collapse">${'<tr><td></td><td></td></tr>'.repeat(2)}</table>`,
  );
const field = (css, fillColour = '#fff') =>
  `<div class="field" style="width: 240px; ${TEXT}"><div class="label" style="line-height: 22px; ${css}">Account name</div><div style="margin-top: 8px; height: 40px; box-sizing: border-box; padding: 8px; line-height: 24px; background: ${PALE}">${fillColour}</div></div>`;
const fieldDesign = (words) => ({
  png: draw(
    240,
    70,
    write('Account name', 0, 0, { height: 22 }) + rect(0, 30, 240, 40, fill(PALE)) + (words && write(words, 8, 38)),
  ),
  node: frame(
    [0, 0, 240, 70],
    { layoutMode: 'VERTICAL', itemSpacing: 8 },
    text([0, 0, 240, 22], 'Account name', { lineHeightPx: 22 }),
    frame([0, 30, 240, 40], { fills: solid(PALE) }, ...(words ? [text([8, 38, 224, 24], words)] : [])),
  ),
  right: field('', words),
  wrong: [[field('line-height: normal', words), /line-height 22px → normal$/]],
});
const GREEK = 'Καλημέρα κόσμε';
const greek = (css) => card('', `<div style="font-family: Inter, 'DejaVu Sans'; ${css}">${GREEK}</div>`);

const hairline = (colour) =>
  `<style>.part::after { content: ''; position: absolute; box-sizing: border-box; left: 0; top: 0; width: 200%; height: 200%; border: 1px solid ${colour}; transform: scale(.5); transform-origin: 0 0 }</style>${stage(40, at(8, 8, 100, 24, ''))}`;
const PLAIN_LETTERS = {
  png: paper(40, write('Save all drafts', 8, 8)),
  right: card('', 'Save all drafts'),
  wrong: [
    [card(`text-shadow: 0 1px 1px ${RED}`, 'Save all drafts'), /^\w+ \| [^|]*text-shadow none → #dc2626 0px 1px 1px$/],
    [card('word-spacing: 4px', 'Save all drafts'), /^\w+ \| [^|]*word-spacing 0px → 4px$/],
    [`<style>.card::first-letter { color: ${RED} }</style>${card('', 'Save all drafts')}`, /^regions \| (?!.*wording)/],
  ],
};

describe('with layers', () => {
  testTwins({
    'a colour that is a few levels off': {
      png: plainTile,
      node: frame([0, 0, 120, 40], { fills: solid(TEAL) }),
      right: tile(''),
      wrong: [
        [tile('background: #0f766c'), /^layers \| .*background #0f766e → #0f766c$/],
        [tile('background: #0f766c !important'), /^layers \| .*background #0f766e → #0f766c$/],
      ],
    },
    'a node that misdescribes its render': {
      png: plainTile,
      node: frame([0, 0, 120, 40], { fills: solid('#0f7672'), cornerRadius: 4 }),
      right: [tile(''), tile(`background: ${TEAL} !important`)],
      wrong: [[tile('background: #0f7672'), /^regions \| .*background #0f766e → #0f7672$/]],
    },
    'a value that paints nothing': {
      png: paper(40, rect(8, 8, 100, 24, fill(TEAL))),
      node: cardNode(40, box([20, 12, 40, 16], RED), box([8, 8, 100, 24], TEAL)),
      right: stage(40, at(20, 12, 40, 16, `background: ${BLUE}`) + at(8, 8, 100, 24, `background: ${TEAL}`)),
      wrong: [
        [
          stage(40, at(20, 12, 40, 16, `z-index: 1; background: ${BLUE}`) + at(8, 8, 100, 24, `background: ${TEAL}`)),
          /^layers/,
        ],
      ],
    },
    'a pale box': {
      png: paper(40, rect(8, 8, 100, 24, fill('#edf1f5'))),
      node: cardNode(40, box([8, 8, 100, 24], '#edf1f5')),
      right: stage(40, at(8, 8, 100, 24, 'background: #edf1f5')),
      wrong: [[stage(40, ''), /^layers \| layer "rectangle" is missing$/]],
    },
    'a rectangle built as a shadow': {
      png: paper(72, rect(24, 16, 100, 48, fill(BLUE)) + rect(8, 8, 100, 48, fill(TEAL))),
      node: cardNode(72, box([24, 16, 100, 48], BLUE), box([8, 8, 100, 48], TEAL)),
      right: stage(72, at(8, 8, 100, 48, `background: ${TEAL}; box-shadow: 16px 8px ${BLUE}`)),
      wrong: [[stage(72, at(8, 8, 100, 48, `background: ${TEAL}`)), /^layers \| layer "rectangle" is missing$/]],
    },
    'an icon around its inner frame': {
      png: paper(34, `<path transform="translate(10 10)" d="${CROSS}" ${fill(BLUE)}/>`),
      node: cardNode(34, frame([10, 10, 14, 14], {}, node('VECTOR', [12, 12, 10, 10], { fills: solid(BLUE) }))),
      right: card('', cross(18)),
      wrong: [[stage(34, cross(24)), /^(layers|regions)/]],
    },
    'a fill that is all but clear': {
      png: draw(
        120,
        40,
        `<linearGradient id="g"><stop stop-color="${TEAL}"/><stop offset="1" stop-color="${BLUE}"/></linearGradient>${rect(0, 0, 120, 40, 'fill="url(#g)"')}${rect(20.5, 8.5, 79, 23, 'fill="none" stroke="#fff"')}`,
      ),
      node: frame(
        [0, 0, 120, 40],
        {
          fills: linear(
            [TEAL, BLUE],
            [
              [0, 0.5],
              [1, 0.5],
            ],
          ),
        },
        frame([20, 8, 80, 24], { fills: solid('#ffffff', { opacity: 0.002 }), ...stroke('#ffffff', 1) }),
      ),
      right: tile(
        `position: relative; background: linear-gradient(90deg, ${TEAL}, ${BLUE})`,
        at(20, 8, 80, 24, 'border: 1px solid #fff'),
      ),
      wrong: [
        [
          tile(
            `position: relative; background: linear-gradient(90deg, ${TEAL}, ${BLUE})`,
            at(20, 8, 80, 24, 'border: 1px solid #fff; background: #fff2'),
          ),
          /^layers \| .*background #ffffff01 → #ffffff22$/,
        ],
      ],
    },
    'a weight whose number and name disagree': {
      png: paper(40, write('Save all drafts', 8, 8, { weight: 600 })),
      node: cardNode(40, text([8, 8, 224, 24], 'Save all drafts', { fontWeight: 350, fontStyle: 'Semi Bold' })),
      right: card('font-family: BrandSans; font-weight: 600', 'Save all drafts'),
      wrong: [[card('', 'Save all drafts'), /^(layers|regions).*font-weight/]],
    },
    'a tick of two borders': {
      png: paper(
        32,
        `${rect(8, 8, 16, 16, fill(TEAL))}<path transform="rotate(45 16 14)" d="M17 9h2v10h-6v-2h4z" fill="#fff"/>`,
      ),
      node: cardNode(
        32,
        frame(
          [8, 8, 16, 16],
          { fills: solid(TEAL) },
          node('VECTOR', [10.3, 11.2, 11.3, 8.5], { fills: solid('#ffffff') }),
        ),
      ),
      right: tick('#fff'),
      wrong: [[tick(RED), /^(layers|regions)/]],
    },
    "a tooltip's arrow that hangs out of its body": {
      png: draw(120, 38, `${rect(0, 0, 120, 32, fill(INK))}<path d="M54 32h12l-6 6z" ${fill(INK)}/>`),
      node: frame(
        [0, 0, 120, 38],
        {},
        box([0, 0, 120, 32], INK),
        node('VECTOR', [54, 32, 12, 6], { fills: solid(INK) }),
      ),
      right: tooltip(54),
      wrong: [[tooltip(44), /^\w+ \| div.tip svg: margin-left 10px → 0px$/]],
    },
    'an avatar that a path cuts': {
      png: paper(56, circle(8, TEAL)),
      node: cardNode(
        56,
        node(
          'GROUP',
          [8, 8, 40, 40],
          {},
          node('ELLIPSE', [8, 8, 40, 40], { isMask: true, fills: solid(INK) }),
          box([8, 8, 40, 40], TEAL),
        ),
      ),
      right: [
        stage(56, at(8, 8, 40, 40, `background: ${TEAL}; clip-path: circle(50%)`)),
        stage(56, at(8, 8, 40, 40, 'clip-path: circle(50%)', at(0, 0, 40, 40, `background: ${TEAL}`))),
      ],
      wrong: [[stage(56, at(8, 8, 40, 40, `background: ${TEAL}; clip-path: inset(0 round 8px)`)), /^(regions|ratio)/]],
    },
    'avatars that a mask cuts out': {
      png: paper(56, `${circle(8, TEAL)}<circle cx="60" cy="28" r="22" ${fill(PALE)}/>${circle(40, BLUE)}`),
      node: cardNode(
        56,
        node('ELLIPSE', [8, 8, 40, 40], { fills: solid(TEAL) }),
        node('ELLIPSE', [40, 8, 40, 40], { fills: solid(BLUE), ...stroke(PALE, 2, 'OUTSIDE') }),
      ),
      right: stage(
        56,
        at(
          8,
          8,
          40,
          40,
          `background: ${TEAL}; border-radius: 50%; mask: radial-gradient(circle at 52px 20px, #0000 21.75px, #000 22.25px)`,
        ) + at(40, 8, 40, 40, `background: ${BLUE}; border-radius: 50%`),
      ),
      wrong: [
        [
          stage(
            56,
            at(8, 8, 40, 40, `background: ${TEAL}; border-radius: 50%`) +
              at(40, 8, 40, 40, `background: ${BLUE}; border-radius: 50%`),
          ),
          /^(layers|regions)/,
        ],
      ],
    },
    'words in the second font of a stack': {
      png: paper(
        40,
        [
          [8, 'Καλημέρα'],
          [91.3, 'κόσμε'],
        ]
          .map(
            ([x, word]) => `<text x="${x}" y="26" font-family="DejaVu Sans" font-size="16" ${fill(INK)}>${word}</text>`,
          )
          .join(''),
      ),
      node: cardNode(40, text([8, 8, 224, 24], GREEK, { fontFamily: 'DejaVu Sans' })),
      right: greek(''),
      wrong: [[greek('font-weight: 700'), /^layers \| [^|]*font-weight 400 → 700$/]],
    },
    'a table with collapsed borders': {
      png: paper(
        81,
        [0, 1, 2]
          .map((line) => rect(8 + line * 100, 8, 1, 65, fill(BLUE)) + rect(8, 8 + line * 32, 201, 1, fill(BLUE)))
          .join(''),
      ),
      node: cardNode(
        81,
        frame(
          [8, 8, 201, 65],
          stroke(BLUE, 1),
          ...[8, 40].flatMap((y) =>
            [8, 108].map((x) =>
              frame([x, y, 100, 32], {
                ...stroke(BLUE, 1),
                individualStrokeWeights: { top: 1, left: 1, right: 0, bottom: 0 },
              }),
            ),
          ),
        ),
      ),
      right: table(BLUE),
      wrong: [[table(RED), /^(layers|regions|ratio).*#3b82f6 → #dc2626/]],
    },
    'a hairline that is drawn twice as large and scaled down': {
      png: paper(40, rect(8.25, 8.25, 99.5, 23.5, `fill="none" stroke="${INK}" stroke-width=".5"`)),
      node: cardNode(40, frame([8, 8, 100, 24], stroke(INK, 0.5))),
      right: hairline(INK),
      wrong: [[hairline(RED), /^layers \| [^|]*border colour #1e1e1e → #dc2626$/]],
    },
    'a fill that is an inset shadow': {
      png: plainTile,
      node: frame([0, 0, 120, 40], { fills: solid(TEAL) }),
      right: tile(`background: #fff; box-shadow: inset 0 0 0 100px ${TEAL}`),
      wrong: [[tile(`box-shadow: inset 0 0 0 100px ${RED}`), /^layers \| [^|]*#0f766e → #dc2626/]],
    },
    'plain letters': { ...PLAIN_LETTERS, node: cardNode(40, text([8, 8, 224, 24], 'Save all drafts')) },
    'a field with words': fieldDesign('Savings'),
    'an empty field': fieldDesign(''),
  });
});

const range = (css) =>
  `<style>input { appearance: none; display: block; margin: 6px 0; width: 200px; height: 4px; background: ${BLUE} } input::-webkit-slider-thumb { appearance: none; width: 16px; height: 16px; border-radius: 50%; background: ${TEAL} }</style>${card(css, '<input type="range">')}`;
const drawing = (type, place) => ({
  png: paper(40, ''),
  node: cardNode(40, node(type, place, { fills: solid(TEAL) })),
});
const paragraphs = (room, second = 'Second one') =>
  card('', `<p style="margin: 0">First one</p><p style="margin: ${room}px 0 0">${second}</p>`);
const list = (css) => card('', `<ol style="margin: 0; padding-left: 24px; ${css}"><li>Pick</li><li>Pay</li></ol>`);
const NONE_MISSING = [stage(40, ''), /^layers \| layer "\w+" is missing$/];

describe("with match: 'styles'", () => {
  testTwins(
    {
      'a styled slider': {
        png: paper(32, ''),
        node: cardNode(32, box([8, 14, 200, 4], BLUE), node('ELLIPSE', [100, 8, 16, 16], { fills: solid(TEAL) })),
        right: range(''),
        wrong: [[range('border-radius: 8px'), /^layers \| [^|]*border-radius 0px → 8px$/]],
      },
      'a triangle of borders': {
        ...drawing('REGULAR_POLYGON', [8, 8, 12, 6]),
        right: stage(40, at(8, 8, 0, 0, `border: 6px solid transparent; border-top-color: ${TEAL}; border-bottom: 0`)),
        wrong: [NONE_MISSING],
      },
      'a boolean union': {
        ...drawing('BOOLEAN_OPERATION', [8, 8, 80, 24]),
        right: stage(40, at(8, 8, 60, 24, `background: ${TEAL}`) + at(58, 14, 30, 12, `background: ${TEAL}`)),
        wrong: [NONE_MISSING],
      },
      'a path that cuts a box': {
        ...drawing('VECTOR', [10, 10, 14, 14]),
        right: stage(40, at(8, 8, 24, 24, `background: ${TEAL}; clip-path: path('M2 2h14v14z')`)),
        wrong: [NONE_MISSING],
      },
      'an icon beside other words': {
        png: paper(40, `<path transform="translate(10 10)" d="${CROSS}" ${fill(BLUE)}/>`),
        node: cardNode(
          40,
          frame([8, 8, 18, 18], {}, node('VECTOR', [10, 10, 14, 14], { fills: solid(BLUE) })),
          text([40, 8, 100, 24], 'Add'),
        ),
        right: stage(40, cross(18) + at(40, 8, 190, 24, '', 'Add a row')),
        wrong: [
          [
            stage(40, cross(18).replace(CROSS, 'M7 14L0 6V2l3-2 4 3 4-3 3 2v4z') + at(40, 8, 190, 24, '', 'Add a row')),
            /^layers \| [^|]*this icon has another shape[^|]*$/,
          ],
        ],
      },
      'two paragraphs': {
        png: paper(76, ''),
        node: cardNode(76, text([8, 8, 224, 60], 'First one\nSecond one', { paragraphSpacing: 12 })),
        right: [paragraphs(12), paragraphs(12, 'Other words')],
        wrong: [
          [paragraphs(24), /^layers \| [^|]*paragraph-spacing 12px → 24px$/],
          [paragraphs(24, 'Other words'), /^layers \| [^|]*paragraph-spacing 12px → 24px$/],
        ],
      },
      'a numbered list': {
        png: paper(64, ''),
        node: cardNode(64, text([8, 8, 224, 48], 'Pick\nPay', {}, { lineTypes: ['ORDERED', 'ORDERED'] })),
        right: list(''),
        wrong: [
          [list('list-style: none'), /^layers \| [^|]*list-style-type decimal → none/],
          [list('list-style: disc'), /^layers \| [^|]*list-style-type decimal → disc/],
        ],
      },
    },
    { match: 'styles' },
  );
});

const blurred = (id, sigma) =>
  `<filter id="${id}" x="-1" y="-1" width="3" height="3" color-interpolation-filters="sRGB"><feGaussianBlur stdDeviation="${sigma}"/></filter>`;
const raised = (shadows) => stage(88, at(24, 16, 192, 48, `background: #fff; box-shadow: ${shadows}`));
const SHADOWS = {
  xs: '0 1px 2px 0 #0000000d',
  sm: '0 1px 3px 0 #0000001a, 0 1px 2px -1px #0000001a',
  md: '0 4px 6px -1px #0000001a, 0 2px 4px -2px #0000001a',
};
const heading = (css) =>
  card('height: 64px; white-space: nowrap', `<h1 style="margin: 0; font: 600 40px/48px Inter; ${css}">Revenue</h1>`);
const spaced = (words, spacing, keys) =>
  [...words]
    .map((letter, index) =>
      write(
        letter,
        8 + textWidth(words.slice(0, index + 1), 400, 600) / 10 - textWidth(letter, 400, 600) / 10 + index * spacing,
        8,
        keys,
      ),
    )
    .join('');
const badge = (css) =>
  stage(40, at(8, 8, 80, 24, `padding-left: 8px; background: ${TEAL}; color: #fff; ${css}`, 'Paid up'));
const PHOTO = `<svg xmlns="http://www.w3.org/2000/svg" width="200" height="200"><filter id="n"><feTurbulence baseFrequency=".03" seed="4"/><feComponentTransfer><feFuncA type="discrete" tableValues="1"/></feComponentTransfer></filter><rect width="200" height="200" filter="url(#n)"/></svg>`;
const photo = (await sharp(Buffer.from(PHOTO)).png().toBuffer()).toString('base64');
const picture = (css) =>
  card('', `<img src="data:image/png;base64,${photo}" style="display: block; width: 200px; height: 100px; ${css}">`);
const stacked = (css) =>
  stage(
    56,
    at(8, 8, 60, 40, `background: ${TEAL}; border-radius: 12px; ${css}`) +
      at(56, 8, 60, 40, `background: ${BLUE}; border-radius: 12px`),
  );
const ringed = (width) =>
  stage(
    56,
    at(
      8,
      8,
      120,
      40,
      `border: ${width}px solid transparent; background: linear-gradient(#fff, #fff) padding-box, linear-gradient(90deg, ${RED}, ${BLUE}) border-box`,
    ),
  );
const row = (css) =>
  card(
    `display: flex; justify-content: space-between; ${css}`,
    '<span class="start">Back</span><span class="middle">Title</span><span class="end">Next</span>',
  );
const widthOf = (words) => textWidth(words, 160) / 10;
const textarea = (height) =>
  card(
    '',
    `<textarea style="display: block; box-sizing: border-box; width: 224px; height: ${height}px; border: 1px solid ${INK}; border-radius: 0; background: #fff; resize: none"></textarea>`,
  );
const header = (padding) =>
  `<header style="padding: ${padding}px 24px"><div style="max-width: 200px; margin: auto; display: flex; justify-content: space-between; ${TEXT}"><span>Back</span><span>Next</span></div></header>`;
const container = (css) =>
  `<style>body { display: flex } #storybook-root { margin: auto }</style><div style="container-type: inline-size">${card(`width: auto; ${css}`, 'Save all drafts')}</div>`;

const dotted = (radius, css) =>
  stage(
    56,
    at(8, 8, 100, 40, `border-radius: ${radius}px; background: ${TEAL}`, at(32, 8, 24, 24, `background: #fff; ${css}`)),
  );

describe('with a picture alone', () => {
  testTwins({
    'a shadow of medium size': {
      png: paper(
        88,
        `${blurred('a', 3) + blurred('b', 2)}${rect(26, 20, 188, 44, 'opacity=".1" filter="url(#b)"')}${rect(25, 21, 190, 46, 'opacity=".1" filter="url(#a)"')}${rect(24, 16, 192, 48, 'fill="#fff"')}`,
      ),
      right: raised(SHADOWS.md),
      wrong: [SHADOWS.xs, SHADOWS.sm].map((shadows) => [raised(shadows), /^regions \| [^|]*shadow[^|]*$/]),
    },
    'a small shadow': {
      png: paper(
        88,
        `${blurred('a', 1)}${rect(24, 17, 192, 48, 'opacity=".05" filter="url(#a)"')}${rect(24, 16, 192, 48, 'fill="#fff"')}`,
      ),
      right: raised(SHADOWS.xs),
      wrong: [
        [raised(SHADOWS.md), /^regions \| [^|]*shadow[^|]*$/],
        [raised('none'), /^regions \| [^|]*shadow[^|]*$/],
      ],
    },
    'a tight heading': {
      png: paper(64, spaced('Revenue', -0.8, { size: 40, height: 48, weight: 600 })),
      right: heading('letter-spacing: -.8px'),
      wrong: [
        [heading(''), /^regions \| [^|]*letter-spacing -0.8px → 0px$/],
        [heading('letter-spacing: -.8px; font-weight: 500'), /^regions \| [^|]*font-weight 600 → 500$/],
      ],
    },
    'an underline at 1x': {
      suffix: '@1x',
      png: draw(
        240,
        40,
        rect(0, 0, 240, 40, fill(PALE)) +
          write('Privacy policy', 8, 8, { size: 12 }) +
          rect(8, 26.3, textWidth('Privacy policy', 120) / 10, 0.7, fill(INK)),
        1,
      ),
      right: card('font-size: 12px', '<u>Privacy policy</u>'),
      wrong: [[card('font-size: 12px', 'Privacy policy'), /^regions \| [^|]*text-decoration underline → none$/]],
    },
    'plain letters': PLAIN_LETTERS,
    'a full stop': {
      png: paper(40, write('Total', 8, 8) + `<circle cx="102.3" cy="24.9" r="1.05" ${fill(INK)}/>`),
      right: stage(40, `Total${at(100, 8, 20, 24, '', '.')}`),
      wrong: [[stage(40, `Total${at(100, 8, 20, 24, '', '!')}`), /^regions(?!.*font)/]],
    },
    'a badge': {
      png: paper(40, rect(8, 8, 80, 24, fill('#80b5b3')) + write('Paid up', 16, 8, { fill: INK })),
      right: badge(`background: #80b5b3; color: ${INK}`),
      wrong: [
        [
          badge(''),
          /^(regions|ratio)(?!.*opacity)(?=.*background #80b5b3 → #0f766e)(?=.*text colour #1e1e1e → #ffffff)/,
        ],
      ],
    },
    'a rounded box around a dot': {
      png: paper(56, rect(8, 8, 100, 40, `rx="4" ${fill(TEAL)}`) + rect(40, 16, 24, 24, fill('#fff'))),
      right: dotted(4, ''),
      wrong: [[dotted(16, 'clip-path: polygon(0 0, 100% 0, 0 100%)'), /border-radius 4px → 16px/]],
    },
    'a photograph': {
      png: paper(
        116,
        `<image x="8" y="8" width="200" height="100" preserveAspectRatio="xMidYMid slice" href="data:image/png;base64,${photo}"/>`,
      ),
      right: picture('object-fit: cover'),
      wrong: [
        [picture(''), /^(regions|ratio) \| [^|]*object-fit cover → fill$/],
        [picture('object-fit: cover; scale: -1 1'), /^(regions|ratio) \| [^|#]*its picture is another[^|]*$/],
      ],
    },
    'two boxes that overlap': {
      png: paper(56, rect(8, 8, 60, 40, `rx="12" ${fill(TEAL)}`) + rect(56, 8, 60, 40, `rx="12" ${fill(BLUE)}`)),
      right: stacked(''),
      wrong: [[stacked('z-index: 1'), /^(regions|ratio) \| div.part: stacking order above → below$/]],
    },
    'a gradient border': {
      png: paper(
        56,
        `<linearGradient id="g"><stop stop-color="${RED}"/><stop offset="1" stop-color="${BLUE}"/></linearGradient>${rect(8, 8, 120, 40, 'fill="url(#g)"')}${rect(10, 10, 116, 36, 'fill="#fff"')}`,
      ),
      right: ringed(2),
      wrong: [[ringed(1), /^regions \| div.part: border-width 2px → 1px$/]],
    },
    'a row that is spread out': {
      png: paper(
        40,
        write('Back', 8, 8) +
          write('Title', 8 + widthOf('Back') + (224 - widthOf('BackTitleNext')) / 2, 8) +
          write('Next', 232 - widthOf('Next'), 8),
      ),
      right: row(''),
      wrong: [
        [row('justify-content: center'), /^regions \| [^|]*justify-content space-between → center$/],
        [`<style>.middle { translate: -20px }</style>${row('')}`, /^regions \| span.middle "Title" moved 20 px left$/],
      ],
    },
    'a textarea with a grip': {
      png: paper(
        96,
        `${rect(8.5, 8.5, 223, 79, `fill="#fff" stroke="${INK}"`)}<path d="M229 78l-7 7M229 82l-3 3" stroke="${INK}"/>`,
      ),
      wrong: [[textarea(69), /^size \| .*textarea: size 224×80 → 224×69 px/]],
    },
    'a header with padding around its row': {
      png: draw(400, 56, write('Back', 100, 16) + write('Next', 300 - widthOf('Next'), 16)),
      right: header(16),
      wrong: [[header(18), /^size \| header: padding-block 16px → 18px$/]],
    },
    'a size container that is centred': {
      png: paper(40, write('Save all drafts', 8, 8)),
      right: container(''),
      wrong: [[container('padding-left: 16px'), /padding-left 8px → 16px$/]],
    },
  });
});
