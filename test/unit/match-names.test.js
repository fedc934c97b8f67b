import { expect, test } from 'vitest';
import { matchNames, matchOnStory } from '../../src/references/figma/match-names';

const rung = (id, title, name, more) => ({ id, title, name, firstMode: true, ...more });
const RUNGS = [
  rung('button--primary', 'Forms/Button', 'Primary'),
  rung('button--large', 'Forms/Button', 'Large'),
  rung('button--large--hover', 'Forms/Button', 'Large', { state: 'hover' }),
  rung('link--primary', 'Link', 'Primary'),
  rung('cafe-card--default--light', 'Café Card', 'Default', { mode: 'light' }),
  rung('cafe-card--default--dark', 'Café Card', 'Default', { mode: 'dark', firstMode: false }),
];

test.each([
  ['Button/Primary@2x.png', ['button--primary']],
  ['x/BUTTON primary.PNG', ['button--primary']],
  ['x/link--primary@3x.png', ['link--primary']],
  ['x/Size=Large, State=Hover.png', ['button--large--hover']],
  ['x/State=Default, Size=Large, Disabled=False.png', ['button--large']],
  ['x/Cafe\u0301Card.png', ['cafe-card--default--light']],
  ['cafe card/Theme=Dark.png', ['cafe-card--default--dark']],
  ['x/Primary.png', ['button--primary', 'link--primary']],
  ['Link/Large.png', []],
])('%s means %j', (file, ids) => expect(matchNames([file], RUNGS)[0].ids).toEqual(ids));

const ON_STORY = ['light', 'dark'].flatMap((mode) =>
  [undefined, 'hover'].map((state) =>
    rung([mode, state].join(' ').trim(), 'Stat card', 'Revenue', { mode, state, firstMode: mode === 'light' }),
  ),
);

test.each([
  ['Card light.png', false, 'light'],
  ['Card dark@2x.png', false, 'dark'],
  ['Card hover.png', false, 'light hover'],
  ['Theme=Dark, State=Hover.png', false, 'dark hover'],
  ['Button dark.png', false, undefined],
  ['Frame 12 dark.png', true, 'dark'],
  ['Frame 12.png', true, undefined],
])('on a story, %s (alone: %s) means %s', (file, isAlone, id) =>
  expect(matchOnStory(file, ON_STORY, isAlone)).toBe(id),
);
