import { renameSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { chipDesign, makeProject } from '../support/project.js';

const story = (title, imports, parameters = {}) =>
  `import React from 'react';\n${imports}\nexport default { title: '${title}', parameters: ${JSON.stringify(parameters)} };\nexport const One = () => <p>${title} story</p>;\n`;

let project;
beforeAll(async () => {
  project = makeProject(
    {},
    {
      'package.json': { type: 'module' },
      '.gitignore': 'node_modules\n.design-gate\nbuilt\n',
      '.storybook/main.js': "export default { framework: '@storybook/react-vite', stories: ['../src/*.stories.jsx'] };",
      '.storybook/preview.js': "import '../src/global.css';",
      'src/global.css': '@font-face { font-family: Own; src: url(./own.woff2) }',
      'src/own.woff2': 'font',
      'src/tokens.js': 'window.gap = 4;',
      'src/mixin.css': 'p { margin: 0 }',
      'src/a.css': "@import './mixin.css';",
      'src/a.stories.jsx': story('A', "import './tokens.js';\nimport './a.css';"),
      'src/b.stories.jsx': story('B', "import './tokens.js';"),
      'src/c.stories.jsx': story('C', '', { designGate: { builtFrom: ['a--one'] } }),
      'src/d.stories.jsx': story('D', "import './b.stories.jsx';"),
      'README.md': '',
    },
  ).linkPackages();
  project.commit();
  await project.exec(process.execPath, ['node_modules/.bin/storybook', 'build', '--stats-json', '-o', 'built'], {
    reject: true,
  });
});

let runs = 0;
async function taken(change, ...args) {
  project.git('reset', '-q', '--hard');
  project.git('clean', '-fdq');
  await change();
  const { stdout, stderr } = await project.cli(
    'run',
    '--dir',
    'built',
    '--json',
    '--output',
    `.design-gate/${runs++}`,
    '--changed',
    ...args,
  );
  const { rungs, waiver } = JSON.parse(stdout);
  return { stories: waiver?.status ?? rungs.map(({ id }) => id[0]).join(''), stderr };
}

const edit = (file) => () => project.write(file, `${project.read(file)}\n/* edited */`);

test.each([
  ['src/tokens.js', 'abd'],
  ['src/a.css', 'a'],
  ['src/b.stories.jsx', 'bd'],
  ['src/c.stories.jsx', 'ac'],
  ['src/mixin.css', 'abcd'],
  ['src/own.woff2', 'abcd'],
  ['.storybook/preview.js', 'abcd'],
  ['README.md', 'SKIP'],
])('a change to %s takes %s', async (file, stories) => expect((await taken(edit(file))).stories).toBe(stories));

test('a changed reference, a rename, a task about the UI and a missing base are all taken', async () => {
  expect((await taken(async () => project.write('design-ref/baselines/b--one.png', await chipDesign()))).stories).toBe(
    'b',
  );
  expect((await taken(() => renameSync(project.path('src/tokens.js'), project.path('src/theme.js')))).stories).toMatch(
    /^abc?d$/,
  );
  expect((await taken(edit('README.md'), '--task-text', 'Fix the layout')).stories).toBe('abcd');
  expect(await taken(() => {}, 'origin/main')).toEqual({
    stories: 'abcd',
    stderr: expect.stringContaining('shallow clone'),
  });
});

test('an edit that the build does not hold leaves the results of its stories stale', async () => {
  await taken(edit('src/a.css'));
  expect((await project.cli('run', '--dir', 'built')).stderr).toContain('older than your edits to src/a.css');
  const { rungs } = JSON.parse((await project.cli('status', '--json')).stdout);
  expect(rungs.filter(({ stale }) => stale).map(({ id }) => id)).toEqual(['a--one']);
});
