import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { systemCode } from '../model/errors';

const RENAME_WAITS = [10, 20, 40, 80, 160, 320, 640];

/** On Windows, a virus scanner or a reader can hold the target for a moment. */
function rename(from: string, to: string, [wait, ...later] = RENAME_WAITS): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (!wait || !['EPERM', 'EBUSY', 'EACCES'].includes(String(systemCode(error)))) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
    rename(from, to, later);
  }
}

/** The drafts of a file that killed processes have left. */
export function draftsOf(file: string): string[] {
  const names = existsSync(dirname(file)) ? readdirSync(dirname(file)) : [];
  return names
    .filter((name) => name.replace(/\.\d+\.tmp$/, '') === `.${basename(file)}`)
    .map((name) => join(dirname(file), name));
}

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
    rename(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
