// Pages that are generated from random layer trees, in a real browser, against those trees.
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { nodeOf } from '../../scripts/draw-node.js';
import { compareLayers } from '../../src/compare/layers/compare-layers';
import { layersOf } from '../../src/references/figma/layers';
import { openScenePage } from '../support/scene-page.js';

const WORDS = ['Save', 'Open', 'Save', 'Delete draft', 'Total', '$48.00', 'Quarterly report'];
const FILLS = ['#f5f5f5', '#dbeafe', '#fef3c7', '#dcfce7'];

const text = fc.record({
  text: fc.constantFrom(...WORDS),
  size: fc.constantFrom(12, 14, 16, 24),
  weight: fc.constantFrom(400, 600),
  colour: fc.constantFrom('#1e1e1e', '#757575'),
});
const step = fc.constantFrom(4, 8, 12, 16);
const frame = (depth) =>
  fc.record({
    children: fc.array(depth ? fc.oneof(text, frame(depth - 1)) : text, { minLength: 1, maxLength: 3 }),
    row: fc.boolean(),
    gap: step,
    padding: fc.tuple(step, step),
    // Each depth has its own colour, so that every frame can be seen.
    fill: fc.constant(FILLS[depth]),
    stroke: fc.constantFrom(undefined, '#767676'),
    radius: fc.constantFrom(0, 4),
  });

function htmlOf({ text: words, size, weight, colour, lineHeight, children, row, gap, padding, fill, stroke, radius }) {
  if (words)
    return `<span style="font: ${weight} ${size}px/${lineHeight ? `${lineHeight}px` : 1.4} Inter; color: ${colour}; white-space: nowrap">${words}</span>`;
  const layout = `display: flex; flex-direction: ${row ? 'row' : 'column'}; align-items: flex-start; gap: ${gap}px; padding: ${padding[0]}px ${padding[1]}px`;
  return `<div style="${layout}; width: max-content; background: ${fill}; border-radius: ${radius}px; box-shadow: ${stroke ? `inset 0 0 0 1px ${stroke}` : 'none'}">${children.map(htmlOf).join('')}</div>`;
}

const px = (value) => `${value}px`;
const style = (property, from, to) => ({ kind: 'style', property, from, to });

/** Every way to alter one value of a layer: the new values, and the change that must be found. */
function alterationsOf(spec) {
  if (spec.text)
    return [
      [{ size: spec.size + 1 }, style('font-size', px(spec.size), px(spec.size + 1))],
      [{ weight: 500 }, style('font-weight', String(spec.weight), '500')],
      [{ colour: '#333333' }, style('color', spec.colour, '#333333')],
      [{ text: 'Other' }, { kind: 'text', from: spec.text, to: 'Other' }],
      [
        { lineHeight: spec.size * 2 },
        style('line-height', px(Number((spec.size * 1.4).toFixed(2))), px(spec.size * 2)),
      ],
    ];
  const [block, inline] = spec.padding;
  return [
    [{ padding: [block + 2, inline] }, style('padding-block', px(block), px(block + 2))],
    [{ padding: [block, inline + 2] }, style('padding-inline', px(inline), px(inline + 2))],
    ...(spec.children.length > 1 ? [[{ gap: spec.gap + 3 }, style('gap', px(spec.gap), px(spec.gap + 3))]] : []),
    [{ fill: '#fee2e2' }, style('background-color', spec.fill, '#fee2e2')],
    [{ radius: spec.radius + 2 }, style('border-radius', px(spec.radius), px(spec.radius + 2))],
    spec.stroke
      ? [{ stroke: undefined }, style('border', '1px #767676', 'none')]
      : [{ stroke: '#767676' }, style('border', 'none', '1px #767676')],
  ];
}

const specsIn = (spec) => [spec, ...(spec.children ?? []).flatMap(specsIn)];
const altered = (spec, target, values) => ({
  ...spec,
  children: spec.children?.map((child) => altered(child, target, values)),
  ...(spec === target && values),
});

let page;
beforeAll(async () => (page = await openScenePage()));
afterAll(() => page.close());

const changesBetween = async (design, built) =>
  compareLayers(layersOf(nodeOf(design)).root, await page.factsOf(htmlOf(built)));

test('a page passes against its own tree, and fails with the right change once one value is altered', async () => {
  await fc.assert(
    fc.asyncProperty(frame(2), fc.nat(), fc.nat(), async (design, layer, way) => {
      const specs = specsIn(design);
      expect(await changesBetween(design, design)).toMatchObject({ changes: [], unmeasured: [], total: specs.length });

      const target = specs[layer % specs.length];
      const ways = alterationsOf(target);
      const [values, change] = ways[way % ways.length];
      expect((await changesBetween(design, altered(design, target, values))).changes).toMatchObject([change]);
    }),
    { seed: 20261226, numRuns: Number(process.env.LAYER_RUNS ?? 200) },
  );
});
