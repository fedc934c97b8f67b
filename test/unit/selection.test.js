import { expect, test } from 'vitest';
import { Selection } from '../../src/adapters/runner/selection';

const story = (id, tags, folder = 'src') => ({
  id,
  tags,
  name: id.split('--')[1],
  importPath: `./${folder}/${id.split('--')[0]}.stories.tsx`,
});
const STORIES = [
  story('a--one', ['test', 'dev']),
  story('a--two', ['dev', 'test']),
  story('b--one', ['test', 'dev']),
  story('b--left-out', ['test', 'dev', 'slow']),
  story('c--one', ['test', 'dev']),
];
const ids = (stories) => stories.map(({ id }) => id);

test('only stories of an open file, with the tags of one that was tested, are foreseen', () => {
  const selection = new Selection();
  selection.openFile({ path: '/project/src/a.stories.tsx', names: null });
  expect(selection.foresee(STORIES)).toEqual([]);
  selection.announce('a--one', STORIES[0]);
  expect(ids(selection.foresee(STORIES))).toEqual(['a--one', 'a--two']);
  selection.openFile({ path: '/project/other-src/c.stories.tsx', names: null });
  selection.openFile({ path: '/tmp/1f3/b.test.js', names: null });
  expect(ids(selection.foresee(STORIES))).toEqual(['b--one']);
});

test('a test that ran and announced no story is silent, and so is each story of a file that failed', () => {
  const selection = new Selection();
  selection.announce('a--one', STORIES[0]);
  const files = [
    { path: 'C:\\project\\src\\a.stories.tsx', names: ['One', 'Two'] },
    { path: '/project/src/b.stories.tsx', names: null },
  ];
  expect(ids(selection.silentIn(files, STORIES))).toEqual(['a--two', 'b--one', 'b--left-out']);
});
