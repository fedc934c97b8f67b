import type { Command } from 'commander';
import type { Pruned } from '../../../engine/review/prune';
import { GateError } from '../../../model/errors';
import { groupBy } from '../../../model/group';
import { openProject } from '../../../project/project';
import type { SyncReport } from '../../../references/figma/sync';
import { coverageOfSet, describeConnections } from '../../../wording/links';
import { reasonOf } from '../../../wording/reasons';
import { count, listSome, suggest } from '../../../wording/words';
import { answer, notice, withProject, withStorybook, type Common, type Where } from '../shared';

type Options = Common & Where & { dryRun?: boolean };

function syncLines(
  { rungs, sets, files, requests, cost, stopped }: SyncReport,
  dryRun: boolean,
): (string | undefined)[] {
  const tally = (state: string): number => rungs.filter((rung) => rung.state === state).length;
  const failures = [...groupBy(rungs, (rung) => ('why' in rung ? [rung.why] : []))].map(
    ([why, failed]) => `${listSome(failed.map(({ id }) => id))}: ${why}`,
  );
  const summary = dryRun
    ? `${count(cost.frames, 'frame')} in ${count(files, 'file')}: a sync would take ${cost.least === cost.most ? '' : `${cost.least} to `}${count(cost.most, 'API request')}.${cost.unseen ? ` Of ${count(cost.unseen, 'new link')}, each that is a component set adds its variants, and their renders' requests.` : ''}`
    : `${tally('updated')} updated, ${tally('unchanged')} unchanged, ${tally('failed')} failed${tally('pending') ? `, ${tally('pending')} not reached` : ''}; ${count(requests, 'API request')}.`;
  return [...failures, ...sets.flatMap(coverageOfSet), stopped && reasonOf(stopped), summary];
}

function pruneLines({ unused, gone, renamed, unchecked }: Pruned, deleted: boolean): (string | false)[] {
  const [files, known] = [count(unused.length, 'file'), count(gone.length, 'known difference')];
  return [
    ...unused,
    ...gone.map(({ text }) => `gone: ${text}`),
    unused.length > 0 && (deleted ? `Deleted ${files}.` : `No rung uses ${files}. Delete with --delete.`),
    gone.length > 0 &&
      (deleted
        ? `Removed ${known}. If one comes back, it fails.`
        : `The last run did not find ${known}. Remove with --delete.`),
    renamed.length > 0 &&
      `Kept ${count(renamed.length, 'file')} of rungs that may have been renamed. See design-gate status.`,
    unchecked && 'Known differences were left alone, as only a current, full run can show that one is gone.',
    unused.length + gone.length + renamed.length === 0 && 'Every reference is in use.',
  ];
}

