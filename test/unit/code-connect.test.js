import { expect, test } from 'vitest';
import { CodeConnect } from '../../src/plan/code-connect/code-connect';
import { openProject } from '../../src/project/project';
import { makeProject } from '../support/project.js';

const link = (node) => `https://www.figma.com/design/AAAAAAAAAAAAAAAAAAAAAA/Kit?node-id=${node}`;
const story = (imports, component) =>
  `${imports}\nconst meta = { title: 'X', component: ${component} } satisfies Meta;\nexport default meta;`;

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
  expect(connect.linkFor(`./src/${file}`, args)).toEqual(node && { url: link(node), properties });
});

test('what cannot be read or joined is listed with its line', () => {
  const { links, storyFiles, problems } = connect.summarise();
  expect([links, storyFiles]).toEqual([8, 7]);
  expect(problems.map(({ file, line, text }) => `${file}:${line} ${text}`).sort()).toEqual([
    expect.stringMatching(/^src\/figma\/Broken.figma.tsx:2 it cannot be read/),
    expect.stringMatching(/Button.figma.tsx:12 .*not a literal/),
    expect.stringMatching(/Button.figma.tsx:13 .*documentUrlSubstitutions for <MISSING>/),
    expect.stringMatching(/Button.figma.tsx:14 no story file has Lonely/),
  ]);
});
