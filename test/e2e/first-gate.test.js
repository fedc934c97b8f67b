// @module-tag long
// Follows docs/first-gate.md as it is written. Only the install is replaced, by this checkout's packages.
import { mkdirSync, symlinkSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { nodesOf } from '../support/docs.js';
import { CLI, ROOT } from '../support/paths.js';
import { makeProject, STORYBOOK_SCRIPTS } from '../support/project.js';

test('the walk-through gives the output that it shows', async () => {
  const project = makeProject(null, {
    'package.json': { name: 'ui', type: 'module', scripts: STORYBOOK_SCRIPTS },
    '.gitignore': 'node_modules\n',
    '.storybook/main.js': `export default { framework: '@storybook/react-vite', stories: ['../src/*.stories.jsx'], viteFinal: (config) => ({ ...config, server: { ...config.server, fs: { strict: false } } }) };`,
    'src/Other.stories.jsx': `export default { title: 'Other' };\nexport const One = () => 'Another story';`,
  }).linkPackages();
  unlinkSync(project.path('node_modules/.bin'));
  mkdirSync(project.path('node_modules/.bin'));
  symlinkSync(CLI, project.path('node_modules/.bin/design-gate'));
  symlinkSync(join(ROOT, 'node_modules/.bin/storybook'), project.path('node_modules/.bin/storybook'));
  project.commit();
  project.git('config', 'user.name', 'test');
  project.git('config', 'user.email', 'test@example.com');

  const blocks = nodesOf('docs/first-gate.md', 'code');
  let printed = '';
  for (const [at, { lang, meta, value }] of blocks.entries()) {
    const file = /title="(.*)"/.exec(meta ?? '')?.[1];
    const lines = value.split('\n');
    if (lang === 'diff') project.write(file, project.read(file).replace(...lines.map((line) => line.slice(1))));
    else if (file) project.write(file, `${value}\n`);
    else if (lang === 'text') expect(printed.split('\n')).toEqual(expect.arrayContaining(lines));
    else {
      const script = lines.filter((line) => !line.startsWith('npm install')).join('\n');
      const { exitCode, all } = await project.exec('sh', ['-e', '-c', script]);
      expect(exitCode, all).toBe(Number(blocks[at + 1]?.value.startsWith('FAIL') ?? 0));
      printed = all;
    }
  }
  expect(project.outcomes()).toEqual({ 'button--primary': 'pass', 'other--one': 'pass' });
  expect(project.git('ls-files')).toMatch(/workflows\/design-gate.yml[^]*baselines\/other--one.png/);
});