export function addReferenceCommands(program: Command): void {
  withProject(withStorybook(program.command('figma').description('work with Figma').command('sync')))
    .summary('download the exports that stories link to')
    .description(
      'Download the exports that ref, parameters.design and Code Connect link to, into design-ref/figma/. The token is FIGMA_TOKEN.',
    )
    .argument('[ids...]', 'ids or globs of the rungs to sync')
    .option('--force', 'export again even if the file has not changed')
    .option('--dry-run', 'show how many requests it would take')
    .action(async (ids: string[], options: Options & { force?: boolean }) => {
      const project = openProject(options);
      const [{ planAll }, { toPattern }, { syncFigma }] = await Promise.all([
        import('../../../plan/plan-all'),
        import('../../../plan/select'),
        import('../../../references/figma/sync'),
      ]);
      const plan = await planAll(project, options);
      const patterns = ids.map(toPattern);
      const unmatched = patterns.find((pattern) => !plan.rungs.some(pattern.matches));
      if (unmatched)
        throw new GateError(
          'no-match',
          `"${unmatched.text}" matches no rung.${suggest(
            unmatched.text,
            plan.rungs.map(({ id }) => id),
          )}`,
        );
      for (const { id, reason } of plan.unplanned) notice(`${id} was left out: ${reason}`);

      const { CodeConnect } = await import('../../../plan/code-connect/code-connect');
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
      answer(options, report, syncLines(report, !!options.dryRun));
      process.exitCode = report.stopped ? 2 : report.rungs.some(({ state }) => state === 'failed') ? 1 : 0;
    });

  withProject(withStorybook(program.command('import')))
    .summary("match hand-made exports to stories by name, or take Figma's variables")
    .description(
      'Match PNG exports to stories by name, and copy them into design-ref/. A name that fits several stories is listed, not guessed. Zips and .tokens.json files are taken as the export of variables from Figma.',
    )
    .argument('<paths...>', 'folders or files')
    .option('--dry-run', 'show the matches and copy nothing')
    .action(async (paths: string[], options: Options) => {
      const project = openProject(options);
      const [{ planAll }, { findExports, findVariables, importExports }] = await Promise.all([
        import('../../../plan/plan-all'),
        import('../../../references/figma/import'),
      ]);
      const [files, variables] = [findExports(paths), findVariables(paths)];
      if (variables.length) {
        const { lines, problems } = await (
          await import('../../../engine/review/drop')
        ).placeVariables(project, variables, !!options.dryRun);
        const said = [
          ...lines.map((line) => `${options.dryRun ? 'Would import' : 'Imported'} ${line}`),
          ...problems.map((problem) => `Warning: ${problem}`),
        ];
        if (!files.size) return answer(options, { variables: lines, problems }, said);
        said.forEach(notice);
      }
      if (!files.size)
        throw new GateError(
          'no-match',
          `there are no images or variables in ${paths.join(', ')}. Export the frames as PNG first.`,
        );
      const report = await importExports(project, await planAll(project, options), files, !!options.dryRun);
      const matched = new Set(report.filter(({ state }) => state === 'matched').map(({ file }) => file)).size;
      const lines = report.map(
        (item) =>
          `${item.state.padEnd(10)} ${item.file}${item.state === 'matched' ? ` → ${item.path}${item.notice ? `: ${item.notice}` : ''}` : `: ${item.why}`}`,
      );
      answer(options, report, [
        ...lines,
        `${options.dryRun ? 'Would import' : 'Imported'} ${matched} of ${count(files.size, 'file')}.`,
      ]);
      process.exitCode = !matched || report.some(({ state }) => state === 'failed') ? 1 : 0;
    });

  withProject(withStorybook(program.command('prune')))
    .summary('list the references that no rung uses')
    .description(
      'List the files in design-ref/ that no rung uses, and the known differences that the last full run did not find. It reads the stories from Storybook, and captures nothing.',
    )
    .option('--delete', 'delete them')
    .option('--undo', 'put back what the last --delete removed')
    .action(async (options: Options & { delete?: boolean; undo?: boolean }) => {
      const project = openProject(options);
      if (options.undo) {
        await (await import('../../../engine/review/undo')).undo(project, { kind: 'prune', ids: [] });
        return answer(options, { restored: true }, ['Restored what the last prune deleted.']);
      }
      const [{ planAll }, { prune }] = await Promise.all([
        import('../../../plan/plan-all'),
        import('../../../engine/review/prune'),
      ]);
      const {
        rungs,
        unplanned: [broken],
      } = await planAll(project, options);
      if (broken)
        throw new GateError(
          'unplanned',
          `the references of ${broken.id} are not known, so nothing can be pruned. First mend this: ${broken.reason}`,
        );
      if (!rungs.length)
        throw new GateError(
          'no-match',
          'there are no rungs at all, so every reference would go. Check --url or --dir.',
        );
      const pruned = await prune(project, rungs, !!options.delete);
      answer(options, { ...pruned, deleted: !!options.delete }, pruneLines(pruned, !!options.delete));
    });
}
