// @module-tag long
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/paths.js';
import { descendantsOf, stillRunning } from '../support/processes.js';
import { makeProject } from '../support/project.js';

// Vite reloads every page when it has bundled a dependency late. Here it does so at a known moment: in a story's play.
const MAIN = `import { writeFileSync } from 'node:fs';
let reloads = 0;
const reloadOnce = {
  name: 'reload-once',
  configureServer: (server) =>
    void server.middlewares.use('/reload-once', (_, response) => {
      if (reloads++) return response.end();
      writeFileSync('reloaded', '');
      server.ws.send({ type: 'full-reload' });
    }),
};
export default {
  framework: '@storybook/react-vite',
  stories: ['../*.stories.jsx'],
  viteFinal: (config) => ({ ...config, plugins: [...config.plugins, reloadOnce] }),
};
`;

const story = (title, more = '') =>
  `import React from 'react';\nexport default { title: '${title}' };\nexport const One = { render: () => <p>${title} story</p>, ${more} };\n`;

const withStorybook = (files, config = {}) =>
  makeProject(config, {
    'package.json': { type: 'module' },
    '.gitignore': 'node_modules\n.design-gate\n',
    '.storybook/main.js': MAIN,
    ...files,
  }).linkPackages();

test('a cold dev server that reloads in the middle of a run costs no rung', async () => {
  const project = withStorybook({
    'a.stories.jsx': story('a'),
    'b.stories.jsx': story('b', "play: () => fetch('/reload-once')"),
    'c.stories.jsx': story('c'),
  });
  expect((await project.cli('run', '--workers', '2')).exitCode).toBe(0);
  expect(project.has('reloaded')).toBe(true);
  expect(project.verdict().rungs).toMatchObject(Array(3).fill({ renderValid: true, findings: [] }));
});

const LOGGING_MAIN = `import { appendFileSync } from 'node:fs';
const note = (file, line) => appendFileSync('node_modules/' + file, JSON.stringify(line) + '\\n');
const logging = {
  name: 'logging',
  configureServer(server) {
    server.watcher.on('add', (path) => note('watched', path));
    server.middlewares.use((request, response, next) => {
      const [{ url, socket }, before] = [request, request.socket.bytesWritten];
      if (url === '/@vite/client')
        response.on('finish', () => note('sent', { status: response.statusCode, bytes: socket.bytesWritten - before, encoding: response.getHeader('content-encoding') }));
      next();
    });
  },
};
export default {
  framework: '@storybook/react-vite',
  stories: ['../*.stories.jsx'],
  addons: [${JSON.stringify(join(ROOT, 'dist', 'preset.js'))}],
  viteFinal: (config) => ({ ...config, plugins: [...config.plugins, logging] }),
};
`;

test('the dev server sends a module once and without its source map, and does not watch the output', async () => {
  const stories = [...'abcd'].map((name) => [`${name}.stories.jsx`, story(name)]);
  const project = withStorybook({ ...Object.fromEntries(stories), '.storybook/main.js': LOGGING_MAIN });
  project.write('node_modules/watched', '');
  expect((await project.cli('run', '--workers', '1')).exitCode).toBe(0);
  const [first, ...later] = project.read('node_modules/sent').trim().split('\n').map(JSON.parse);
  expect(first).toEqual({ status: 200, bytes: expect.toSatisfy((bytes) => bytes < 100_000) });
  expect(later.map(({ status }) => status)).toEqual(Array(Math.max(3, later.length)).fill(304));
  expect(project.read('node_modules/watched')).not.toContain('.design-gate');
});

test('SIGKILL of a run ends the Storybook that it started', async () => {
  const project = withStorybook(
    { 'a.stories.jsx': story('a'), 'c.stories.jsx': story('c', 'play: () => new Promise(() => {})') },
    { timeout: 120_000 },
  );
  const running = project.cli('run', '--workers', '1');
  await expect.poll(() => project.has('.design-gate/rungs/a--one/capture.json'), { timeout: 180_000 }).toBe(true);
  const children = descendantsOf(running.pid);
  running.kill('SIGKILL');
  await running;
  await expect.poll(() => stillRunning(children)).toEqual([]);
});

test('a build that --changed cannot make is an error in the verdict', async () => {
  const project = withStorybook({ 'a.stories.jsx': story('a') });
  project.commit();
  project.write('.storybook/main.js', "throw new Error('no such preset');");
  expect(await project.cli('run', '--changed')).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining('Storybook did not start'),
  });
  expect(project.verdict()).toMatchObject({ overall: 'error', errors: [{ code: 'storybook-unreachable' }] });
});
