import { expect, test } from 'vitest';
import { compareElements } from '../../src/explain/baseline-critic';
import { notesOn } from '../../src/wording/notes';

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
