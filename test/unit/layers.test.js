import { expect, test } from 'vitest';
import { nodeOf } from '../../scripts/draw-node.js';
import { compareLayers } from '../../src/compare/layers/compare-layers';
import { NO_LEEWAY } from '../../src/model/edges';
import { layersOf } from '../../src/references/figma/layers';
import { valuesOf } from '../../src/references/figma/values';
import { fittingVariants, switchedBy } from '../../src/plan/sets/fit';

const label = (text) => ({ text, lineHeight: 20 });
const reduced = (spec, keys) => layersOf({ ...nodeOf(spec), ...keys }).root;

test('a gap is only what Figma really lays out with', () => {
  const row = { row: true, gap: 10, children: [label('a'), label('b')] };
  expect(reduced(row).gap).toEqual([10, null]);
  expect(valuesOf(reduced(row, { primaryAxisAlignItems: 'SPACE_BETWEEN' })).gap).toBeUndefined();
  expect(reduced(row, { layoutMode: 'GRID', gridColumnGap: 4, gridRowGap: 6 }).gap).toEqual([4, 6]);
});

test('corners and sides have their own values, and a hidden paint or layer has none', () => {
  const node = nodeOf({ fill: '#000000', stroke: '#ff0000', radius: 2, children: [label('a'), label('b')] });
  node.children[1].visible = false;
  const { paint, children } = layersOf({
    ...node,
    rectangleCornerRadii: [8, 8, 0, 0],
    individualStrokeWeights: { top: 0, right: 0, bottom: 2, left: 0 },
    fills: [
      { ...node.fills[0], opacity: 0.5 },
      { ...node.strokes[0], visible: false },
    ],
  }).root;
  expect(paint).toEqual({
    fill: '#00000080',
    radii: [8, 8, 0, 0],
    strokes: [null, null, { width: 2, colour: '#ff0000' }, null],
  });
  expect(children).toHaveLength(1);
});

const overridden = reduced(label('Pay now'), {
  characterStyleOverrides: [0, 0, 0, 0, 7, 7, 7],
  styleOverrideTable: { 7: { fontWeight: 700, textCase: 'UPPER' } },
});
const { font } = overridden.runs[0];

/** A page of text shapes, each with an element of its own. */
function changesIn(root, texts, page) {
  const shapes = texts.map(([text, box, own, leeway = NO_LEEWAY], element) => ({
    kind: 'text',
    element,
    text,
    box,
    opacity: 1,
    leeway,
    font: { ...font, ...own },
  }));
  const elements = shapes.map(({ box }) => ({ parent: -1, name: 'span', box, styles: {} }));
  return compareLayers(root, {
    shapes,
    elements,
    frame: root.box,
    leeway: NO_LEEWAY,
    backdrop: '#ffffff',
    masks: [],
    ...page,
  }).changes;
}

test('a centred line follows the middle of a column whose widest line is narrower in the browser', () => {
  const line = (text, y) => ({
    ...overridden,
    box: { x: 0, y, width: 150, height: 20 },
    hugs: [false, true],
    runs: [{ text, font: { ...font, align: 'center' } }],
  });
  const box = { x: 0, y: 0, width: 150, height: 48 };
  const column = {
    id: '1',
    name: 'Heading',
    kind: 'frame',
    box,
    hugs: [true, true],
    children: [line('Widest', 0), line('Short', 28)],
  };
  const narrowed = (start, end) => ({ ...NO_LEEWAY, narrowed: [start, 0, end, 0] });
  const changesWith = (x) =>
    changesIn(
      column,
      [
        ['Widest', { x: 0, y: 0, width: 144, height: 20 }, { align: 'center' }, narrowed(0, -9)],
        ['Short', { x, y: 28, width: 100, height: 20 }, { align: 'center' }, narrowed(-1.5, -7.5)],
      ],
      { frame: { ...box, width: 144 }, leeway: narrowed(0, -9) },
    );
  expect(changesWith(22)).toEqual([]);
  expect(changesWith(12)).not.toEqual([]);
});

