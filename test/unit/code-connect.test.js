import { expect, test } from 'vitest';
import { CodeConnect } from '../../src/plan/code-connect/code-connect';
import { planStory } from '../../src/plan/story-rungs';
import { openProject } from '../../src/project/project';
import { locateExport } from '../../src/references/exports';
import { describeConnections } from '../../src/wording/links';
import { makeProject } from '../support/project.js';

const link = (node) => `https://www.figma.com/design/AAAAAAAAAAAAAAAAAAAAAA/Kit?node-id=${node}`;
const story = (imports, component) =>
  `${imports}\nconst meta = { title: 'X', component: ${component} } satisfies Meta;\nexport default meta;\nexport const One = {};`;

const FILES = {
  'tsconfig.json':
    '{ // aliases\n "compilerOptions": { "baseUrl": ".", "paths": { "primitives": ["src/primitives/index.ts"] } } }',
  'figma.config.json': `\ufeff${JSON.stringify({
    codeConnect: {
      exclude: ['old/**'],
      documentUrlSubstitutions: { '<FIGMA_BUTTON>': link('1-1'), '<KIT>': link('') },
    },
  })}`,
  'src/primitives/index.ts': `export * from './Button';\nexport { default as Tag } from './Tag.js';\nexport * as Tabs from './tabs';`,
  'src/primitives/Button/index.ts': `import { Button as Own } from './Button';\nexport { Own as Button };`,
  'src/primitives/Button/Button.tsx': 'export function Button() {}',
  'src/primitives/Tag.tsx': 'const Tag = () => null;\nexport default Tag;',
  'src/primitives/tabs.tsx': 'export const Item = () => null;',
  'src/other/Button.tsx': 'export function Button() {}',
  'src/Chip.vue': '<template><i /></template>',
  'src/x-card.ts': `@customElement('x-card')\nexport class Card extends LitElement {}`,
  'src/figma/Button.figma.tsx': `import figma from '@figma/code-connect';
import { Button, Tag, Tabs } from 'primitives';
throw new Error('never run');
const shared = { scale: figma.enum('Size', { Large: 'lg', Small: 'sm' }) };
figma.connect(Button, '<FIGMA_BUTTON>', {
  props: { ...shared, off: figma.enum('State', { Disabled: true }), label: figma.string('Label') },
  example: ({ scale, off, label }) => <Button size={scale} isDisabled={off}>{label}</Button>,
});
figma.connect(Button, '<KIT>1-2', { variant: { Tone: 'Danger' }, example: () => <Button intent="danger" /> });
figma.connect(Tag, '<KIT>2-1');
figma.connect(Tabs.Item, '<KIT>3-1', {});
figma.connect(Tag, urlOf('tag'));
figma.connect(Tag, '<MISSING>');
figma.connect(Lonely, '<KIT>9-9');`,
  'src/figma/card.figma.ts': `figma.connect('<KIT>4-1', { props: { flat: figma.boolean('Is flat') }, example: (props) => html\`<x-card no-shadow=\${props.flat}></x-card>\` });`,
  'src/Chip.figma.template.ts': `// url=<KIT>5-1\r\n// source=src/Chip.vue\r\n// component=Chip\r\nconst kind = figma.selectedInstance.getEnum('Type', { Solid: 'filled' });\r\nexport default { example: figma.code\`<Chip look="\${kind}" />\` };`,
  'src/icons.figma.batch.json': JSON.stringify(
    { components: [{ url: link('6-1'), source: 'src/other/Button.tsx', component: 'Button' }] },
    null,
    2,
  ),
  'src/figma/Broken.figma.tsx': '\nfigma.connect(',
  'old/Old.figma.tsx': 'figma.connect(',
  'src/Button.stories.tsx': story(`import { Button as Subject } from './primitives/Button/Button';`, 'Subject'),
  'src/Other.stories.tsx': story(`import { Button } from '@/other/Button';`, 'Button'),
  'src/Tag.stories.tsx': story(`import Label from '~/primitives/Tag';`, 'Label'),
  'src/Item.stories.tsx': story(`import { Item } from './primitives/tabs';`, 'Item'),
  'src/Chip.stories.ts': story(`import Chip from './Chip.vue';`, 'Chip'),
  'src/Card.stories.ts': story('', `'x-card'`),
  'src/CardClass.stories.ts': story(`import { Card } from './x-card';`, 'Card'),
  'src/None.stories.ts': `export default { title: 'None' };`,
};
const connect = new CodeConnect(openProject({ cwd: makeProject({}, FILES).dir }));

