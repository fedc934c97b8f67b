import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { GateError, systemCode } from '../model/errors';
import { writable } from './bounds';
import type { Project } from './project';

/** Takes the output folder for one writer. It waits long enough to outlast the lock of a process that was killed. */
export async function lockOutput(project: Project): Promise<() => Promise<void>> {
  mkdirSync(writable(project, project.output), { recursive: true });
  try {
    return await lock(project.output, {
      lockfilePath: join(project.output, '.lock'),
      stale: 10_000,
      update: 2000,
      retries: { retries: 50, factor: 1, minTimeout: 250 },
    });
  } catch (cause) {
    if (systemCode(cause) !== 'ELOCKED') throw cause;
    throw new GateError(
      'busy',
      `another design-gate is writing to ${project.output}. Wait for it to end, or give this one its own --output.`,
      { cause },
    );
  }
}

export async function withLock<Result>(project: Project, work: () => Promise<Result> | Result): Promise<Result> {
  const release = await lockOutput(project);
  try {
    return await work();
  } finally {
    await release();
  }
}
