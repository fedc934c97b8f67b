import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseFigmaLink } from '../../src/model/figma-link';
import { fileNameOf } from '../../src/project/names';
import { planStory } from '../../src/plan/story-rungs';
import { storybookRoot } from '../../src/capture/storybook/story-index';

const entry = { id: 'card--full', importPath: './card.stories.js' };
const plan = (story) =>
  planStory(entry, {
    designLinks: [],
    storyGlobals: {},
    initialGlobals: {},
    allowedGlobals: ['theme', 'viewport'],
    ...story,
  })?.rungs ?? [];
const modes = { light: { theme: 'light' }, dark: { theme: 'dark' } };
const states = { hover: [{ type: 'hover', selector: 'a' }] };

test('each mode has a rung at rest and one for each state; a plain ref serves the first', () => {
  expect(plan({ designGate: { modes, states, ref: 'a.png' } }).map(({ rung }) => [rung.id, rung.rules.ref])).toEqual([
    ['card--full--light', 'a.png'],
    ['card--full--light--hover', undefined],
    ['card--full--dark', undefined],
    ['card--full--dark--hover', undefined],
  ]);
});

test('a map of refs goes by mode, by state, or by both', () => {
  const ref = { dark: 'd.png', hover: 'h.png', 'dark--hover': 'dh.png' };
  expect(plan({ designGate: { modes, states, ref } }).map(({ rung }) => rung.rules.ref)).toEqual([
    undefined,
    'h.png',
    'd.png',
    'dh.png',
  ]);
});

test.each([
  [{ modes, states: { dark: [] } }, /both a mode and a state/],
  [{ modes, ref: { drak: 'a.png' } }, /"drak".*Did you mean "dark"/],
  [{ modes: { small: { viewport: 'moblie1' } } }, /Did you mean "mobile1"/],
  [{ states: { many: Array(17).fill({ type: 'click', selector: 'a' }) } }, /states\.many.*16/],
  [{ mask: ['a'.repeat(257)] }, /256/],
  [{ now: 'tomorrow' }, /ISO time/],
])('%j is refused', (designGate, message) => expect(() => plan({ designGate })).toThrow(message));

test("Chromatic's parameters work unchanged", () => {
  const sizes = (chromatic) =>
    plan({ chromatic }).map(({ rung, screen }) => [rung.mode, screen.viewport.width, screen.viewport.height]);
  expect(sizes({ viewports: [320, 1200] })).toEqual([
    ['320px', 320, 720],
    ['1200px', 1200, 720],
  ]);
  expect(
    sizes({ modes: { a: { viewport: '800px' }, b: { viewport: { height: 500 } }, c: { disable: true } } }),
  ).toEqual([
    ['a', 800, 720],
    ['b', 1200, 500],
  ]);
  expect(plan({ chromatic: { disableSnapshot: true } })).toEqual([]);
  expect(plan({ chromatic: { delay: 2500, diffThreshold: 0.2 } })[0].options.delay).toBe(2500);
});

test("a story's viewport is resolved against its options, and can be rotated", () => {
  const [{ screen }] = plan({
    viewport: { options: { slab: { styles: { width: '400px', height: '900px' } } } },
    storyGlobals: { viewport: { value: 'slab', isRotated: true } },
  });
  expect(screen.viewport).toEqual({ width: 900, height: 400 });
});

test("a mode that the story's own globals override is reported", () => {
  expect(plan({ designGate: { modes }, storyGlobals: { theme: 'dark' } }).map(({ problem }) => problem?.code)).toEqual([
    'mode-ignored',
    undefined,
  ]);
});

test('any id gives a file name of its own that every system takes', () => {
  const id = fc.oneof(
    fc.string({ unit: 'grapheme', minLength: 1, maxLength: 300, size: 'max' }),
    fc.string({ minLength: 1 }),
    fc.constantFrom('..', '../x', 'CON', 'nul.a', 'a.', 'a@2x'),
  );
  fc.assert(
    fc.property(id, (text) => {
      const name = fileNameOf(text);
      expect(Buffer.byteLength(name)).toBeLessThanOrEqual(120);
      expect(name).not.toMatch(/[<>:"/\\|?*]|^\.|[. ]$|^(con|nul)(\.|$)/i);
      expect(fileNameOf(`${text}x`)).not.toBe(name);
    }),
    { seed: 11, numRuns: 400 },
  );
  expect(fileNameOf('button--primary--Dark mode')).toBe('button--primary--Dark mode');
});

test.each([
  'host:6006/ui',
  'http://host:6006/ui/',
  ' http://host:6006/ui/?path=/story/a--b',
  'http://host:6006/ui/index.html',
  'http://host:6006/ui/iframe.html?id=a#b',
])('the address %s names its Storybook', (pasted) => expect(storybookRoot(pasted).href).toBe('http://host:6006/ui/'));

const [FILE, BRANCH] = ['F'.repeat(22), 'B'.repeat(22)];
test.each([
  [`https://www.figma.com/design/${FILE}/Kit?node-id=1-2&t=x`, FILE, '1:2'],
  [`figma.com/file/${FILE}/Kit?node-id=1%3A2`, FILE, '1:2'],
  [`https://www.figma.com/design/${FILE}/branch/${BRANCH}/Kit?node-id=I5-6%3B7-8`, BRANCH, 'I5:6;7:8'],
])('the link %s names its node', (link, file, node) => expect(parseFigmaLink(link)).toEqual({ file, node }));
