import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { globSync } from 'tinyglobby';
import { Cleanup } from './cleanup';
import { digest } from './names';
import { isRunning } from './process-group';

/** A build and its captures are two entries, and the judgements one, so this is room for seven bases, as of a few stacked branches. */
const MAX_ENTRIES = 16;
const MAX_BYTES = 2 * 2 ** 30;
const ENTRY = /^(build|captures|judgements)-[\da-f]{20}$/;

export interface Usage {
  folder: string;
  usedAt: number;
  bytes: number;
  isInUse: boolean;
}

/** The entries that the limits leave no room for, of which the longest unused goes first. */
export function overLimit(entries: Usage[]): Usage[] {
  let bytes = 0;
  return entries
    .toSorted((a, b) => Number(b.isInUse) - Number(a.isInUse) || b.usedAt - a.usedAt)
    .filter((entry, at) => ((bytes += entry.bytes) > MAX_BYTES || at >= MAX_ENTRIES) && !entry.isInUse);
}

const statsOf = (path: string): { size: number; mtimeMs: number } =>
  statSync(path, { throwIfNoEntry: false }) ?? { size: 0, mtimeMs: 0 };

function usageOf(folder: string): Usage {
  const files = globSync('**', { cwd: folder, dot: true, followSymbolicLinks: false });
  return {
    folder,
    usedAt: statsOf(folder).mtimeMs,
    bytes: files.reduce((sum, path) => sum + statsOf(join(folder, path)).size, 0),
    isInUse: files.some((path) => /^\d+$/.test(path) && isRunning(Number(path))),
  };
}

/** The cache that a user's projects share, outside them all. An entry holds `content/`, and a file for each process that uses it. */
export class Cache {
  readonly folder = resolve(process.env.DESIGN_GATE_CACHE || envPaths('design-gate', { suffix: '' }).cache);
  private readonly marks: string[] = [];

  /** The path of an entry's content, which may not be there yet. It is not removed until `release`. */
  use(kind: 'build' | 'captures' | 'judgements', key: unknown): string {
    const entry = join(this.folder, `${kind}-${digest(JSON.stringify(key))}`);
    const mark = join(entry, String(process.pid));
    mkdirSync(entry, { recursive: true, mode: 0o700 });
    writeFileSync(mark, '');
    this.marks.push(mark);
    return join(entry, 'content');
  }

  /** Makes a finished folder an entry's content in one step, unless another process has just done the same. */
  fill(content: string, finished: string): void {
    try {
      renameSync(finished, content);
    } catch (error) {
      if (!existsSync(content)) throw error;
    }
  }

  async trim(): Promise<void> {
    const names = readdirSync(this.folder).filter((name) => ENTRY.test(name));
    const going = overLimit(names.map((name) => usageOf(join(this.folder, name))));
    // Moved away first, so that no kill leaves half an entry.
    if (going.length)
      await Cleanup.around(async (cleanup) => {
        const bin = cleanup.scratchIn(this.folder);
        going.forEach(({ folder }, at) => existsSync(folder) && renameSync(folder, join(bin, String(at))));
      });
  }

  release(): void {
    for (const mark of this.marks.splice(0)) {
      const entry = dirname(mark);
      rmSync(mark, { force: true });
      if (existsSync(entry) && !readdirSync(entry).length) rmSync(entry, { recursive: true, force: true });
    }
  }
}
