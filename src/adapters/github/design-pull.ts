import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import * as z from 'zod';
import { GateError } from '../../model/errors';
import { storeJson } from '../../project/bounds';
import { git } from '../../project/git';
import { digest } from '../../project/names';
import type { Project } from '../../project/project';
import { readRecord } from '../../project/read';
import type { SyncReport } from '../../references/figma/sync';
import { commandData } from '../../report/annotations';
import { designPullBody } from '../../report/design-pull';
import { requireRun } from '../../verdict/verdict-file';
import { GitHub } from './api';
import { botGit, credentials } from './git';

const BRANCH = 'design-gate/figma';
const TITLE = "Take Figma's changes";
/** Ends the commit's message, and names the designs that it holds. */
const TRAILER = 'Designs: ';

const changelog = z.array(z.object({ text: z.string(), stories: z.array(z.string()) }));
const changelogFile = ({ output }: Project): string => join(output, 'design-changes.json');
const pull = z.object({ number: z.int() });

/** Keeps a sync's changelog for the later steps, and returns the commands that mark its faults in the run's summary. */
export function reportSync(project: Project, { changes, stopped, rungs }: SyncReport): string[] {
  storeJson(project, changelogFile(project), changes);
  if (process.env.GITHUB_OUTPUT) appendFileSync(process.env.GITHUB_OUTPUT, `changed=${changes.length > 0}\n`);
  const renew =
    stopped?.code === 'figma-token' ? " It may have expired: renew the repository's secret FIGMA_TOKEN." : '';
  const failures = new Set(rungs.flatMap((rung) => (rung.state === 'failed' ? [rung.why] : [])));
  return [
    ...(stopped ? [`::error title=Figma sync::${commandData(stopped.text + renew)}`] : []),
    ...[...failures].map((why) => `::warning title=Figma sync::${commandData(why)}`),
  ];
}

/** Names what the synced designs look like. Their records would not do, as those hold the time of the sync. */
function designsDigest({ references }: Project): string {
  const files = globSync('figma/**/*.{png,layers.json}', { cwd: references }).sort();
  return digest(JSON.stringify(files.map((file) => [file, digest(readFileSync(join(references, file)))])));
}

/** Keeps one pull request up to date with Figma's changes. Returns what it did. */
export async function updateDesignPull(project: Project): Promise<string> {
  const changes = readRecord(changelogFile(project), changelog, 'bad-file');
  if (!changes) throw new GateError('bad-request', 'there is no changelog. Run `design-gate github sync` first.');
  const github = new GitHub();
  const run = botGit(project, { env: credentials(), next: "Check the workflow's permissions." });
  const head = `${github.repository.split('/')[0]}:${BRANCH}`;
  const [open] = await github.call('GET /pulls', { head, state: 'open' }, z.array(pull));
  if (!changes.length && !open) return 'Figma has not changed.';

  const [tip = ''] = (await run('ls-remote', 'origin', `refs/heads/${BRANCH}`)).split('\t');
  if (tip) await run('fetch', '--no-tags', '--depth=1', 'origin', tip);
  const message = tip ? await run('log', '-1', '--format=%B', tip) : '';
  if (open && !message.includes(`\n${TRAILER}`))
    return `#${open.number} has commits that are not this workflow's, so it was left alone. Merge or close it to get Figma's later changes.`;
  if (!changes.length) {
    await github.call('PATCH /pulls/{number}', { number: open?.number, state: 'closed' }, z.unknown());
    return `Closed #${open?.number}, as Figma has what this branch has again.`;
  }
  const trailer = TRAILER + designsDigest(project);
  if (open && message.includes(trailer)) return `#${open.number} is up to date.`;

  const body = designPullBody(changes, requireRun(project).verdict.rungs);
  const base = git(project.repository, 'branch', '--show-current')?.trim() || process.env.GITHUB_REF_NAME;
  await run('add', '--all', '--', project.references);
  await run('commit', '--message', `${TITLE}\n\n${trailer}`);
  await run('push', `--force-with-lease=${BRANCH}:${tip}`, 'origin', `HEAD:refs/heads/${BRANCH}`);
  const { number } = open
    ? await github.call('PATCH /pulls/{number}', { number: open.number, body }, pull)
    : await github.call('POST /pulls', { title: TITLE, head: BRANCH, base, body }, pull);
  await github.startGate(BRANCH, number);
  return `${open ? 'Updated' : 'Opened'} #${number}.`;
}
