// @module-tag long
import { pathToFileURL } from 'node:url';
import sirv from 'sirv';
import { beforeAll, expect, test } from 'vitest';
import { CHANGES, edit, graphFiles, takenAfter } from '../support/graph-project.js';
import { makeProject } from '../support/project.js';
import { listen } from '../support/server.js';

let project;
beforeAll(async () => {
  project = makeProject({}, graphFiles('@storybook/react-vite')).linkPackages();
  project.commit();
  await project.exec(process.execPath, ['node_modules/.bin/storybook', 'build', '--stats-json', '-o', 'built'], {
    reject: true,
  });
});

test.each(CHANGES)('%s takes %s', async (_, stories, change) =>
  expect(await takenAfter(project, change)).toBe(stories),
);

test('a task about the UI takes every story', async () => {
  expect(await takenAfter(project, edit('README.md'), '--task-text', 'Fix the layout')).toBe('abcd');
});

test('an edit that the build does not hold leaves the results of its stories stale', async () => {
  await takenAfter(project, edit('src/a.css'));
  expect((await project.cli('run', '--dir', 'built')).all).toContain('older than the edits to src/a.css');
  expect(project.verdict()).toMatchObject({ overall: 'error', errors: [{ code: 'stale-build' }] });
  const { rungs } = JSON.parse((await project.cli('status', '--json')).stdout);
  expect(rungs.filter(({ stale }) => stale).map(({ id }) => id)).toEqual(['a--one']);
});

test('a shallow clone takes every story, until it has the base commit', async () => {
  const origin = makeProject({}, graphFiles('@storybook/react-vite'));
  origin.commit();
  origin.git('checkout', '-qb', 'topic');
  edit('src/b.stories.js')(origin);
  origin.commit();
  const clone = makeProject(null);
  clone.git('clone', '-q', '--depth', '1', '--no-single-branch', '-b', 'topic', pathToFileURL(origin.dir).href, '.');
  const run = () => clone.cli('run', '--dir', project.path('built'), '--changed', 'origin/main');

  expect((await run()).stderr).toMatch(/Taking every story.*shallow clone/);
  expect(clone.verdict().rungs).toHaveLength(4);
  clone.git('fetch', '-q', '--unshallow');
  expect((await run()).stderr).toContain('can affect 2 of 4');
});

test('results that were taken with no graph stay current when --changed shows that nothing affects them', async () => {
  const own = makeProject({}, graphFiles('@storybook/react-vite'));
  own.commit();
  const site = await listen(sirv(project.path('built')));
  await own.cli('run', '--url', site.url).finally(site.close);
  edit('src/a.css')(own);
  own.commit();
  // The one build stands for a new one.
  project.write('built/iframe.html', project.read('built/iframe.html'));
  await own.cli('run', '--dir', project.path('built'), '--changed', 'HEAD~1');
  expect(own.verdict().rungs.map(({ stale }) => stale)).toEqual(Array(4).fill(undefined));
});