test.each([
  [
    'Button.stories.tsx',
    { size: 'lg', isDisabled: true, children: 'Save' },
    '1-1',
    { Size: 'Large', State: 'Disabled', Label: 'Save' },
  ],
  ['Button.stories.tsx', { intent: 'plain', isDisabled: false }, '1-1', {}],
  ['Button.stories.tsx', { intent: 'danger' }, '1-2', { Tone: 'Danger' }],
  ['Other.stories.tsx', {}, '6-1', {}],
  ['Tag.stories.tsx', {}, '2-1', {}],
  ['Item.stories.tsx', {}, '3-1', {}],
  ['Chip.stories.ts', { look: 'filled' }, '5-1', { Type: 'Solid' }],
  ['Card.stories.ts', { noShadow: true }, '4-1', { 'Is flat': true }],
  ['CardClass.stories.ts', {}, '4-1', {}],
  ['None.stories.ts', {}],
])('%s with %j is linked to %s', (file, args, node, properties) => {
  const found = connect.linkFor({ id: 'x--one', importPath: `./src/${file}` }, args);
  expect(found).toEqual(
    node && { kind: 'link', url: link(node), properties, args, props: expect.any(Array), lacking: expect.any(Array) },
  );
});

test('what cannot be read or joined is listed with its line', () => {
  const { links, storyFiles, problems, unjoined } = connect.summarise();
  expect([links, storyFiles]).toEqual([8, 7]);
  expect([...problems, ...unjoined].map(({ file, line, text }) => `${file}:${line} ${text}`).sort()).toEqual([
    expect.stringMatching(/^src\/figma\/Broken.figma.tsx:2 it cannot be read/),
    expect.stringMatching(/Button.figma.tsx:12 .*not a literal/),
    expect.stringMatching(/Button.figma.tsx:13 .*documentUrlSubstitutions for <MISSING>/),
    expect.stringMatching(/Button.figma.tsx:14 no story shows one Lonely/),
  ]);
});

test('the summary is one line, with the way to the rest', () => {
  expect(describeConnections(connect.summarise())).toBe(
    '8 links, for 7 story files; 3 cannot be read and 1 serves no story (see `design-gate doctor --links`)',
  );
});

const connectIn = (files) => new CodeConnect(openProject({ cwd: makeProject({}, files).dir }));
const KIT = `import { Card, Price, Button, Danger, Flex, Section, Tag, Tone } from './kit';\n`;
const CARDS = {
  'kit.tsx': `export const Card = 1, Price = 1, Button = 1, Danger = 1, Flex = 1, Section = 1, Tag = 1;\nexport enum Tone { Loud = 'loud' }`,
  'kit.figma.tsx': `${KIT}
figma.connect(Card, '${link('1-1')}', { props: { tone: figma.enum('Type', { Strong: Tone.Loud }) } });
const FILE = '${link('')}';
figma.connect(Price, \`\${FILE}1-\` + '2');
figma.connect(Button, '${link('2-1')}', { example: () => <Button /> });
figma.connect(Button, '${link('2-2')}', { example: () => <Danger /> });
figma.connect(Section, '${link('3-1')}');
figma.connect(Section, '${link('3-2')}');
figma.connect(Tag, '${link('4-1')}', { props: { variant: 'plain' }, example: (props) => <Tag {...props} /> });
figma.connect(Tag, '${link('4-2')}', { props: { variant: 'picked' }, example: (props) => <Tag {...props} /> });`,
  'select.figma.ts': `figma.connect('${link('5-1')}', { props: { size: figma.enum('Size', { Small: 'sm' }) }, example: (props) => html\`<!-- Add <x-option> --><x-select size=\${props.size}></x-select>\` });`,
};
const ENTRY = { id: 'x--one', title: 'X', name: 'One', importPath: './x.stories.tsx' };
const withStory = (text, component = 'Card', files = {}) =>
  connectIn({ ...CARDS, 'x.stories.tsx': `${KIT}export default { component: ${component} };\n${text}`, ...files });
