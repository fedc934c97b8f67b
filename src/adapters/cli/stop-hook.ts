import { existsSync } from 'node:fs';
import { dirname, isAbsolute, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import * as find from 'empathic/find';
import * as z from 'zod';
import { CONFIG_NAMES, openProject } from '../../project/project';
import { problemOf } from '../../wording/errors/run';
import { reasonOf } from '../../wording/reasons';
import { decideStop, type StopReply } from '../agent/stop';

const hookInput = z.object({
  cwd: z.string().default(process.cwd()),
  background_tasks: z.array(z.object({ type: z.string().catch('') }).catch({ type: '' })).nullish(),
});

/** A relative path counts from the root of the checkout, whichever of its packages the agent is in. */
function configFrom(cwd: string, given: string): string {
  const git = find.up('.git', { cwd });
  const usual = resolve(git ? dirname(git) : cwd, given);
  return existsSync(usual) || isAbsolute(given) ? usual : (find.up(given, { cwd }) ?? usual);
}

async function reply(): Promise<StopReply> {
  try {
    const { values } = parseArgs({
      args: process.argv.slice(4),
      options: { config: { type: 'string' }, output: { type: 'string' } },
    });
    // The input's folder follows the agent into a worktree, which the hook's own does not.
    const { cwd, background_tasks: tasks } = hookInput.parse(
      JSON.parse((!process.stdin.isTTY && (await text(process.stdin)).trim()) || '{}'),
    );
    // The agent will be back when another agent has finished. A shell or a monitor may never finish.
    if (tasks?.some(({ type }) => /agent|workflow/.test(type))) return undefined;
    // With no config anywhere, the gate is simply not in use here.
    if (!values.config && !find.any(CONFIG_NAMES, { cwd })) return undefined;
    return decideStop(openProject({ ...values, cwd, config: values.config && configFrom(cwd, values.config) }));
  } catch (error) {
    return {
      systemMessage: `design-gate could not check the UI, so it is NOT verified (${reasonOf(problemOf(error))})`,
    };
  }
}

/** Always exits 0: to Claude Code, 2 would be a block, and a fault of ours must never trap the agent. */
export async function runStopHook(): Promise<void> {
  const output = await reply();
  if (output) console.log(JSON.stringify(output));
}
