import { existsSync } from 'node:fs';
import { realPath } from '../../project/project';
import { writeWhole } from '../../project/write-whole';

export const PACKAGE = 'storybook-addon-design-gate';

/** What `init` did about one file. `manual` carries the lines for the user to add. */
export type Step = { file: string } & (
  { state: 'created' | 'updated' | 'unchanged' } | { state: 'manual'; todo: string }
);

export function writeSource(file: string, content: string): Step {
  const state = existsSync(file) ? 'updated' : 'created';
  writeWhole(realPath(file), content);
  return { file, state };
}

export const createIfAbsent = (file: string, content: string): Step =>
  existsSync(file) ? { file, state: 'unchanged' } : writeSource(file, content);

/** `addition` in the line endings that `original` has. */
export const inEndingsOf = (original: string, addition: string): string =>
  original.includes('\r\n') ? addition.replaceAll('\n', '\r\n') : addition;
