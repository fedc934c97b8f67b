import { join } from 'node:path';
import * as z from 'zod';
import { commandFor } from '../../model/package-manager';
import type { Verdict } from '../../model/verdict';
import { storeJson } from '../../project/bounds';
import { headCommit } from '../../project/git';
import { changedFiles, uiAmong } from '../../project/impact/changed-files';
import { withStaleness } from '../../project/impact/stale';
import { findLockFile } from '../../project/lock-file';
import type { Project } from '../../project/project';
import { readCache } from '../../project/read';
import { previousRun } from '../../verdict/verdict-file';
import { printable } from '../../wording/escape';
import { noteText } from '../../wording/notes';
import { listSome, shellWord } from '../../wording/words';

const MAX_BLOCKS = 2;
const MAX_LISTED = 8;
/** Claude Code cuts a hook's output at 10,000 characters. */
const MAX_LENGTH = 8000;

const blocks = z.object({ head: z.string().nullable(), count: z.int() });

export type StopReply = { decision: 'block'; reason: string } | { systemMessage: string } | undefined;

/** What keeps the work from being done, with the command to run; undefined if nothing does. */
function objection(verdict: Verdict | undefined, run: string): string | undefined {
  if (!verdict?.rungs.length && !verdict?.errors.length)
    return `UI files have changed, and there is no visual verdict.\nRun: ${run}`;
  const failing = verdict.rungs.filter(({ pass, stale }) => pass === false && !stale);
  const stale = verdict.rungs.filter((rung) => rung.stale).map(({ id }) => id);
  if (verdict.overall === 'pass' && !stale.length) return undefined;

  const ids = [...failing.map(({ id }) => id), ...stale];
  const details = [
    'UI files have changed, and the visual verdict does not pass.',
    ...verdict.errors.map(({ code, text }) => `- ${code}: ${text}`),
    ...failing
      .slice(0, MAX_LISTED)
      .flatMap(({ id, reason, notes }) => [`- ${id}: ${reason}`, ...notes.map((note) => `    ${noteText(note)}`)]),
    failing.length > MAX_LISTED && `- and ${failing.length - MAX_LISTED} more failing`,
    stale.length > 0 && `- stale, because a file changed after their capture: ${listSome(stale, MAX_LISTED)}`,
  ];
  const command =
    ids.length && ids.length <= MAX_LISTED && !verdict.errors.length ? `${run} ${ids.map(shellWord).join(' ')}` : run;
  return `${printable(details.filter(Boolean).join('\n')).slice(0, MAX_LENGTH)}\n${failing.length ? 'Fix the UI, then run' : 'Run'}: ${command}\nDo not accept, diverge or loosen a threshold: that is for a person to decide.`;
}

/** Work counts from the branch's upstream, from the commit that was last checked, and from the last commit. */
function hasUiChanged(project: Project, verdict: Verdict | undefined, head: string | null): boolean {
  if (verdict?.rungs.some(({ stale }) => stale)) return true;
  if (!head) return !!verdict;
  const bases = ['HEAD', '@{upstream}', ...(verdict?.head && verdict.head !== head ? [verdict.head] : [])];
  return bases.some((base) => uiAmong(project, changedFiles(project, base) ?? []).length > 0);
}

export function decideStop(project: Project): StopReply {
  const head = headCommit(project.root);
  const stored = previousRun(project);
  const { waiver } = stored ?? {};
  if (waiver?.head === head && (waiver.status === 'SKIP_USER_APPROVED' || waiver.status === 'MANUAL')) return undefined;
  const verdict = stored && withStaleness(project, stored);
  const reason = objection(verdict, `${commandFor(findLockFile(project).manager)} run`);
  if (!reason || !hasUiChanged(project, verdict, head)) return undefined;

  const file = join(project.output, 'stop-hook.json');
  const before = readCache(file, blocks);
  const count = before?.head === head ? before.count : 0;
  if (count >= MAX_BLOCKS)
    return {
      systemMessage: `design-gate has blocked twice on this commit and now lets go. The UI is NOT verified.\n${reason}`,
    };
  storeJson(project, file, { head, count: count + 1 });
  return { decision: 'block', reason };
}
