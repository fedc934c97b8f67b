// @module-tag long
import { rmSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { makeProject } from '../support/project.js';

const component = (name, more = '') =>
  `import * as React from 'react';\n${more}\nexport const ${name} = React.forwardRef(() => React.createElement('p', null, '${name}'));\n${name}.displayName = '${name}';\n`;
const story = (title, imports, name) =>
  `import React from 'react';\n${imports}\nexport default { title: '${title}' };\nexport const One = () => React.createElement(${name});\n`;

let project;
beforeAll(async () => {
  project = makeProject(
    {},
    {
      'package.json': { type: 'module' },
      '.gitignore': 'node_modules\n.design-gate\nbuilt\n',
      '.storybook/main.js': `export default { framework: '@storybook/react-vite', stories: ['../src/*.stories.js'],
      viteFinal: (config) => ({ ...config, resolve: { ...config.resolve, alias: { ui: process.cwd() + '/src/ui/index.js' } } }) };`,
      'src/ui/index.js':
        "export * from './atoms';\nexport { Card as Tile } from './card.js';\nexport * from './element.js';",
      'src/ui/atoms/index.js': "export * from './button.js';\nexport * from './tag.js';",
      'src/ui/atoms/button.js': component('Button', "import './button.css';"),
      'src/ui/atoms/button.css': 'p { margin: 0 }',
      'src/ui/atoms/tag.js': component('Tag'),
      'src/ui/card.js': component('Card', "import { Button } from 'ui';\nexport const inner = () => Button;"),
      'src/ui/element.js': "export class Own extends HTMLElement {}\ncustomElements.define('own-one', Own);",
      'src/a.stories.js': story('A', "import { Button } from 'ui';", 'Button'),
      'src/b.stories.js': story('B', "import { Tag } from './ui';", 'Tag'),
      'src/c.stories.js': story('C', "import { Tile } from 'ui';", 'Tile'),
      'src/d.stories.js': story('D', "import * as atoms from './ui/atoms/index.js';", 'atoms.Tag'),
    },
  ).linkPackages();
  project.commit();
  await project.exec(process.execPath, ['node_modules/.bin/storybook', 'build', '--stats-json', '-o', 'built'], {
    reject: true,
  });
});

async function runAfter(file, edit) {
  project.write(file, edit(project.read(file)));
  project.commit();
  // No edit here changes what is built, so the one build stands for a new one.
  project.write('built/iframe.html', project.read('built/iframe.html'));
  const { stderr } = await project.cli('run', '--dir', 'built', '--changed', 'HEAD~1');
  return { stderr, rungs: project.verdict().rungs };
}
const comment = (text) => `${text}\n// a comment`;

test.each([
  ['src/ui/card.js', 'c', comment, 'affect 1 of 4'],
  ['src/ui/atoms/tag.js', 'bd', comment, 'src/d.stories.js imports all of src/ui/atoms/index.js'],
  ['src/ui/atoms/button.js', 'acd', comment, 'affect 3 of 4'],
  ['src/ui/element.js', 'abc', comment, /runs code as it loads.*, and \S+ loads it through src\/ui\/index.js/],
  ['src/ui/atoms/button.css', 'abcd', (text) => `${text} /* */`, 'not a plain script'],
  ['src/ui/atoms/button.js', 'abcd', (text) => text.replace("import './button.css';", ''), 'its imports have changed'],
])('an edit to %s takes %s', async (file, taken, edit, said) => {
  rmSync(project.path('.design-gate'), { recursive: true, force: true });
  const { stderr, rungs } = await runAfter(file, edit);
  expect(rungs.map(({ id }) => id[0]).join('')).toBe(taken);
  expect(stderr).toMatch(said);
});

test('the results of the stories that were not taken stay current', async () => {
  await project.cli('run', '--dir', 'built');
  expect((await runAfter('src/ui/card.js', comment)).stderr).toContain('affect 1 of 4');
  const { rungs } = JSON.parse((await project.cli('status', '--json')).stdout);
  expect(rungs.map(({ stale }) => stale)).toEqual(Array(4).fill(undefined));
});
