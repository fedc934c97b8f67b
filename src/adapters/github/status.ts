import * as z from 'zod';
import type { Verdict } from '../../model/verdict';
import { currentCiRun } from '../../project/ci';
import { summarise } from '../../report/tally';
import { GitHub, readEvent } from './api';

/** The name to require in the branch's protection. */
export const STATUS_CONTEXT = 'design-gate';
/** GitHub refuses a longer description. */
const MAX_DESCRIPTION = 140;

const event = z.object({
  pull_request: z
    .object({ head: z.object({ sha: z.string(), repo: z.object({ full_name: z.string() }).nullable() }) })
    .optional(),
});

function statusOf(verdict: Verdict | undefined, commit: string): { state: string; description: string } {
  if (verdict?.head !== commit) return { state: 'error', description: 'The gate gave no verdict for this commit' };
  if (verdict.waiver) return { state: 'success', description: `${verdict.waiver.status}: ${verdict.waiver.reason}` };
  if (verdict.shard) return { state: 'error', description: 'The verdict is of one shard. Merge the shards first' };
  return {
    state: { pass: 'success', fail: 'failure', error: 'error' }[verdict.overall],
    description: summarise(verdict.rungs),
  };
}

/** Reports the verdict as a commit status, since the run that a sign-off starts satisfies no required check. Returns what it did. */
export async function reportStatus(verdict: Verdict | undefined): Promise<string> {
  const github = new GitHub();
  const head = readEvent(event).pull_request?.head;
  if (head && head.repo?.full_name !== github.repository)
    return "A fork's token cannot set a status. The sign-off workflow sets it from how this run ends.";
  const sha = head?.sha ?? process.env.GITHUB_SHA ?? verdict?.head ?? '';
  const { state, description } = statusOf(verdict, sha);
  await github.call(
    'POST /statuses/{sha}',
    {
      sha,
      state,
      context: STATUS_CONTEXT,
      description: description.slice(0, MAX_DESCRIPTION),
      target_url: currentCiRun()?.url,
    },
    z.unknown(),
  );
  return `Set the status "${STATUS_CONTEXT}" of ${sha.slice(0, 8)} to ${state}.`;
}
