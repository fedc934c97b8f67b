import type { Command } from 'commander';
import { GateError } from '../../../model/errors';
import { groupBy } from '../../../model/group';
import { openProject, type Project } from '../../../project/project';
import type { SyncOptions, SyncReport } from '../../../references/figma/sync';
import { changelogLines } from '../../../wording/changelog';
import { coverageOfSet, describeConnections, describeUnlinked } from '../../../wording/links';
import { reasonOf } from '../../../wording/reasons';
import { count, listSome, suggest } from '../../../wording/words';
import { answer, notice, withProject, withStorybook, type Common, type Where } from '../shared';

type Options = Common & Where & Omit<SyncOptions, 'onNotice'>;

export interface Synced extends SyncReport {
  /** The published components that no story links to. */
  unlinked: { name: string; link: string }[];
}

function summaryOf({ rungs, files, requests, cost, changes, stopped }: Synced, { dryRun, check }: Options): string {
  const tally = (state: string): number => rungs.filter((rung) => rung.state === state).length;
  if (dryRun)
    return `${count(cost.frames, 'frame')} in ${count(files, 'file')}: a sync would take ${cost.least === cost.most ? '' : `${cost.least} to `}${count(cost.most, 'API request')}.${cost.unseen ? ` Of ${count(cost.unseen, 'new link')}, each that is a component set adds its variants, and their renders' requests.` : ''}`;
  const asked = count(requests, 'API request');
  if (check && changes.length)
    return `The design has ${count(changes.length, 'change')}; ${asked}. Take them with: design-gate figma sync`;
  if (check)
    return `${stopped || tally('failed') ? 'Not all could be checked' : 'The design has not changed'}; ${asked}.`;
  return `${tally('updated')} updated, ${tally('unchanged')} unchanged, ${tally('failed')} failed${tally('pending') ? `, ${tally('pending')} not reached` : ''}; ${asked}.`;
}

export function syncLines(report: Synced, options: Options): (string | undefined)[] {
  const { rungs, sets, changes, unlinked, stopped } = report;
  const failures = [...groupBy(rungs, (rung) => ('why' in rung ? [rung.why] : []))].map(
    ([why, failed]) => `${listSome(failed.map(({ id }) => id))}: ${why}`,
  );
  return [
    ...changelogLines(changes),
    ...failures,
    ...(options.check ? [] : [...sets.flatMap(coverageOfSet), ...describeUnlinked(unlinked)]),
    stopped && reasonOf(stopped),
    summaryOf(report, options),
  ];
}

/** Plans the rungs that `ids` name, or all, and syncs their designs. */
export async function sync(project: Project, ids: string[], options: Options): Promise<Synced> {
  const [{ planAll }, { toPattern }, { syncFigma }, { unlinkedComponents }, { CodeConnect }] = await Promise.all([
    import('../../../plan/plan-all'),
    import('../../../plan/select'),
    import('../../../references/figma/sync'),
    import('../../../references/figma/links'),
    import('../../../plan/code-connect/code-connect'),
  ]);
  const plan = await planAll(project, options);
  const patterns = ids.map(toPattern);
  const unmatched = patterns.find((pattern) => !plan.rungs.some(pattern.matches));
  const known = plan.rungs.map(({ id }) => id);
  if (unmatched)
    throw new GateError('no-match', `"${unmatched.text}" matches no rung.${suggest(unmatched.text, known)}`);
  for (const { id, reason } of plan.unplanned) notice(`${id} was left out: ${reason}`);

  const connected = describeConnections(new CodeConnect(project).summarise());
  if (connected) notice(`Code Connect: ${connected}`);
  const unlinked = [...new Set(plan.rungs.flatMap(({ base, rules }) => (rules.unlinked ? [base] : [])))];
  if (unlinked.length) notice(`Code Connect gives no single link to ${listSome(unlinked)}. A run says why.`);

  const report = await syncFigma(
    project,
    plan.rungs.filter((rung) => !patterns.length || patterns.some((pattern) => pattern.matches(rung))),
    { ...options, onNotice: notice },
  );
  if (!report.rungs.length)
    throw new GateError(
      'no-match',
      'no story has a Figma link. Add one as parameters.design, as parameters.designGate.ref, or in a Code Connect file.',
    );
  // A story that could not be planned may link to any of them.
  return { ...report, unlinked: plan.unplanned.length ? [] : unlinkedComponents(project, plan.rungs) };
}

export function addSyncCommand(program: Command): void {
  withProject(withStorybook(program.command('figma').description('work with Figma').command('sync')))
    .summary('download the exports that stories link to, and say what has changed')
    .description(
      'Download the exports that ref, parameters.design and Code Connect link to, into design-ref/figma/, and say what has changed in them. The token is FIGMA_TOKEN.',
    )
    .argument('[ids...]', 'ids or globs of the rungs to sync')
    .option('--check', 'only say what has changed, and exit 1 if anything has')
    .option('--force', 'export again even if the file has not changed')
    .option('--dry-run', 'show how many requests it would take')
    .action(async (ids: string[], options: Options) => {
      const report = await sync(openProject(options), ids, options);
      answer(options, report, syncLines(report, options));
      const hasFailed = report.rungs.some(({ state }) => state === 'failed');
      process.exitCode = report.stopped ? 2 : Number(hasFailed || (!!options.check && report.changes.length > 0));
    });
}
