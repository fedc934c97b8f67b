import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

export const PACKAGE = 'storybook-addon-design-gate';

/** What `init` did about one file. `manual` carries the lines for the user to add. */
export type Step = { file: string } & (
  { state: 'created' | 'updated' | 'unchanged' } | { state: 'manual'; todo: string }
);

export function writeSource(file: string, content: string): Step {
  const state = existsSync(file) ? 'updated' : 'created';
  mkdirSync(dirname(file), { recursive: true });
  writeFileAtomic.sync(file, content);
  return { file, state };
}

export const createIfAbsent = (file: string, content: string): Step =>
  existsSync(file) ? { file, state: 'unchanged' } : writeSource(file, content);

/** `addition` in the line endings that `original` has. */
export const inEndingsOf = (original: string, addition: string): string =>
  original.includes('\r\n') ? addition.replaceAll('\n', '\r\n') : addition;
