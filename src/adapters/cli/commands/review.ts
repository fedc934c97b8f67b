import { Option, type Command } from 'commander';
import type { Choice } from '../../../engine/review/choose';
import type { Rejudged } from '../../../engine/review/rejudge';
import type { Request } from '../../../engine/review/sign-off';
import { moved, type Moved } from '../../../model/change';
import { GateError } from '../../../model/errors';
import type { Decision } from '../../../model/stored';
import { headCommit } from '../../../project/git';
import { openProject } from '../../../project/project';
import { parityLine } from '../../../report/parity';
import { summarise } from '../../../report/tally';
import { previousRun, writeVerdict } from '../../../verdict/verdict-file';
import { describeSignOff, describeUndo } from '../../../wording/sign-off';
import { count, listSome } from '../../../wording/words';
import { decodeReason } from '../../../wording/sign-off-line';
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

const choiceOf = (ids: string[], { all, cause, except, renames }: SignOptions): Choice => ({
  ids,
  all,
  except,
  renames,
  causes: cause?.flatMap((given) => given.split(',')),
});

function report(options: Common, { ids, causes, verdict }: Rejudged, lines: (string | false)[], more = {}): void {
  answer(options, { ids, causes, left: [], ...more, overall: verdict?.overall ?? null }, [
    ...lines,
    verdict && `The verdict is ${verdict.overall}: ${summarise(verdict.rungs)}`,
    verdict && parityLine(verdict),
  ]);
}

async function signOffWith(
  options: SignOptions,
  choices: Pick<Request, 'accept' | 'intended' | 'todo'>,
  nothing: string,
): Promise<void> {
  const project = openProject(options);
  const [{ signOff }, { withDownloadedRun }] = await Promise.all([
    import('../../../engine/review/sign-off'),
    import('../../github/download-run'),
  ]);
  const { run, from, seen, reason = '' } = options;
  const request = { ...choices, reason, seen, from };
  const signed = await (run && !from
    ? withDownloadedRun(project, run, (folder) => signOff(project, { ...request, from: folder }))
    : signOff(project, request));
  const { left, stale, incomplete } = signed;
  const done = describeSignOff(signed);
  report(
    options,
    signed,
    [
      ...(done.length ? done : [nothing]),
      left.length > 0 &&
        `Left ${count(left.length, 'rung')} with something else, or with an export: ${listSome(left, 20)}`,
      stale.length > 0 &&
        `Left ${count(stale.length, 'rung')} that an edit has outdated. Run again first: ${listSome(stale, 20)}`,
      incomplete.length > 0 &&
        `Left ${count(incomplete.length, 'rung')} in which a font, an image or a style sheet failed to load. Mend that, or name them by id: ${listSome(incomplete, 20)}`,
    ],
    { left, stale, incomplete },
  );
}

async function undoWith(options: SignOptions, kind: Decision, ids: string[]): Promise<void> {
  const { undo } = await import('../../../engine/review/undo');
  const undone = await undo(openProject(options), { kind, ids, except: options.except });
  report(options, undone, describeUndo(kind, undone));
}

const withSignOffOptions = (command: Command): Command =>
  command
    .option('--except <ids...>', 'leave out these ids or globs')
    .option('--seen <digest>', 'refuse unless the images are those that a report showed')
    .option('--run <id>', 'with --seen: take the captures of this GitHub Actions run, through `gh`')
    .option('--reason <text>', 'why; recorded with who and when')
    .option('--reason-hex <bytes>', 'the same in hex, as a report gives a reason that shells would misread')
    .on('option:reason-hex', (hex: string) => command.setOptionValue('reason', decodeReason(hex)))
    .option('--from <folder>', 'take the captures from this output folder, such as one downloaded from CI')
    .option('--undo', 'put back what the last one replaced, for these rungs or for all that it took');

export function addReviewCommands(program: Command): void {
  withSignOffOptions(withProject(program.command('accept')))
    .summary('make the last capture the baseline')
    .description(
      'Make the last capture of each rung its baseline, in design-ref/baselines/. After a run against a base, record the change in design-ref/accepted/ instead.',
    )
    .argument('[ids...]', 'the rungs to accept, as ids or globs')
    .option('--all', 'every new or changed rung, except those that are compared with an export')
    .option('--cause <ids...>', 'the rungs that these causes explain')
    .option('--renames', 'move the references of renamed rungs')
    .option('--intended <ids...>', 'also `diverge` these rungs or causes')
    .option('--todo <ids...>', 'also `diverge --todo` these rungs or causes')
    .addHelpText(
      'after',
      '\nExamples:\n  design-gate accept --all --reason "first baselines"\n  design-gate accept card--default --undo',
    )
    .action(async (ids: string[], options: SignOptions & { intended?: string[]; todo?: string[] }) => {
      const { undo, all, cause, renames, intended = [], todo = [], except } = options;
      if (undo) return undoWith(options, 'accept', ids);
      if (ids.length + intended.length + todo.length || all || cause) requireReason(options);
      else if (!renames) throw new GateError('no-ids', 'name the rungs, or pass --all, --cause or --renames.');
      await signOffWith(
        options,
        { accept: choiceOf(ids, options), intended: { ids: intended, except }, todo: { ids: todo, except } },
        'Nothing to accept. --all, --cause and globs leave out invalid renders, and rungs that are compared with an export: see design-gate diverge.',
      );
    });

  withSignOffOptions(withProject(program.command('diverge')))
    .summary('record differences from the design as known')
    .description(
      'Record how rungs differ from their designs, in design-ref/known/. They pass until anything else differs.',
    )
    .argument('[ids...]', 'the rungs, as ids or globs')
    .option('--all', 'every rung that differs from its design')
    .option('--cause <ids...>', 'agree these changes for the whole project, new stories too')
    .option('--todo', 'they are drift to fix later, and not intended')
    .addOption(
      new Option('--moved <side>', 'take only the differences in which this side moved').choices(moved.options),
    )
    .addHelpText(
      'after',
      '\nExamples:\n  design-gate diverge --all --todo --reason "drift before the gate"\n  design-gate diverge --cause 3fa81c02 --reason "darker text, for contrast"',
    )
    .action(async (ids: string[], options: SignOptions & { todo?: boolean; moved?: Moved }) => {
      const choice = { ...choiceOf(ids, options), moved: options.moved };
      choice.all ||= !!options.moved && !ids.length;
      if (options.undo) return undoWith(options, 'diverge', [...ids, ...(choice.causes ?? [])]);
      if (!ids.length && !choice.all && !choice.causes)
        throw new GateError('no-ids', 'name the rungs, or pass --all, --cause or --moved.');
      if (choice.causes && choice.moved)
        throw new GateError(
          'bad-request',
          'a cause is agreed for every story, so --moved cannot go with it. Give one of them.',
        );
      if (choice.causes && choice.except)
        throw new GateError(
          'bad-request',
          'a cause is agreed for every story, so --except cannot go with it. Name the rungs instead.',
        );
      requireReason(options);
      await signOffWith(
        options,
        options.todo ? { todo: choice } : { intended: choice },
        options.moved
          ? `Nothing to record: no difference of the last run has "moved": "${options.moved}".`
          : 'Nothing to record. --all, --cause and globs take only rungs that differ from a design: for baselines, see design-gate accept.',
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
