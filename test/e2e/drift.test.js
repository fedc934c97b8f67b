// @module-tag long
// A card that is laid out and drawn with Figma's roundings and Inter 3, against its build in the browser.
import { describe, expect, test } from 'vitest';
import { drawNode, nodeOf } from '../../scripts/draw-node.js';
import { judgePages, said } from '../support/markup.js';

const ROWS = [
  'Unlimited projects',
  'Shared libraries',
  'Priority support',
  'Priority support',
  'Audit history',
  'Single sign-on',
];
const button = (name, text, paint) => ({
  name,
  padding: [8, 12],
  radius: 8,
  ...paint,
  children: [{ text, lineHeight: 16, colour: paint.colour }],
});
const node = nodeOf({
  name: 'Plan',
  width: 320,
  padding: [24, 24],
  gap: 16,
  fill: '#ffffff',
  stroke: '#d9d9d9',
  radius: 12,
  children: [
    { name: 'Heading', text: 'Team plan, 25 seats', size: 24, weight: 600, lineHeight: 28.8 },
    { name: 'List', gap: 8, children: ROWS.map((text) => ({ text, colour: '#757575' })) },
    {
      name: 'Actions',
      row: true,
      gap: 12,
      children: [
        button('Cancel', 'Cancel', { fill: '#f5f5f5', stroke: '#b3b3b3' }),
        button('Upgrade', 'Upgrade', { fill: '#2c2c2c', colour: '#f5f5f5' }),
      ],
    },
  ],
});

const CSS = `:root { --radius-control: 8px; --radius-card: 12px }
  .plan { display: grid; gap: 16px; padding: 23px; border: 1px solid #d9d9d9; border-radius: var(--radius-card); color: #1e1e1e; font: 16px/1.4 Inter }
  h2 { margin: 0; font: 600 24px/1.2 Inter } ul { display: grid; gap: 8px; margin: 0; padding: 0; list-style: none; color: #757575 }
  .actions { display: flex; gap: 12px }
  .button { padding: 8px 12px; border: 0; border-radius: var(--radius-control); background: #2c2c2c; color: #f5f5f5; font: 16px/1 Inter }
  .quiet { background: #f5f5f5; color: #1e1e1e; box-shadow: inset 0 0 0 1px #b3b3b3 }`;
const HTML = `<div class="plan"><h2>Team plan, 25 seats</h2><ul>${ROWS.map((row) => `<li>${row}</li>`).join('')}</ul>
  <div class="actions"><button class="button quiet">Cancel</button><button class="button">Upgrade</button></div></div>`;

/** Each drift's CSS or replacement, and what its first note says without layers and with them. */
const DRIFTS = {
  weight: ['h2 { font-weight: 500 }', 'font-weight 600 → 500'],
  size: ['li { font-size: 17px }', 'font-size 16px → 17px'],
  family: ['ul { font-family: serif }', 'font-family Inter → serif'],
  spacing: ['ul { letter-spacing: 0.5px }', 'letter-spacing 0px → 0.5px'],
  colour: ['ul { color: #666666 }', 'text colour #757575 → #666666'],
  lines: ['li { line-height: 26px }', 'line-height 22px → 26px', 'line-height 22.4px → 26px'],
  'pale border': ['.plan { border-color: #c4c4c4 }', 'border colour #d9d9d9 → #c4c4c4'],
  'no border': ['.quiet { box-shadow: none }', 'border 1px #b3b3b3 → none'],
  fill: ['.quiet { background: #fafafa }', 'background #f5f5f5 → #fafafa'],
  radius: [':root { --radius-control: 12px }', 'border-radius 8px → 12px (from --radius-control)'],
  padding: ['.button { padding-inline: 14px }', 'padding-inline 12px → 14px'],
  gap: ['.actions { gap: 16px }', 'gap 12px → 16px'],
  shadow: ['.button:last-child { box-shadow: 0 4px 4px #00000040 }', 'box-shadow none → 0px 4px 4px 0px #00000040'],
  alignment: ['h2 { text-align: center }', 'text-align left → center'],
  digit: [['25', '26'], 'its wording differs', 'text "Team plan, 25 seats" → "Team plan, 26 seats"'],
  missing: [['<li>Audit history</li>', ''], 'is missing', '"Audit history" is missing'],
};

const page = (change) =>
  Array.isArray(change) ? `<style>${CSS}</style>${HTML.replace(...change)}` : `<style>${CSS} ${change}</style>${HTML}`;