const nodeOf = (found) => found?.url?.split('=')[1] ?? found?.kind;

test.each([
  ['another component', 'export const One = { render: () => <Price /> };', '1-2'],
  ['its own, in wrappers', 'export const One = () => <div><Flex><Card>Hi</Card></Flex></div>;', '1-1'],
  ['a template', 'const T = (args) => <Price {...args} />;\nexport const One = T.bind({});', '1-2'],
  ['a spread story', 'const A = { render: () => <Price /> };\nexport const One = { ...A };', '1-2'],
  ['a later render', 'export const One = {};\nOne.render = () => <Price />;', '1-2'],
  ['a factory', 'export const One = meta.story({ render() { return <Price />; } });', '1-2'],
  ['a local name for another', 'export const One = () => { const Card = Price; return <Card />; };', '1-2'],
  ['a local name that is worked out', 'export const One = () => { const Card = pick(); return <Card />; };'],
  ['a component that is an arg', 'export const One = ({ as: Card }) => <Card />;'],
  [
    'a member, taken apart',
    "import * as Kit from './kit';\nexport const One = () => { const { Price: P } = Kit; return <P />; };",
    '1-2',
  ],
  ['a helper', 'function Demo() { return <Price />; }\nexport const One = () => <Demo />;', '1-2'],
  ['a Button, whose other link has an example of something else', 'export const One = () => <Button />;', '2-1'],
  ['what that example shows', 'export const One = () => <Danger />;', '2-2'],
  ['a literal of `props`', 'export const One = () => <Tag variant="picked" />;', '4-2'],
  ['none of those literals', 'export const One = () => <Tag variant="other" />;'],
  ['several that fit', 'export const One = () => <Section />;', 'several'],
  ['a variant that is worked out', 'export const One = () => <Card tone={pick()} />;', 'unknown-prop'],
  ['a gallery', 'export const One = () => <Flex><Card /><Card /></Flex>;'],
  ['a loop', 'export const One = () => <>{all.map(() => <Card />)}</>;'],
  ['a caption beside it', 'export const One = () => <div>Look: <Card /></div>;'],
  ['a decorator that repeats it', 'export const One = { decorators: [(Story) => <><Story /><Story /></>] };'],
  ['a render from elsewhere', "import { render } from './other';\nexport const One = { render };"],
  ['a story from elsewhere', "import { Base } from './other';\nexport const One = { ...Base };"],
  ['a stranger in a component with no link', 'export const One = () => <Flex><Price /></Flex>;'],
  ['a tag that follows one in a comment', 'export const One = () => html`<x-select></x-select>`;', '5-1'],
  ['two tags', 'export const One = () => html`<x-select></x-select><x-select></x-select>`;'],
  ["Vue's template", 'export const One = () => ({ template: \'<Price v-bind="args" />\' });', '1-2'],
  ["Vue's loop", 'export const One = () => ({ template: \'<Card v-for="one in all" />\' });'],
])('a story that shows %s', (_, text, node) => {
  expect(nodeOf(withStory(text).linkFor(ENTRY, {}))).toBe(node);
});

test.each([
  ['(args) => <Card {...args} tone={Tone.Loud} />', { tone: 'soft' }, { Type: 'Strong' }],
  ['({ look }) => <Card tone={look} />', { look: 'loud' }, { Type: 'Strong' }],
  ['() => <Card />', { tone: 'loud' }, {}],
  ['(args) => html`<x-select .size=${args.scale}></x-select>`', { scale: 'sm' }, { Size: 'Small' }],
])('the variant is picked by what %s passes on', (render, args, properties) => {
  expect(withStory(`export const One = ${render};`).linkFor(ENTRY, args).properties).toEqual(properties);
});

