import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { GateError, systemCode } from '../model/errors';
import { writable } from './bounds';
import type { Project } from './project';
import { rollBack } from './transaction';

export interface OutputLock {
  /** False once the folder has been removed, or another process has taken it. */
  isHeld(): boolean;
  release(): Promise<void>;
}

async function acquire(project: Project): Promise<OutputLock> {
  mkdirSync(writable(project, project.output), { recursive: true });
  const lockfilePath = join(project.output, '.lock');
  let lost = false;
  try {
    const unlock = await lock(project.output, {
      lockfilePath,
      stale: 10_000,
      update: 2000,
      retries: { retries: 50, factor: 1, minTimeout: 250 },
      onCompromised: () => (lost = true),
    });
    return { isHeld: () => !lost && existsSync(lockfilePath), release: async () => (lost ? undefined : unlock()) };
  } catch (cause) {
    if (systemCode(cause) !== 'ELOCKED') throw cause;
    throw new GateError(
      'busy',
      `another design-gate is writing to ${project.output}. Wait for it to end, or give this one its own --output.`,
      { cause },
    );
  }
}

/**
 * Takes the output folder for one writer. It waits long enough to outlast the lock of a process that was killed, and
 * takes back what that one left half done.
 */
export async function lockOutput(project: Project): Promise<OutputLock> {
  const held = await acquire(project);
  try {
    rollBack(project);
    return held;
  } catch (error) {
    await held.release();
    throw error;
  }
}

export async function withLock<Result>(project: Project, work: () => Promise<Result> | Result): Promise<Result> {
  const held = await lockOutput(project);
  try {
    return await work();
  } finally {
    await held.release();
  }
}
