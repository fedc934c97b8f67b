import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { ownResult, type OwnResult } from '../model/run-state';
import { discard, store } from '../project/bounds';
import type { Project } from '../project/project';
import { readText } from '../project/read';

const entry = z.object({ run: z.string(), queued: z.string().optional(), result: ownResult.optional() });
type Entry = z.infer<typeof entry>;

const fileIn = (output: string): string => join(output, 'progress.jsonl');

/** Notes what a run sets out to redo and what it finishes, as it goes, so that a kill loses neither. */
export class ProgressLog {
  /** `run` is the time of the verdict that the run began with. */
  constructor(
    private readonly project: Project,
    private readonly run: string,
  ) {
    store(project, fileIn(project.output), '');
  }

  add(item: Omit<Entry, 'run'>): void {
    // A run whose output folder has gone says so when it ends.
    if (existsSync(fileIn(this.project.output)))
      appendFileSync(fileIn(this.project.output), `${JSON.stringify({ run: this.run, ...item })}\n`);
  }

  remove(): void {
    discard(this.project, fileIn(this.project.output));
  }
}

/** The results of a run that has not ended: what it finished, and marked as stale, what it still meant to redo. */
export function withProgress(output: string, run: string, results: OwnResult[]): OwnResult[] | undefined {
  if (!existsSync(fileIn(output))) return undefined;
  // What follows the last line break was cut short.
  const lines = readText(fileIn(output)).split('\n').slice(0, -1);
  const entries = lines
    .flatMap((line) => entry.safeParse(JSON.parse(line)).data ?? [])
    .filter((one) => one.run === run);
  if (!entries.length) return undefined;
  const queued = new Set(entries.map((one) => one.queued));
  const earlier = results.map((result) => (queued.has(result.base) ? { ...result, stale: true } : result));
  const all = [...earlier, ...entries.flatMap(({ result }) => result ?? [])];
  return [...new Map(all.map((result) => [result.id, result])).values()];
}