test("a package's component does not take the link of a namesake", () => {
  const stories = `import { Card } from 'other-kit';\nexport default { component: Card };\nexport const One = {};`;
  const files = { ...CARDS, 'package.json': { dependencies: { 'other-kit': '1' } }, 'x.stories.tsx': stories };
  expect(connectIn(files).linkFor(ENTRY, {})).toBeUndefined();
});

test('globs count from where they match, the longest placeholder wins, and an absent tsconfig is no obstacle', () => {
  const documentUrlSubstitutions = { INPUT: link('1-1'), INPUT2: link('7-7') };
  const connected = connectIn({
    'tsconfig.json': { extends: 'absent/tsconfig' },
    'packages/ui/package.json': { name: 'ui' },
    'packages/ui/figma.config.json': { codeConnect: { include: ['packages/ui/src/**'], documentUrlSubstitutions } },
    'packages/ui/src/index.ts': 'export const Input = 1;',
    'packages/ui/src/Input.figma.tsx': `import { Input } from '.';\nfigma.connect(Input, 'INPUT2');`,
    'packages/old/figma.config.json': { codeConnect: { include: ['nowhere/**'] } },
    'x.stories.tsx': story(`import { Input } from 'ui';`, 'Input'),
  });
  expect(nodeOf(connected.linkFor(ENTRY, {}))).toBe('7-7');
  expect(connected.summarise().problems).toMatchObject([{ text: 'its "include" matches no file' }]);
});

const planWith = (connected, designGate) =>
  planStory(
    ENTRY,
    { designGate, designLinks: [], storyGlobals: {}, initialGlobals: {}, allowedGlobals: [] },
    undefined,
    connected,
  ).rungs[0].rung;

test.each([
  ['kit.figma.tsx', `${CARDS['kit.figma.tsx']} (`],
  ['figma.config.json', '{ "codeConnect": '],
])('a damaged %s is the error of a story that it may link, and of no other', (file, text) => {
  const connected = withStory('export const One = {};', 'Card', { [file]: text });
  expect(() => planWith(connected)).toThrow(new RegExp(`^${file}:\\d+: it cannot be read`));
  expect(planWith(connected, { ref: link('9-9') }).figmaUrl).toBe(link('9-9'));
  expect(planWith(withStory('export const One = () => <p />;', 'Card', { [file]: text })).figmaUrl).toBeUndefined();
});

test('a rung says that several links fit it', () => {
  expect(planWith(withStory('export const One = {};', 'Section')).rules.unlinked).toMatch(
    /kit.figma.tsx:8, kit.figma.tsx:9/,
  );
});

test('`ref: false` leaves a story with no design', () => {
  const rung = planWith(withStory('export const One = {};'), { ref: false });
  const project = openProject({ cwd: makeProject({}, { 'design-ref/x--one.png': '' }).dir });
  expect([rung.figmaUrl, rung.rules.sharedLink, locateExport(project, rung)]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test('reading icons behind `export *` takes time in proportion to their number', () => {
  const secondsFor = (length) => {
    const names = Array.from({ length }, (_, at) => `Icon${at}`);
    const { dir } = makeProject(
      {},
      {
        ...Object.fromEntries(names.map((name) => [`icons/${name}.tsx`, `export const ${name} = () => null;`])),
        'icons/index.ts': names.map((name) => `export * from './${name}';`).join('\n'),
        'icons.figma.tsx': `import { ${names} } from './icons';\n${names.map((name, at) => `figma.connect(${name}, '${link(`1-${at}`)}');`).join('\n')}`,
      },
    );
    const before = process.cpuUsage();
    expect(new CodeConnect(openProject({ cwd: dir })).summarise().links).toBe(length);
    return process.cpuUsage(before).user / 1e6;
  };
  const [few, many] = [secondsFor(100), secondsFor(1000)];
  // Ten times as many. Quadratic reading takes over thirty times as long.
  expect(many, `${few} s and ${many} s`).toBeLessThan(Math.max(few, 0.1) * 20);
});
