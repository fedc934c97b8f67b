import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { firstLine, GateError } from '../../model/errors';
import type { Project } from '../../project/project';
import { ARTIFACT } from './api';

export async function inScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'design-gate-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Fetches a workflow run's output folder with the user's own `gh`, which knows the repository and holds the token. */
export function withDownloadedRun<Result>(
  { root }: Project,
  run: string,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  if (!/^\d+$/.test(run))
    throw new GateError(
      'bad-request',
      `"${run}" is not the number of a workflow run. Copy the line from the report again.`,
    );
  return inScratchFolder(async (folder) => {
    const { execa } = await import('execa');
    const { failed, code, stderr } = await execa('gh', ['run', 'download', run, '--name', ARTIFACT, '--dir', folder], {
      cwd: root,
      reject: false,
    });
    if (failed)
      throw new GateError(
        'github-failed',
        `the run's captures could not be downloaded (${code === 'ENOENT' ? 'gh is not installed' : firstLine(stderr)}). Download the artifact "${ARTIFACT}" yourself, and add --from <folder>.`,
      );
    return work(folder);
  });
}
