import { join, relative } from 'node:path';
import * as z from 'zod';
import { requestOf, signOff, type SignedOff } from '../../engine/review/sign-off';
import { GateError } from '../../model/errors';
import type { SignOffLine } from '../../model/selection';
import { isInside } from '../../project/bounds';
import { git } from '../../project/git';
import { openProject, realPath, type Project } from '../../project/project';
import { readOutOfBounds } from '../../wording/errors/project';
import { problemOf } from '../../wording/errors/run';
import { escapeMarkdown } from '../../wording/escape';
import { describeSignOff } from '../../wording/sign-off';
import { parseSignOff, signOffsIn } from '../../wording/sign-off-line';
import { count } from '../../wording/words';
import { GitHub, readEvent } from './api';
import { downloadCaptures } from './artifact';
import { inScratchFolder } from './download-run';
import { botGit } from './git';

const event = z.object({
  issue: z.object({ number: z.int(), pull_request: z.unknown().optional() }),
  comment: z.object({ body: z.string(), user: z.object({ login: z.string() }) }),
});
const pull = z.object({
  state: z.string(),
  head: z.object({
    sha: z.string().regex(/^[\da-f]{40,64}$/),
    ref: z.string(),
    repo: z.object({ full_name: z.string() }).nullable(),
  }),
});
type Head = z.infer<typeof pull>['head'];

export interface SignOffOutcome {
  state: 'ignored' | 'refused' | 'committed';
  text: string;
}

/** Signs CI's captures off in a checkout of the branch, of which only data is read, and pushes them. */
function commitSignOff(
  project: Project,
  github: GitHub,
  head: Head,
  line: SignOffLine,
  by: string,
): Promise<SignedOff> {
  return inScratchFolder(async (scratch) => {
    const [from, branch] = [join(scratch, 'captures'), join(scratch, 'branch')];
    const next = 'If the branch has moved, sign off from its new report.';
    const inRepository = botGit(project, { next });
    const inBranch = botGit(project, { cwd: branch, next });
    await downloadCaptures(github, head.sha, line.run, from);
    await inRepository('fetch', '--no-tags', 'origin', head.sha);
    await inRepository('worktree', 'add', '--detach', branch, head.sha);
    const config = join(branch, relative(project.repository, realPath(project.configFile)));
    if (!isInside(realPath(branch), realPath(config))) throw readOutOfBounds(config);
    const checkout = openProject({ config, output: join(scratch, 'output') });
    const signed = await signOff(checkout, { ...requestOf(line), from, by });
    const { ids, causes, accepted } = signed;
    if (!ids.length && !causes.length)
      throw new GateError('no-match', 'the line names nothing that can be accepted. Copy it from the report again.');
    await inBranch('add', '--all', '--', checkout.references);
    await inBranch(
      'commit',
      '--message',
      `${accepted.length ? `Accept ${count(accepted.length, 'capture')}` : 'Record known differences'}\n\n${line.reason}\n\nSigned off by ${by}.`,
    );
    await inBranch('push', 'origin', `HEAD:refs/heads/${head.ref}`);
    return signed;
  }).finally(() => git(project.repository, 'worktree', 'prune'));
}

async function signOffLines(
  project: Project,
  github: GitHub,
  number: number,
  lines: string[],
  by: string,
): Promise<string> {
  const line = parseSignOff(lines);
  const { head, state } = await github.call('GET /pulls/{number}', { number }, pull);
  if (state !== 'open') throw new GateError('bad-request', 'this pull request is closed.');
  if (head.repo?.full_name !== github.repository)
    throw new GateError(
      'bad-request',
      'CI cannot push to a fork. Run the same line in a terminal, in a checkout of the branch, and commit design-ref/.',
    );
  const signed = await commitSignOff(project, github, head, line, by);
  await github.startGate(head.ref, number);
  return `${describeSignOff(signed).join('. ')}. Signed off by ${by}. The gate is running again.`;
}

/** Acts on a comment that holds a sign-off, if its author has write access, and answers it. */
export async function signOffByComment(project: Project): Promise<SignOffOutcome> {
  const github = new GitHub();
  const {
    issue,
    comment: { body, user },
  } = readEvent(event);
  const lines = issue.pull_request ? signOffsIn(body) : [];
  if (!lines.length) return { state: 'ignored', text: 'The comment holds no sign-off.' };
  const { permission } = await github.call(
    'GET /collaborators/{user}/permission',
    { user: user.login },
    z.object({ permission: z.string() }),
  );
  const outcome: SignOffOutcome = ['admin', 'maintain', 'write'].includes(permission)
    ? await signOffLines(project, github, issue.number, lines, user.login).then(
        (text) => ({ state: 'committed', text }),
        (error: unknown) => ({ state: 'refused', text: `Not signed off: ${problemOf(error).text}` }),
      )
    : { state: 'refused', text: `Not signed off: ${user.login} has no write access to this repository.` };
  await github.comment(issue.number, escapeMarkdown(outcome.text.slice(0, 2000)));
  return outcome;
}
