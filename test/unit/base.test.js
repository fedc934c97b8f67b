import { expect, test } from 'vitest';
import { reusablePackages } from '../../src/engine/base/packages';
import { findBase } from '../../src/project/base';
import { overLimit } from '../../src/project/cache';
import { openProject } from '../../src/project/project';
import { leadingFrom } from '../../src/references/accepted';
import { makeProject } from '../support/project.js';

const GIGABYTE = 2 ** 30;
const entry = (usedAt, bytes = 1, isInUse = false) => ({ folder: String(usedAt), usedAt, bytes, isInUse });
const going = (entries) => overLimit(entries).map(({ usedAt }) => usedAt);

test('the cache drops what was used longest ago, and never what is in use', () => {
  expect(going(Array.from({ length: 18 }, (_, at) => entry(at)))).toEqual([1, 0]);
  expect(going([entry(1, GIGABYTE), entry(3, GIGABYTE), entry(2, GIGABYTE)])).toEqual([1]);
  expect(going([entry(1, 3 * GIGABYTE, true), entry(2)])).toEqual([2]);
});

test('acceptances lead on through each other, and only from the image of the base', () => {
  const all = ['bc', 'ab', 'xy', 'ca'].map(([from, to]) => ({ from, to }));
  expect(leadingFrom('a', all).map(({ to }) => to)).toEqual(['c', 'b', 'a']);
  expect(leadingFrom(null, all)).toEqual([]);
});

test('a branch means the later of itself and its remote', () => {
  const project = makeProject();
  const head = () => (project.commit(), project.git('rev-parse', 'HEAD'));
  const baseOf = (ref) => findBase(openProject({ cwd: project.dir }), ref).commit;
  const first = head();
  project.git('checkout', '-q', '-b', 'work');
  const [fetched, own] = [head(), head()];
  project.git('update-ref', 'refs/remotes/origin/main', fetched);
  expect([baseOf('main'), baseOf('HEAD')]).toEqual([fetched, own]);
  project.git('update-ref', 'refs/remotes/origin/main', first);
  project.git('branch', '-f', 'main', fetched);
  expect(baseOf('main')).toBe(fetched);
});

test.each([
  [{ 'node_modules/.cache/x': '' }, false],
  [{ 'node_modules/left/index.js': '', '.pnp.cjs': '' }, false],
  [{ 'node_modules/.cache/x': '', 'node_modules/vite/index.js': '' }, true],
])('%j is an install to copy: %s', (files, isInstall) => {
  const project = makeProject({}, { 'package.json': {}, 'yarn.lock': '', '.gitignore': 'node_modules\n', ...files });
  project.commit();
  expect(!!reusablePackages(openProject({ cwd: project.dir }), 'HEAD')).toBe(isInstall);
});
