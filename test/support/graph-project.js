import { renameSync } from 'node:fs';
import { chipDesign } from './project.js';

const story = (title, imports, parameters = {}) =>
  `import React from 'react';\n${imports}\nexport default { title: '${title}', parameters: ${JSON.stringify(parameters)} };\nexport const One = () => React.createElement('p', null, '${title} story');\n`;

/** Four stories, a to d, that share files in the ways that `--changed` must follow. */
export const graphFiles = (framework) => ({
  'package.json': { type: 'module' },
  '.gitignore': 'node_modules\n.design-gate\nbuilt\n',
  '.storybook/main.js': `export default { framework: '${framework}', stories: ['../src/*.stories.js'] };`,
  '.storybook/preview.js': "import '../src/global.css';\nimport '../src/decorate.js';",
  'src/decorate.js': 'window.decorated = true;',
  'src/global.css': '@font-face { font-family: Own; src: url(./own.woff2) }',
  'src/own.woff2': 'font',
  'src/tokens.js': 'window.gap = 4;',
  'src/inner.js': 'export const radius = Math.random();',
  'src/private.js': "import { radius } from './inner.js';\nwindow.radius = radius;",
  'src/mixin.css': 'p { margin: 0 }',
  'src/a.css': "@import './mixin.css';",
  'src/a.stories.js': story('A', "import './tokens.js';\nimport './a.css';"),
  'src/b.stories.js': story('B', "import './tokens.js';"),
  'src/c.stories.js': story('C', '', { designGate: { builtFrom: ['a--one'] } }),
  'src/d.stories.js': story('D', "import './b.stories.js';\nimport './private.js';"),
  'public/logo.png': 'logo',
  'tokens/color.json': '{}',
  'README.md': '',
});

export const edit = (file) => (project) => project.write(file, `${project.read(file)}\n/* edited */`);

/** Each change, with the stories that it must take. */
export const CHANGES = [
  ['a shared token file', 'abd', edit('src/tokens.js')],
  ['a module that is merged into its importer', 'd', edit('src/inner.js')],
  ["one story's style sheet", 'a', edit('src/a.css')],
  ['a story that another imports', 'bd', edit('src/b.stories.js')],
  ['a story that is built from another', 'ac', edit('src/c.stories.js')],
  ['an imported style sheet', 'abcd', edit('src/mixin.css')],
  ['a font', 'abcd', edit('src/own.woff2')],
  ['the preview', 'abcd', edit('.storybook/preview.js')],
  ['a module of the preview', 'abcd', edit('src/decorate.js')],
  ['a baseline', 'b', async (project) => project.write('design-ref/baselines/b--one.png', await chipDesign())],
  ['a deleted module', 'abd', (project) => project.remove('src/tokens.js')],
  [
    'a rename to a name that the graph lacks',
    'abcd',
    (project) => renameSync(project.path('src/tokens.js'), project.path('src/theme.js')),
  ],
  ['an image that is served by its address', 'abcd', edit('public/logo.png')],
  ['tokens that a style sheet is made from', 'abcd', edit('tokens/color.json')],
  ['no UI', 'SKIP', edit('README.md')],
];

let runs = 0;

/** Makes one change to the committed project, and runs `--changed` on its build. */
export async function takenAfter(project, change, ...args) {
  project.git('reset', '-q', '--hard');
  project.git('clean', '-fdq');
  await change(project);
  const output = `.design-gate/${runs++}`;
  const { stdout } = await project.cli('run', '--dir', 'built', '--json', '--output', output, '--changed', ...args);
  const { rungs, waiver } = JSON.parse(stdout);
  return waiver?.status ?? rungs.map(({ id }) => id[0]).join('');
}
