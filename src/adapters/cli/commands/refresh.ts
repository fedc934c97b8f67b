import type { Command } from 'commander';
import { groupBy } from '../../../model/group';
import { openProject, type Project } from '../../../project/project';
import { summarise } from '../../../report/tally';
import { describeUndo } from '../../../wording/sign-off';
import { count, listSome } from '../../../wording/words';
import { answer, notice, positiveInteger, withProject, withStorybook, type Common, type Where } from '../shared';

interface RefreshOptions extends Common, Where {
  against?: string;
  workers?: number;
  undo?: boolean;
}

async function undoRefresh(project: Project, ids: string[], options: RefreshOptions): Promise<void> {
  const { undo } = await import('../../../engine/review/undo');
  const undone = await undo(project, { kind: 'refresh', ids });
  answer(options, { ids: undone.ids, overall: undone.verdict?.overall ?? null }, describeUndo('refresh', undone));
}

async function runRefresh(project: Project, patterns: string[], options: RefreshOptions): Promise<void> {
  const [{ refresh }, { showProgress }] = await Promise.all([
    import('../../../engine/refresh/refresh'),
    import('../progress'),
  ]);
  const progress = showProgress();
  const { ids, diverged, left, against, verdict } = await refresh(project, {
    ...options,
    patterns,
    onNotice: notice,
    onProgress: progress.update,
  }).finally(progress.stop);
  const baselines = ids.filter((id) => !diverged.includes(id));
  answer(options, { ids, diverged, left, against, overall: verdict?.overall ?? null }, [
    !ids.length && !left.length && 'Nothing to refresh: no story differs from its baseline.',
    baselines.length > 0 &&
      `Renewed ${count(baselines.length, 'baseline')} whose UI is that of ${against}: ${listSome(baselines)}`,
    diverged.length > 0 &&
      `Turned ${count(diverged.length, 'divergence')} into known differences: ${listSome(diverged)}`,
    ...[...groupBy(left, ({ why }) => [why])].map(
      ([why, all]) =>
        `Left ${listSome(
          all.map(({ id }) => id),
          20,
        )} for review, as ${why}`,
    ),
    verdict && `The verdict is ${verdict.overall}: ${summarise(verdict.rungs)}`,
  ]);
}

export function addRefreshCommand(program: Command): void {
  withProject(withStorybook(program.command('refresh')))
    .summary('renew the baselines that a new browser, font or release has changed')
    .description(
      "Capture, in today's renderer, a Storybook that the baselines were right for. Where it gives today's image and the stored styles agree, replace the baseline. All else is left for review.",
    )
    .argument('[ids...]', 'ids or globs (default: all)')
    .option('--against <base>', 'a git ref, a static build or a URL (default: the last commit that changed a baseline)')
    .option('--workers <n>', 'pages that capture at once', positiveInteger)
    .option('--undo', 'put back what the last refresh replaced')
    .action((ids: string[], options: RefreshOptions) =>
      (options.undo ? undoRefresh : runRefresh)(openProject(options), ids, options),
    );
}
