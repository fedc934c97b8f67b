// `run --against` in real workspaces, with a remote.
import { delimiter } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { makeProject, projectIn, STORYBOOK_SCRIPTS } from '../support/project.js';
import { editSignOffAndMerge, workspaceFiles } from '../support/workspace.js';

const MANAGERS = {
  npm: { link: '*', files: { 'package.json': { private: true, workspaces: ['packages/*'] } } },
  pnpm: {
    link: 'workspace:*',
    files: {
      'package.json': { private: true },
      'pnpm-workspace.yaml': "packages: ['packages/*']\nstrictDepBuilds: false\n",
    },
  },
};

let tools;
beforeAll(async () => {
  tools = makeProject(null, { 'package.json': {} });
  await tools.exec('npm', ['install', 'pnpm@10'], { reject: true });
});

test.for(Object.entries(MANAGERS))('with %s', { timeout: 900_000 }, async ([manager, { link, files }]) => {
  const manifest = (normalize) => ({
    name: 'ui',
    type: 'module',
    scripts: STORYBOOK_SCRIPTS,
    devDependencies: {
      ...{ storybook: '10.6', '@storybook/react-vite': '10.6', vite: '*', react: '19', 'react-dom': '19' },
      '@team/tokens': link,
      'normalize.css': normalize,
    },
  });
  const project = makeProject(null, {
    ...workspaceFiles(),
    ...files,
    'packages/ui/package.json': manifest('7.0.0'),
    'packages/ui/src/page.stories.jsx':
      "import React from 'react';\nimport 'normalize.css';\nexport default { title: 'Page' };\nexport const Marked = () => <mark>Marked</mark>;\n",
  });
  Object.assign(project.env, {
    PATH: tools.path('node_modules/.bin') + delimiter + process.env.PATH,
    DESIGN_GATE_CACHE: makeProject(null).dir,
    CI: undefined,
  });
  const ui = projectIn(project.path('packages/ui'), project.env);
  const install = () => project.exec(manager, ['install'], { reject: true });
  await install();
  project.commit();
  const remote = makeProject(null);
  remote.git('init', '-q', '--bare');
  project.git('remote', 'add', 'origin', remote.dir);
  await editSignOffAndMerge(project, ui);
  project.git('push', '-q', 'origin', 'main');

  // This version sets the page in a sans-serif.
  ui.write('package.json', manifest('3.0.3'));
  await install();
  const { stderr } = await ui.cli('run', '--against', 'origin/main');
  expect(stderr).toContain('Installing the packages of the base');
  expect(ui.outcomes()).toMatchObject({ 'page--marked': expect.stringMatching(/^fail/), 'chip--plain': 'pass' });
});
