import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { packageFile } from './package-files';
import { endGroup, isRunning } from './process-group';

/** No install or build takes this long, unless it waits for something that will never come. */
const PROGRAM_TIMEOUT = 45 * 60_000;
const LAST_LINES = 30;
/** Storybook wraps a long one. */
const STACK_LINE = /^\W*at\s|:\d+:\d+\)\W*$/;
const SCRATCH = /^design-gate-scratch-(\d+)-\w{6}$/;

export interface Leftovers {
  groups: number[];
  folders: string[];
}

export interface ProgramOptions {
  cwd: string;
  /** The whole environment. Default: this process's. */
  env?: NodeJS.ProcessEnv;
}

/** A program that failed. Its message is the end of what it printed. */
export class ProgramFailed extends Error {}

export const lastLines = (output: unknown): string =>
  stripVTControlCharacters(String(output ?? ''))
    .split('\n')
    .filter((line) => /\w/.test(line) && !STACK_LINE.test(line))
    .slice(-LAST_LINES)
    .join('\n');

/** Scratch folders and programs that go when the work is done, or when this process is killed. */
export class Cleanup {
  private readonly leftovers: Leftovers = { groups: [], folders: [] };
  private readonly helper = spawn(process.execPath, [packageFile('dist', 'cleanup-process.js')], {
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  private readonly ended = once(this.helper, 'exit');

  private constructor(private readonly signal?: AbortSignal) {}

  static async around<Result>(work: (cleanup: Cleanup) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const cleanup = new Cleanup(signal);
    try {
      return await work(cleanup);
    } finally {
      cleanup.helper.stdin.end();
      await cleanup.ended;
    }
  }

  /** A new folder in `parent`. Any that a power cut has left there goes with it. */
  scratchIn(parent: string): string {
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    const abandoned = readdirSync(parent).filter((name) => {
      const pid = SCRATCH.exec(name)?.[1];
      return pid && !isRunning(Number(pid));
    });
    const folder = mkdtempSync(join(parent, `design-gate-scratch-${process.pid}-`));
    this.leftovers.folders.push(folder, ...abandoned.map((name) => join(parent, name)));
    this.tell();
    return folder;
  }

  /** Returns what the program wrote to its standard output. */
  async run([file = '', ...args]: string[], { cwd, env }: ProgramOptions): Promise<string> {
    const { execa } = await import('execa');
    const program = execa(file, args, {
      cwd,
      env,
      extendEnv: !env,
      all: true,
      reject: false,
      stdin: 'ignore',
      detached: process.platform !== 'win32',
      timeout: PROGRAM_TIMEOUT,
      cancelSignal: this.signal,
    });
    const { pid } = program;
    if (pid) {
      this.leftovers.groups.push(pid);
      this.tell();
      program.once('exit', () => {
        endGroup(pid);
        this.leftovers.groups = this.leftovers.groups.filter((other) => other !== pid);
        this.tell();
      });
    }
    const { failed, all, stdout, shortMessage } = await program;
    if (failed) throw new ProgramFailed(lastLines(all) || shortMessage);
    return stdout;
  }

  private tell(): void {
    this.helper.stdin.write(`${JSON.stringify(this.leftovers)}\n`);
  }
}
