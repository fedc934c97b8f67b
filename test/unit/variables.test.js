import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { drawNode, nodeOf } from '../../scripts/draw-node.js';
import { bareRung } from '../../src/model/rung';
import { openProject } from '../../src/project/project';
import { readDesign } from '../../src/references/design';
import { syncedFiles } from '../../src/project/synced';
import { importVariables } from '../../src/references/variables/store';
import { makeProject } from '../support/project.js';

const [WHITE, BLACK, RED, BLUE] = ['#ffffff', '#000000', '#ff0000', '#0000ff'];
const UNKNOWN = 'not measured';

/** A token with a literal, which an alias into another collection has too. */
const token = (id, value, to, key = 'abc') => ({
  $value: /^#/.test(value)
    ? { colorSpace: 'srgb', components: value.match(/\w\w/g).map((byte) => parseInt(byte, 16) / 255) }
    : value,
  $extensions: {
    'com.figma.variableId': `VariableID:${id}`,
    'com.figma.aliasData': to && {
      targetVariableSetName: to[0],
      targetVariableName: to[1],
      targetVariableId: `VariableID:${key}/-1:-1`,
    },
  },
});
const fileOf = (mode, tokens, root) =>
  Buffer.from(JSON.stringify({ ...tokens, $extensions: { 'com.figma.modeName': mode, ...root } }));
const zip = (name, modes, root) => ({
  name: `Downloads/${name}.zip`,
  bytes: zipSync(
    Object.fromEntries(
      Object.entries(modes).map(([mode, tokens]) => [`${mode}.tokens.json`, fileOf(mode, tokens, root)]),
    ),
  ),
});
const theme = (name = 'Theme', [light, dark] = ['Light', 'Dark'], value = BLACK, root) =>
  zip(name, { [light]: { paper: token('1:1', WHITE) }, [dark]: { paper: token('1:1', value) } }, root);
const parts = (modes = ['Value']) =>
  zip('Parts', Object.fromEntries(modes.map((mode) => [mode, { fill: token('2:1', WHITE, ['Theme', 'paper']) }])));

/** Imports each list of files in turn, beside a white tile whose fill is bound to `id`. */
async function setUp(id, ...imports) {
  const node = nodeOf({
    name: 'Tile',
    fill: { hex: WHITE, id: `VariableID:${id}` },
    padding: [8, 8],
    children: [{ name: 'Label', text: 'Hi', size: 16, lineHeight: 24, colour: BLACK }],
  });
  node.boundVariables = { paddingLeft: { id: 'VariableID:9:9' } };
  const folder = makeProject(
    {},
    { 'design-ref/a--light@2x.png': await drawNode(node), 'design-ref/a--light@2x.figma.json': node },
  );
  const project = openProject({ cwd: folder.dir });
  const problems = imports.flatMap((files) => {
    const imported = importVariables(project, files);
    for (const [file, text] of imported.edits) folder.write(file.slice(folder.dir.length), text);
    return imported.problems;
  });
  const fillIn = async (mode = 'dark', globals) => {
    const rules = { globals, first: { id: 'a--light', mode: 'light' } };
    const { exported, absence } = await readDesign(project, { ...bareRung(`a--${mode}`, 'story'), mode, rules });
    const root = exported?.layers.root;
    return root?.hasUnknownColour ? UNKNOWN : (root?.paint.fill ?? absence);
  };
  return { folder, project, problems: problems.join('\n'), fillIn };
}

const loose = (mode, tokens) => ({ name: `tokens/${mode}.tokens.json`, bytes: fileOf(mode, tokens) });
const other = zip('Other', { Light: { ink: token('3:1', RED) }, Dark: { ink: token('3:1', BLUE) } });
const EXTENDS = { 'com.figma.parentVariableSetId': 'VariableCollectionId:1:0' };

