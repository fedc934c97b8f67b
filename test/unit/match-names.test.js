import { expect, test } from 'vitest';
import { matchNames } from '../../src/references/figma/match-names';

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
