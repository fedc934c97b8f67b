import { appendFileSync } from 'node:fs';
import { execa } from 'execa';
import * as z from 'zod';
import { GateError } from '../../model/errors';
import { findBase } from '../../project/base';
import { lastLines } from '../../project/cleanup';
import { git } from '../../project/git';
import type { Project } from '../../project/project';
import { GitHub, readEvent } from './api';
import { credentials } from './git';

const event = z.object({
  pull_request: z
    .object({ number: z.int(), head: z.object({ repo: z.object({ full_name: z.string() }).nullable() }) })
    .optional(),
  merge_group: z.object({ base_sha: z.string() }).optional(),
  /** The commit of a push. */
  after: z.string().optional(),
  inputs: z.object({ pull: z.coerce.number().optional() }).nullish(),
});

/** The pull request of this workflow run. One that a sign-off has started knows only its number. */
export function readPull(): { number?: number; pull?: z.infer<typeof event>['pull_request'] } {
  const { pull_request: pull, inputs } = readEvent(event);
  return { number: pull?.number ?? inputs?.pull, pull };
}

/** actions/checkout fetches only the branch's large files, and leaves no token behind for the base's. */
async function fetchLargeFiles({ repository }: Project, commit: string): Promise<void> {
  if (!git(repository, 'lfs', 'ls-files', '--name-only', commit)?.trim()) return;
  const { failed, stderr } = await execa('git', ['lfs', 'fetch', 'origin', commit], {
    cwd: repository,
    env: credentials(),
    reject: false,
  });
  if (failed)
    throw new GateError(
      'github-failed',
      `the large files of the base could not be fetched. Check the workflow's permission "contents".\n${lastLines(stderr)}`,
    );
}

/** Gives the next steps the branch that the pull request goes into, which for a stacked one is not the config's. */
export async function reportBase(project: Project): Promise<string> {
  const { number } = readPull();
  const reply = z.object({ base: z.object({ ref: z.string() }) });
  const target = number ? await new GitHub().call('GET /pulls/{number}', { number }, reply) : undefined;
  const { merge_group: queue, after } = readEvent(event);
  // A push is its own base, which is then in the cache for the pull requests that start from it.
  const base = findBase(project, target ? `origin/${target.base.ref}` : (queue?.base_sha ?? after));
  if (base?.kind !== 'commit')
    throw new GateError('no-base', 'this run has no pull request, and the config has no git ref as "against".');
  await fetchLargeFiles(project, base.commit);
  if (process.env.GITHUB_OUTPUT) appendFileSync(process.env.GITHUB_OUTPUT, `ref=${base.ref}\ncommit=${base.commit}\n`);
  return `The base is ${base.name}.`;
}
