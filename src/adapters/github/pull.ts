import { appendFileSync } from 'node:fs';
import * as z from 'zod';
import { GateError } from '../../model/errors';
import { findBase } from '../../project/base';
import type { Project } from '../../project/project';
import { GitHub, readEvent } from './api';

const event = z.object({
  pull_request: z
    .object({ number: z.int(), head: z.object({ repo: z.object({ full_name: z.string() }).nullable() }) })
    .optional(),
  inputs: z.object({ pull: z.coerce.number().optional() }).nullish(),
});

/** The pull request of this workflow run. One that a sign-off has started knows only its number. */
export function readPull(): { number?: number; pull?: z.infer<typeof event>['pull_request'] } {
  const { pull_request: pull, inputs } = readEvent(event);
  return { number: pull?.number ?? inputs?.pull, pull };
}

/** Gives the next steps the branch that the pull request goes into, which for a stacked one is not the config's. */
export async function reportBase(project: Project): Promise<string> {
  const { number } = readPull();
  const reply = z.object({ base: z.object({ ref: z.string() }) });
  const target = number ? await new GitHub().call('GET /pulls/{number}', { number }, reply) : undefined;
  const base = findBase(project, target && `origin/${target.base.ref}`);
  if (base?.kind !== 'commit')
    throw new GateError('no-base', 'this run has no pull request, and the config has no git ref as "against".');
  if (process.env.GITHUB_OUTPUT) appendFileSync(process.env.GITHUB_OUTPUT, `ref=${base.ref}\ncommit=${base.commit}\n`);
  return `The base is ${base.name}.`;
}
