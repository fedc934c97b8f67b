import * as z from 'zod';
import type { Verdict } from '../../model/verdict';
import { markdownReport } from '../../report/markdown';
import { GitHub } from './api';
import { readPull } from './pull';

const MARK = '<!-- design-gate -->';
const PAGE = 100;

const comments = z.array(
  z.object({ id: z.int(), body: z.string().default(''), user: z.object({ type: z.string() }).nullable() }),
);

/** Anyone can write the mark, so only a bot's comment counts. */
async function findOwn(github: GitHub, number: number): Promise<number | undefined> {
  for (let page = 1; ; page++) {
    const listed = await github.call('GET /issues/{number}/comments', { number, page, per_page: PAGE }, comments);
    const own = listed.find(({ body, user }) => user?.type === 'Bot' && body.startsWith(MARK));
    if (own || listed.length < PAGE) return own?.id;
  }
}

/** Keeps one comment on the pull request up to date. Returns what it did. */
export async function updateComment(verdict: Verdict): Promise<string> {
  const github = new GitHub();
  const { number, pull } = readPull();
  if (!number) return 'This run is of no pull request, so there is no comment.';
  if (pull && pull.head.repo?.full_name !== github.repository)
    return "A fork's token cannot comment. The run's summary has the result, and the report has the line to run in a terminal.";
  const body = `${MARK}\n${markdownReport(verdict)}`;
  const id = await findOwn(github, number);
  if (id) await github.call('PATCH /issues/comments/{id}', { id, body }, z.unknown());
  else await github.comment(number, body);
  return `${id ? 'Updated the' : 'Added a'} comment on #${number}.`;
}
