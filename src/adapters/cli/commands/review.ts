import type { Command } from 'commander';
import type { Rejudged } from '../../../engine/review/rejudge';
import { GateError } from '../../../model/errors';
import { headCommit } from '../../../project/git';
import { openProject } from '../../../project/project';
import { summarise } from '../../../report/tally';
import { previousRun, writeVerdict } from '../../../verdict/verdict-file';
import { count, listSome } from '../../../wording/words';
import { answer, withProject, type Common } from '../shared';

interface SignOptions extends Common {
  reason?: string;
  undo?: boolean;
  all?: boolean;
  from?: string;
  cause?: string[];
  except?: string[];
  renames?: boolean;
  seen?: string;
  run?: string;
}

function requireReason({ reason }: SignOptions): string {
  if (!reason?.trim()) throw new GateError('no-reason', 'a reason is needed. Say why with --reason "…".');
  return reason;
}

function report(options: Common, done: string, { ids, verdict, left = [] }: Rejudged): void {
  answer(options, { ids, left, overall: verdict?.overall ?? null }, [
    ids.length
      ? `${done} ${count(ids.length, 'rung')}: ${listSome(ids, 8)}`
      : 'Nothing to accept. --all, --cause and globs leave out invalid renders, and rungs that are compared with an export.',
    left.length > 0 &&
      `Left ${count(left.length, 'rung')} with something else, or with an export: ${listSome(left, 20)}`,
    verdict && `The verdict is ${verdict.overall}: ${summarise(verdict.rungs)}`,
  ]);
}

export function addReviewCommands(program: Command): void {
  withProject(program.command('accept'))
    .summary('make the last capture the baseline')
    .description('Make the last capture of each rung its baseline, in design-ref/baselines/.')
    .argument('[ids...]', 'the rungs to accept, as ids or globs')
    .option('--all', 'every new or changed rung, except those that are compared with an export')
    .option('--cause <ids...>', 'the rungs that these causes explain')
    .option('--except <ids...>', 'leave out these ids or globs')
    .option('--renames', 'move the baselines of renamed rungs')
    .option('--seen <digest>', 'refuse unless the images are those that a report showed')
    .option('--run <id>', 'with --seen: take the captures of this GitHub Actions run, through `gh`')
    .option('--reason <text>', 'why; recorded with who and when')
    .option('--from <folder>', 'take the captures from this output folder, such as one downloaded from CI')
    .option('--undo', 'put back what the last accept replaced, for these rungs or for all that it took')
    .addHelpText(
      'after',
      '\nExamples:\n  design-gate accept --all --reason "first baselines"\n  design-gate accept card--default --undo',
    )
    .action(async (ids: string[], options: SignOptions) => {
      const project = openProject(options);
      const { undo: isUndo, all, cause, renames, run, from } = options;
      if (!ids.length && !isUndo && !all && !cause && !renames)
        throw new GateError('no-ids', 'name the rungs, or pass --all, --cause or --renames.');
      const { accept, undo } = await import('../../../engine/review/sign-off');
      if (isUndo) return report(options, 'Restored', await undo(project, 'accept', ids));
      // Moving a baseline keeps the reason that it has.
      const reason = renames && !ids.length && !all && !cause ? '' : requireReason(options);
      const request = { ...options, ids, reason, causes: cause?.flatMap((given) => given.split(',')) };
      const { withDownloadedRun } = await import('../../github/download-run');
      report(
        options,
        'Accepted',
        await (run && !from
          ? withDownloadedRun(project, run, (folder) => accept(project, { ...request, from: folder }))
          : accept(project, request)),
      );
    });

  withProject(program.command('diverge'))
    .summary('record an agreed difference from the reference')
    .description('Record that a rung differs from its reference on purpose. It passes until it changes further.')
    .argument('<id>', 'the rung')
    .option('--reason <text>', 'why; recorded with who and when')
    .option('--undo', 'withdraw the agreement')
    .action(async (id: string, options: SignOptions) => {
      const project = openProject(options);
      const { diverge, undo } = await import('../../../engine/review/sign-off');
      if (options.undo) report(options, 'Withdrew the divergence of', await undo(project, 'diverge', [id]));
      else
        report(
          options,
          'Recorded a divergence for',
          await diverge(project, { ids: [id], reason: requireReason(options) }),
        );
    });

  withProject(program.command('note'))
    .description("record your own note on a rung's current image")
    .argument('<id>', 'the rung')
    .argument('<text>', 'what you saw')
    .action(async (id: string, text: string, options: Common) => {
      const project = openProject(options);
      const { overall } = await (await import('../../../engine/review/note')).addNote(project, id, text);
      answer(options, { id, overall }, [`Noted on ${id}, until its image changes.`]);
    });

  withProject(program.command('skip'))
    .description('record that a person waived the visual check for this commit')
    .requiredOption('--reason <text>', 'why')
    .option('--manual', 'the UI was checked by hand instead')
    .action(async (options: SignOptions & { manual?: boolean }) => {
      const project = openProject(options);
      const waiver = {
        status: options.manual ? 'MANUAL' : 'SKIP_USER_APPROVED',
        reason: requireReason(options),
        head: headCommit(project.root),
      } as const;
      const { withLock } = await import('../../../project/lock');
      await withLock(project, () =>
        writeVerdict(project, { head: waiver.head, results: [], errors: [], ...previousRun(project), waiver }),
      );
      answer(options, waiver, [`Recorded ${waiver.status} for this commit. The next run replaces it.`]);
    });
}
