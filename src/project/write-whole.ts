import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/**
 * Replaces a file whole or not at all. write-file-atomic will not do: it takes a short write, as on a disk that is
 * nearly full, for a success, and puts the cut file in place.
 */
export function writeWhole(file: string, content: string | Buffer, flush = true): void {
  const draft = join(dirname(file), `.${basename(file)}.${process.pid}.tmp`);
  mkdirSync(dirname(file), { recursive: true });
  try {
    rmSync(draft, { force: true });
    writeFileSync(draft, content, { flag: 'wx', flush, mode: statSync(file, { throwIfNoEntry: false })?.mode });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
