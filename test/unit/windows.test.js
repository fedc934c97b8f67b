import { renameSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { isInside } from '../../src/project/bounds';
import { posixPath } from '../../src/project/project';
import { writeWhole } from '../../src/project/write-whole';

vi.mock('node:path', async (original) => (await original()).win32);
vi.mock('node:fs', async (original) => ({
  ...(await original()),
  mkdirSync: vi.fn(),
  rmSync: vi.fn(),
  writeFileSync: vi.fn(),
  renameSync: vi.fn(),
}));

test('paths are compared as Windows compares them', () => {
  expect(isInside('C:\\Repo', 'c:\\repo\\design-ref\\a.png')).toBe(true);
  expect(isInside('C:\\Repo', 'C:\\Repo-2\\a.png')).toBe(false);
  expect(isInside('C:\\Repo', 'D:\\Repo\\a.png')).toBe(false);
  expect(posixPath('C:\\Repo', 'C:\\Repo\\design-ref\\a.png')).toBe('design-ref/a.png');
});

test('a rename that is refused for a moment is tried again, and no other is', () => {
  const refuse = (code) =>
    renameSync.mockImplementationOnce(() => {
      throw Object.assign(new Error(code), { code });
    });
  refuse('EPERM');
  refuse('EBUSY');
  writeWhole('C:\\Repo\\verdict.json', '{}');
  expect(renameSync).toHaveBeenCalledTimes(3);
  refuse('ENOSPC');
  expect(() => writeWhole('C:\\Repo\\verdict.json', '{}')).toThrow('ENOSPC');
});