test.each([
  ['an alias into another collection', '2:1', [[theme(), parts()]], BLACK],
  ['an alias that was imported before its target', '2:1', [[parts()], [theme()]], BLACK],
  ['an alias whose target has changed since', '2:1', [[theme(), parts()], [theme('Theme (1)', undefined, RED)]], RED],
  ['an alias whose target was not imported', '2:1', [[parts(), other]], UNKNOWN],
  ['an alias from a collection with modes of its own', '2:1', [[theme(), parts(['Compact', 'Roomy'])]], BLACK],
  [
    'an alias among loose files',
    '2:1',
    [
      [
        loose('Light', { paper: token('1:1', WHITE) }),
        loose('Dark', { paper: token('1:1', BLACK) }),
        loose('Global', { fill: token('2:1', WHITE, ['semantic', 'paper']) }),
      ],
    ],
    BLACK,
  ],
  [
    'a pick from a palette that was not imported',
    '1:1',
    [
      [
        zip('Theme', {
          Light: { paper: token('1:1', WHITE, ['Palette', 'white']) },
          Dark: { paper: token('1:1', BLACK, ['Palette', 'black']) },
        }),
      ],
    ],
    BLACK,
  ],
  ['a collection with another name for the mode', '1:1', [[theme('Theme', ['SDS Light', 'SDS Dark']), other]], BLACK],
  ['a collection whose modes the rung does not name', '1:1', [[theme('Theme', ['Day', 'Night']), other]], UNKNOWN],
  [
    'a collection of which only Light was imported',
    '1:1',
    [[loose('Light', { paper: token('1:1', WHITE) }), other]],
    UNKNOWN,
  ],
  ['a palette', '1:1', [[loose('Value', { white: token('1:1', WHITE) }), other]], WHITE],
  [
    'an id that another collection has too',
    '1:1',
    [[theme()], [zip('Icons', { Light: { line: token('1:1', RED) }, Dark: { line: token('1:1', BLUE) } })]],
    BLACK,
  ],
  ['a collection that another extends', '1:1', [[theme()], [theme('Acme', undefined, RED, EXTENDS)]], BLACK],
  ['a collection that has a copy with other values', '1:1', [[theme()], [theme('Copy', undefined, RED)]], UNKNOWN],
  ['a mode that was renamed', '1:1', [[theme()], [theme('Theme', ['Light', 'Kit Dark'], RED)]], RED],
  ["a library's variable that an alias names", 'abc/55:100', [[theme(), parts()]], BLACK],
])('the dark value of %s', async (_, id, imports, wanted) => {
  expect(await (await setUp(id, ...imports)).fillIn()).toBe(wanted);
});

test('a rung that names an extended collection gets its values', async () => {
  const { fillIn } = await setUp('1:1', [theme(), theme('Acme', undefined, RED, EXTENDS)]);
  expect(await fillIn('dark', { brand: 'acme' })).toBe(RED);
});

test('a mode that is compact and dark is both', async () => {
  const density = (compact) =>
    zip('Density', { Regular: { room: token('9:9', 8) }, Compact: { room: token('9:9', compact) } });
  const [same, smaller] = [await setUp('1:1', [density(8), theme()]), await setUp('1:1', [density(4), theme()])];
  expect(await same.fillIn('compact-dark')).toBe(BLACK);
  expect(await same.fillIn('small', { density: 'compact', theme: 'dark' })).toBe(BLACK);
  expect([await smaller.fillIn('dark'), await smaller.fillIn('compact-dark')]).toEqual([
    BLACK,
    expect.stringContaining('"room" has another size'),
  ]);
});

test.each(['light', undefined])(
  'a rung in the mode %s keeps its own export where both modes have its colours',
  async (mode) => {
    const { folder, project } = await setUp('1:1', [theme('Theme', undefined, WHITE)]);
    const { exported } = await readDesign(project, bareRung('a--light', 'story'));
    const file = 'A'.repeat(22);
    const synced = syncedFiles(project, { file, node: '1:1' });
    folder.write(synced.image.slice(folder.dir.length), exported.png);
    folder.write(synced.layers.slice(folder.dir.length), { version: 1, ...exported.layers });
    const rung = {
      ...bareRung('b', 'story'),
      mode,
      rules: { globals: { theme: 'light' } },
      figmaUrl: `https://figma.com/design/${file}?node-id=1-1`,
    };
    const own = (await readDesign(project, rung)).exported;
    expect([own.kind, own.theme]).toEqual(['export', undefined]);
  },
);

test('a text with braces is no alias, and what cannot be used is named with the next step', async () => {
  const text = (id, value) => ({ ...token(id, value), $type: 'string' });
  const tokens = {
    sent: text('5:1', '{name} sent {n}'),
    name: text('5:2', '{user}'),
    odd: token('5:3', { value: 1, unit: 'rem' }),
  };
  const { folder, problems } = await setUp('def/55:100', [zip('Words', { English: tokens }), parts()]);
  expect(
    Object.values(folder.json('design-ref/variables/Words.json').variables).map(({ values }) => values.English),
  ).toEqual(['{name} sent {n}', '{user}', undefined]);
  expect(problems).toMatch(/odd cannot be read[^]*aliases lead to Theme[^]*1 variable of a library.*Link the stories/);
});
