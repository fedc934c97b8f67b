import type { Command } from 'commander';
import type { Pruned } from '../../../engine/review/prune';
import { GateError } from '../../../model/errors';
import { openProject } from '../../../project/project';
import { changelogLines, changelogOf } from '../../../wording/changelog';
import { count } from '../../../wording/words';
import { answer, notice, withProject, withStorybook, type Common, type Where } from '../shared';

type Options = Common & Where & { dryRun?: boolean };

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
  withProject(withStorybook(program.command('import')))
    .summary("match hand-made exports to stories by name, or take Figma's variables")
    .description(
      'Match PNG exports to stories by name, and copy them into design-ref/. A name that fits several stories is listed, not guessed. Zips and .tokens.json files are taken as the export of variables from Figma.',
    )
    .argument('<paths...>', 'folders or files')
    .option('--dry-run', 'show the matches and copy nothing')
    .action(async (paths: string[], options: Options) => {
      const project = openProject(options);
      const [{ planAll }, { changedByImport, findExports, findVariables, importExports }] = await Promise.all([
        import('../../../plan/plan-all'),
        import('../../../references/figma/import'),
      ]);
      const [files, variables] = [findExports(paths), findVariables(paths)];
      if (variables.length) {
        const { lines, problems, changes } = await (
          await import('../../../engine/review/drop')
        ).placeVariables(project, variables, !!options.dryRun);
        const said = [
          ...lines.map((line) => `${options.dryRun ? 'Would import' : 'Imported'} ${line}`),
          ...changelogLines(changes),
          ...problems.map((problem) => `Warning: ${problem}`),
        ];
        if (!files.size) return answer(options, { variables: lines, problems, changes }, said);
        said.forEach(notice);
      }
      if (!files.size)
        throw new GateError(
          'no-match',
          `there are no images or variables in ${paths.join(', ')}. Export the frames as PNG first.`,
        );
      const plan = await planAll(project, options);
      const report = await importExports(project, plan, files, !!options.dryRun);
      const matched = new Set(report.filter(({ state }) => state === 'matched').map(({ file }) => file)).size;
      const lines = report.map(
        (item) =>
          `${item.state.padEnd(10)} ${item.file}${item.state === 'matched' ? ` → ${item.path}${item.notice ? `: ${item.notice}` : ''}` : `: ${item.why}`}`,
      );
      answer(options, report, [
        ...lines,
        ...changelogLines(changelogOf(changedByImport(plan, report))),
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