test('a text is compared run by run, in the case that is drawn', () => {
  const [first, second] = [
    { ...overridden.box, width: 28 },
    { ...overridden.box, x: 32, width: overridden.box.width - 32 },
  ];
  expect(
    changesIn(overridden, [
      ['Pay', first],
      ['NOW', second, { weight: 700 }],
    ]),
  ).toEqual([]);
  expect(
    changesIn(overridden, [
      ['Pay', first],
      ['NOW', second],
    ]),
  ).toMatchObject([{ property: 'font-weight', from: '700', to: '400', shape: { element: 1 } }]);
});

test('repeated labels are told apart by place, whatever order the page has them in', () => {
  const list = reduced({ gap: 8, children: [label('Row'), { ...label('Row'), colour: '#dc2626' }, label('Row')] });
  const [top, middle, last] = list.children.map(({ box }) => box);
  const red = { colour: '#dc2626' };
  expect(
    changesIn(list, [
      ['Row', last],
      ['Row', top],
      ['Row', middle, red],
    ]),
  ).toEqual([]);
  expect(
    changesIn(list, [
      ['Row', top],
      ['Row', last],
    ]),
  ).toMatchObject([{ kind: 'missing', layer: { box: middle } }]);
});

const SET = ['Small', 'Large'].flatMap((size) =>
  ['Default', 'Hover', 'Disabled'].flatMap((state) =>
    ['Light', 'Dark'].map((theme) => ({ name: `Size=${size}, State=${state}, Theme=${theme}` })),
  ),
);

test.each([
  [{}, ['Small Default Light']],
  [{ args: { size: 'lg', label: 'Hover' } }, ['Large Default Light']],
  [{ args: { disabled: true, loading: false } }, ['Small Disabled Light']],
  [
    { args: { size: 'LARGE' }, state: 'hover', mode: 'night', globals: { theme: 'dark' }, firstMode: false },
    ['Large Hover Dark'],
  ],
  [{ args: { size: 'sm' }, variant: { Size: 'Large' } }, ['Large Default Light']],
  [{ args: { disabled: true }, state: 'hover' }, ['Small Hover Light', 'Small Disabled Light']],
  [{ args: { size: 'xl' } }, []],
  [{ state: 'focus' }, []],
  [{ mode: 'mobile', firstMode: false }, []],
  [{ variant: { Sise: 'Large' } }, []],
])('%j picks %j', (wish, names) => {
  const fitting = fittingVariants(SET, { Size: 'Small', State: 'Default', Theme: 'Light' }, wish);
  expect(fitting.map(({ name }) => name.replace(/\w+=|,/g, ''))).toEqual(names);
});

test.each([
  [['isBusy=false, isDisabled=false', 'isBusy=false, isDisabled=true'], { isDisabled: true }, 1],
  [['Size=S, Has Icon=No', 'Size=S, Has Icon=Yes'], { icon: 'star' }, 1],
  [['Type=Primary', 'Type=Ghost'], { type: 'submit' }, 0],
  [['Type=Primary', 'Type=Ghost'], { type: 'email', variant: 'ghost' }, 1],
  [['Type=Text', 'Type=Search'], { type: 'password' }, -1],
  [['Size=Medium', 'Size=Large'], { size: 20 }, 0],
])('among %j, %j picks the variant at %i', (names, args, at) => {
  const defaults = Object.fromEntries(names[0].split(', ').map((part) => part.split('=')));
  const variants = names.map((name) => ({ name }));
  expect(fittingVariants(variants, defaults, { args })).toEqual(variants.slice(at, at + 1));
});

test.each([
  [{ children: 'Button', showIcon: false, size: 'lg' }, []],
  [{ children: 'Save' }, ['Label']],
  [{ icon: 'star', label: 'Button' }, ['Show icon']],
])('the args %j switch the properties %j', (args, names) => {
  expect(switchedBy(args, { 'Label#2:0': 'Button', 'Show icon#4:1': false })).toEqual(names);
});