/** The same values, coded in other ways. */
const FAITHFUL = {
  usual: page(''),
  'a border that takes room': page(
    '.quiet { box-shadow: none; border: 1px solid #b3b3b3 } .actions { align-items: center }',
  ),
  'margins and an outline': page(
    'ul { display: block } li + li { margin-top: 8px } .quiet { box-shadow: none; outline: 1px solid #b3b3b3; outline-offset: -1px }',
  ),
  'a fill on a pseudo-element': page(
    ".button:last-child { position: relative; z-index: 0; background: none } .button:last-child::before { content: ''; position: absolute; inset: 0; z-index: -1; border-radius: 8px; background: #2c2c2c }",
  ),
  'a select and a placeholder': page([
    '<li>Audit history</li><li>Single sign-on</li>',
    '<select style="all: unset; height: 22.4px"><option>Audit history</select><style>::placeholder { color: #757575 }</style><input style="all: unset; height: 22.4px" placeholder="Single sign-on">',
  ]),
  'bare text and split words': page(['<li>Unlimited projects</li>', 'Unlimited projects']).replace(
    '25 seats',
    '<span>25</span> seats',
  ),
  'a shadow root': `<div><template shadowrootmode="open">${page('').replace(':root', ':host')}</template></div>`,
};

describe.each([
  ['the pixels alone', undefined],
  ['the layers', { document: node }],
])('with %s', (_, layers) => {
  const judge = async (pages, settings) => {
    const png = drawNode(node);
    const { rungs, close } = await judgePages(
      Object.fromEntries(Object.entries(pages).map(([name, markup]) => [name, { markup, png, node: layers }])),
      settings,
    );
    close();
    return rungs;
  };

  test('a faithful build passes, though it is taller than its design', async () => {
    const rungs = await judge(FAITHFUL);
    expect(said(rungs)).toEqual(Object.fromEntries(Object.keys(FAITHFUL).map((name) => [name, 'pass'])));
    expect(rungs.usual.capture.height / 2 - node.absoluteBoundingBox.height).toBeGreaterThanOrEqual(2);
    expect(rungs.usual.layers).toEqual(layers && { checked: 12, total: 12 });
  });

  test('each drift fails, and one note gives its cause', async () => {
    const rungs = await judge(
      Object.fromEntries(Object.entries(DRIFTS).map(([name, [change]]) => [name, page(change)])),
    );
    expect(Object.values(rungs).map(({ status }) => status)).toEqual(Object.keys(DRIFTS).map(() => 'fail'));
    expect(
      Object.fromEntries(Object.entries(rungs).map(([name, { notes }]) => [name, notes.map(({ text }) => text)])),
    ).toEqual(
      Object.fromEntries(
        Object.entries(DRIFTS).map(([name, [, note, exact = note]]) => [
          name,
          [expect.stringContaining(layers ? exact : note)],
        ]),
      ),
    );
    if (layers) expect(rungs.digit.reason).toMatch(/^layers: .*match: 'styles'/);
  });

  test("match: 'styles' leaves the words out, and needs the layers", async () => {
    const reworded = (css) =>
      page(css)
        .replace('Team plan, 25 seats', 'Solo')
        .replace('Upgrade', 'Buy it now')
        .replace('Shared libraries', 'One library');
    const rungs = await judge(
      { same: reworded(''), drifted: reworded('.button { padding-inline: 16px }') },
      { options: { match: 'styles' } },
    );
    expect(said(rungs)).toEqual(
      layers
        ? { same: 'pass', drifted: expect.stringMatching(/^layers \| [^|]*padding-inline 12px → 16px[^|]*$/) }
        : { same: 'no-layers', drifted: 'no-layers' },
    );
    if (layers) expect(rungs.same).toMatchObject({ match: 'styles', diffRatio: null });
  });
});

test('"regions": false switches the layers off too, unless "layers" is true', async () => {
  const cases = { weight: { markup: page('h2 { font-weight: 500 }'), png: drawNode(node), node } };
  for (const [config, code] of [
    [{ regions: false }, ''],
    [{ regions: false, layers: true }, 'layers'],
    [{ layers: false }, 'regions'],
  ]) {
    const { rungs, close } = await judgePages(cases, { config });
    close();
    expect(rungs.weight.code).toBe(code);
  }
});

test('a damaged or huge node file is an error that names it', async () => {
  const withNode = (given) => ({ markup: page(''), png: drawNode(node), node: given });
  const { rungs, close } = await judgePages({
    marked: withNode(`\ufeff${JSON.stringify({ nodes: { '1:2': { document: node } } })}`),
    cut: withNode(JSON.stringify(node).slice(0, 500)),
    other: withNode({ hello: 1 }),
    deep: withNode(`${'{"children":['.repeat(5000)}${']}'.repeat(5000)}`),
    huge: withNode(' '.repeat(21 * 2 ** 20)),
  });
  close();
  expect(said(rungs)).toEqual({
    marked: 'pass',
    cut: 'reference-unreadable',
    other: 'reference-unreadable',
    deep: 'too-large',
    huge: 'too-large',
  });
  expect(rungs.cut.reason).toContain('m1@2x.figma.json is not valid JSON');
});
