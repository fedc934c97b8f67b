// Against a design, the line to edit is the narrowest that fixes the element. Each case marks it with `here`, or has none.
import { beforeAll, expect, test } from 'vitest';
import { drawNode, modeFile, nodeOf, variableId } from '../../scripts/draw-node.js';
import { card, cardNode, paper, write } from '../support/drawings.js';
import { judgePages } from '../support/markup.js';
import { text as textNode } from '../support/nodes.js';

const [RIGHT, WRONG] = ['#dbeafe', '#fde68a'];
const HERE = '/* here */';
const FILL = `background-color: ${WRONG};`;

/** The rules for `.X`, and the file that they are written in, if that is no plain style sheet. */
const CASES = {
  "a variant's custom property": [
    `.X { --bg: ${RIGHT};\n background: var(--bg); }\n.X.quiet { --bg: ${WRONG}; ${HERE} }`,
  ],
  "a variant's choice of a token": [
    `:root { --X-a: ${RIGHT};\n --X-b: ${WRONG}; }\n.X { background: var(--bg); }\n.X.quiet { --bg: var(--X-b); ${HERE} }`,
  ],
  'a bound token that points at the wrong one': [
    `:root { --X-blue: ${RIGHT};\n --X-amber: ${WRONG};\n --X-surface: var(--X-amber); ${HERE} }\n.X { --bg: var(--X-surface);\n background: var(--bg); }`,
  ],
  'an unwanted radius': [
    `:root { --X-round: 12px; }\n.X { background: ${RIGHT};\n border-radius: var(--X-round); ${HERE} }`,
  ],
  'two media queries': [
    `@media (min-width: 600px) { .X { ${FILL} ${HERE} } }\n@media (max-width: 600px) { .X { ${FILL} } }`,
  ],
  'a later layer': [`.X { ${FILL} ${HERE} }\n@layer X { .X { ${FILL} } }`],
  'layers in another order': [`@layer Xa, Xb;\n@layer Xb { .X { ${FILL} ${HERE} } }\n@layer Xa { .X { ${FILL} } }`],
  'an important one': [`.X { background: ${WRONG} !important; ${HERE} }\n.X { ${FILL} }`],
  'important ones in layers': [
    `@layer Xa { .X { background: ${WRONG} !important; ${HERE} } }\n.X { background: ${WRONG} !important; }`,
  ],
  'an unmet @supports': [`.X { ${FILL} ${HERE} }\n@supports (no: such) { .X { ${FILL} } }`],
  "Lit's css": [
    `.X { ${FILL} }`,
    'ts',
    `const styles = css\`\n.X {\n ${FILL} ${HERE}\n}\`;\nhtml\`<div class="X quiet"></div>\`;`,
  ],
  'indented Sass': [`.X { ${FILL} }`, 'sass', `.X\n  background-color: ${WRONG}\n`],
};
const named = (text, at) => text.replaceAll('X', `part${at}`);

let rungs;
beforeAll(async () => {
  const node = nodeOf({
    name: 'Tile',
    fill: RIGHT,
    padding: [20, 40],
    children: [{ name: 'Label', text: 'Save', size: 16, lineHeight: 24, colour: '#000000' }],
  });
  const tile =
    '<div class="X quiet" style="display: inline-block; padding: 20px 40px; font: 16px/24px Inter; color: #000">Save</div>';
  const png = await drawNode(node);
  const bound = { ...node, fills: nodeOf({ fill: { hex: RIGHT, id: variableId('surface') } }).fills };
  const pages = Object.entries(CASES).map(([name, [css]], at) => [
    name,
    { markup: named(`<style>${css}</style>${tile}`, at), png, node: name.includes('bound') ? bound : node },
  ]);
  const { project, run, url, close } = await judgePages(Object.fromEntries(pages));
  project.write('Light.tokens.json', modeFile('Light', { surface: RIGHT }));
  await project.cli('import', 'Light.tokens.json', '--url', url);
  Object.values(CASES).forEach(([css, ending = 'css', text = css], at) => {
    project.write(`src/${at}.${ending}`, named(text, at));
    if (ending === 'sass') project.write(`src/${at}.html`, named(tile, at));
  });
  project.remove('.design-gate');
  rungs = await run().finally(close);
});

test.each(Object.keys(CASES))('%s', (name) => {
  const [css, ending = 'css', text = css] = CASES[name];
  const line = text.split('\n').findIndex((one) => one.includes(HERE)) + 1;
  const file = `src/${Object.keys(CASES).indexOf(name)}.${ending}`;
  expect(rungs[name].changes.map(({ source }) => source)).toEqual([line ? { file, line } : undefined]);
});

test("a placeholder's colour is its own rule's, and not its field's", async () => {
  const css =
    'input { color: #1e1e1e; padding: 0; border: 0; background: none; display: block }\ninput::placeholder { color: #b91c1c }';
  const markup = `<style>${css}</style>${card('', '<input placeholder="Search" style="font: inherit">')}`;
  const design = { png: paper(40, write('Search', 8, 8)), node: cardNode(40, textNode([8, 8, 224, 24], 'Search')) };
  const { project, run, close } = await judgePages({ field: { markup, ...design } });
  project.write('src/field.css', css);
  project.remove('.design-gate');
  const { field } = await run().finally(close);
  expect(field.changes.map(({ source }) => source)).toEqual([{ file: 'src/field.css', line: 2 }]);
});
