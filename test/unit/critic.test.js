import { expect, test } from 'vitest';
import { compareElements } from '../../src/explain/baseline-critic';
import { changeOf } from '../../src/model/change';
import { describeCause, notesOn } from '../../src/wording/notes';

const row = (name, y, changes) => ({
  parent: 0,
  name,
  text: name.split('.')[1],
  box: { x: 0, y, width: 100, height: 20 },
  styles: { color: '#111111' },
  ...changes,
});
const list = (rows, tokens) => [
  { parent: -1, name: 'body', box: { x: 0, y: 0, width: 100, height: 200 }, styles: {}, tokens },
  ...rows,
];
const notes = (before, after) => notesOn(compareElements(before, after)).map(({ text }) => text);
const [a, b, c] = [row('li.a', 0), row('li.b', 20), row('li.c', 40)];

test('a removed row is the one cause, and the rows that moved up are not listed', () => {
  expect(notes(list([a, b, c]), list([row('li.b', 0), row('li.c', 20)]))).toEqual(['li.a "a" is missing']);
});

test('padding is named, and not what it displaced', () => {
  const padded = row('li.a', 0, { box: { ...a.box, height: 28 }, styles: { ...a.styles, padding: '4px' } });
  expect(notes(list([a, b]), list([padded, row('li.b', 28)]))).toEqual(['li.a "a": padding 0px → 4px']);
});

test('a move with no other cause is given in pixels', () => {
  expect(notes(list([a, b]), list([a, row('li.b', 23)]))).toEqual(['li.b "b" moved 3 px down']);
});

test('a changed token is said once, and a bypassed one is named', () => {
  const recoloured = [a, b, c].map((item) => ({ ...item, styles: { color: '#222222' } }));
  const tokens = { '--text': '#111111' };
  expect(notes(list([a, b, c], tokens), list(recoloured, { '--text': '#222222' }))).toEqual([
    'li.a "a": text colour #111111 → #222222 (--text was changed), as in 2 other elements',
  ]);
  expect(notes(list([a], tokens), list([recoloured[0]], tokens))).toEqual([
    'li.a "a": text colour #111111 → #222222 (should be var(--text))',
  ]);
});

test('a change is data, whatever words its element shows', () => {
  const button = (color) => row('button.undo', 0, { text: 'Removed is missing', styles: { color } });
  expect(compareElements(list([button('#111111')]), list([button('#222222')]))).toMatchObject([
    {
      kind: 'style',
      element: 'button.undo',
      label: 'Removed is missing',
      property: 'color',
      from: '#111111',
      to: '#222222',
      token: null,
      region: a.box,
    },
  ]);
});

const styled = (property, more) =>
  changeOf({ kind: 'style', element: 'p', property, from: '1px', to: '2px', region: a.box, ...more });
const said = (changes) => notesOn(changes).map(({ text }) => text);

test('notes that do not fit are counted', () => {
  const many = said(Array.from({ length: 12 }, (_, at) => styled(`property-${at}`)));
  expect(many).toHaveLength(8);
  expect(many.at(-1)).toMatch(/^and 5 more differences/);
});

test('one declaration has one note, and two on one line have two', () => {
  const source = { file: 'text.css', line: 3 };
  const sizes = ['13px', '15px', '19px'].map((to) => styled('font-size', { to, source }));
  expect(said([...sizes, styled('gap', { source })])).toEqual([
    'p: font-size 1px → 13px, with 2 other changes from the same declaration',
    'p: gap 1px → 2px',
  ]);
});

test.each([
  [{}, '--brand #555c75 → #4338ca (an alias of --indigo-700)'],
  [{ expectedToken: '--muted' }, 'text colour #555c75 → #4338ca: --brand is used, in place of --muted'],
  [
    { mayBeWrongToken: true },
    "text colour #555c75 → #4338ca: --brand is used, and another token has the design's value",
  ],
])('a cause with %j says whether the token or its value is wrong', (more, text) => {
  const used = { from: '#555c75', to: '#4338ca', token: '--brand', tokenRole: 'used', tokenOrigin: '--indigo-700' };
  expect(describeCause(styled('color', { ...used, ...more }))).toBe(text);
});
