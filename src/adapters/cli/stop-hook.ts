import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { GateError } from '../../model/errors';
import { openProject } from '../../project/project';
import { problemOf } from '../../wording/errors/run';
import { reasonOf } from '../../wording/reasons';
import { decideStop, type StopReply } from '../agent/stop';

const hookInput = z.object({ cwd: z.string().optional() });

async function reply(): Promise<StopReply> {
  try {
    const { values } = parseArgs({
      args: process.argv.slice(4),
      options: { config: { type: 'string' }, output: { type: 'string' } },
    });
    // The input's folder follows the agent into a worktree, which the hook's own does not.
    const { cwd } = hookInput.parse(JSON.parse((!process.stdin.isTTY && (await text(process.stdin)).trim()) || '{}'));
    return decideStop(openProject({ ...values, cwd }));
  } catch (error) {
    if (error instanceof GateError && error.code === 'no-config') return undefined;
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
