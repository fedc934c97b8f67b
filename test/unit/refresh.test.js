import { expect, test } from 'vitest';
import { lastSignedCommit } from '../../src/engine/refresh/proof-base';
import { changeInStyles } from '../../src/engine/refresh/same-ui';
import { openProject } from '../../src/project/project';
import { makeProject } from '../support/project.js';

test('the proof is the last commit that changed a baseline, which a shallow clone cannot tell', () => {
  const project = makeProject();
  const find = (dir = project.dir) => lastSignedCommit(openProject({ cwd: dir }));
  project.commit();
  expect(find).toThrow(/no commit has a baseline.*--against/);
  project.write('design-ref/baselines/a.png', 'one');
  project.commit();
  const signed = project.git('rev-parse', 'HEAD');
  project.write('src/a.css', 'edited');
  project.commit();
  expect(find()).toBe(signed);

  const clones = makeProject(null);
  clones.git('clone', '-q', '--depth', '1', `file://${project.dir}`, 'shallow');
  expect(() => find(clones.path('shallow'))).toThrow(/--unshallow/);
});

const page = (x, width, styles = {}) => [
  { parent: -1, name: 'body', box: { x: 0, y: 0, width: 1280, height: 720 }, styles: {} },
  { parent: 0, name: 'p.toast', text: 'Saved', box: { x, y: 0, width, height: 20 }, styles },
];

test.each([
  ['wider text', page(3, 104), undefined],
  ['another corner', page(1100, 100), expect.stringContaining('moved 1100 px right')],
  ['another colour', page(0, 100, { 'background-color': '#dc2626' }), expect.stringContaining('#dc2626')],
])('stored styles vouch for a renderer, and not for an edit: %s', (_, now, why) => {
  expect(changeInStyles(page(0, 100), { elements: now, background: '#ffffff' })).toEqual(why);
});
