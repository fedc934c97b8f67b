import { Argument, type Command } from 'commander';
import { wholeStatus } from '../../../engine/criteria/status';
import { GateError } from '../../../model/errors';
import { openProject } from '../../../project/project';
import { readTypedFile } from '../../../project/read';
import { suggest } from '../../../wording/words';
import { answer, positiveInteger, withProject, type Common, type Where } from '../shared';

interface CriteriaOptions extends Common, Where {
  storybookUrl?: string;
  task?: string;
  record?: boolean;
  list?: boolean;
  forgeDir?: string;
}

const EXIT_CODES = { pass: 0, empty: 0, fail: 1, blocked: 2 } as const;
const FORGE_HELP = 'keep progress and baselines in this folder';

export function addCriteriaCommands(program: Command): void {
  withProject(program.command('criteria'))
    .summary('check the [visual] acceptance criteria of a spec')
    .description(
      'Check the [visual] checkboxes of a Markdown spec. Exits 0 for pass or empty, 1 for fail and 2 for blocked.',
    )
    .argument('<spec>', 'the Markdown file')
    .option('--url <url>', 'the app (default: routes.baseUrl), or the Storybook for story= criteria')
    .option('--storybook-url <url>', 'the Storybook, where --url is the app')
    .option('--dir <folder>', 'a static Storybook build')
    .option('--task <id>', "the progress file's name (default: the spec's)")
    .option('--record', 'store new baselines')
    .option('--list', 'print the criteria as JSON, and check nothing')
    .option('--forge-dir <folder>', FORGE_HELP)
    .action(async (spec: string, options: CriteriaOptions) => {
      const { parseCriteria } = await import('../../../plan/criteria/parse');
      const { CriteriaStore } = await import('../../../engine/criteria/store');
      const criteria = parseCriteria(readTypedFile(spec), spec);
      if (options.list) return answer({ json: true }, criteria, []);
      const project = openProject(options);
      const { checkCriteria } = await import('../../../engine/criteria/check');
      const store = new CriteriaStore(project, spec, options.forgeDir);
      const results = await checkCriteria(store, criteria, options);
      const status = wholeStatus(results);
      const progress = store.writeProgress(options.task ?? store.name, results);
      const lines = results.map(
        ({ acId, status: own, detail, screenshot }) =>
          `${own.padEnd(8)} ${acId}  ${detail}${own !== 'pass' && screenshot ? `\n         ${screenshot}` : ''}`,
      );
      answer(options, { status, progress, visual_acs: results }, [
        ...lines,
        status === 'empty' ? `empty: ${spec} has no [visual] criteria` : `Criteria: ${status}`,
      ]);
      process.exitCode = EXIT_CODES[status];
    });

  withProject(program.command('answer'))
    .summary("answer a criterion's free-text check")
    .description(
      "Record whether a criterion's free-text check holds for its last screenshot. Then run `criteria` again.",
    )
    .argument('<spec>', 'the Markdown file')
    .argument('<id>', 'the criterion, such as R001.AC2')
    .addArgument(new Argument('<holds>', 'whether the check holds').choices(['yes', 'no']))
    .requiredOption('--reason <text>', 'what you saw')
    .option('--check <n>', 'which check, if it has several', positiveInteger)
    .option('--forge-dir <folder>', FORGE_HELP)
    .action(
      async (
        spec: string,
        id: string,
        holds: string,
        options: CriteriaOptions & { reason: string; check?: number },
      ) => {
        const { parseCriteria } = await import('../../../plan/criteria/parse');
        const { CriteriaStore } = await import('../../../engine/criteria/store');
        const { recordAnswer } = await import('../../../engine/criteria/answers');
        const criteria = parseCriteria(readTypedFile(spec), spec);
        const criterion = criteria.find(({ acId }) => acId === id);
        if (!criterion)
          throw new GateError(
            'no-match',
            `${spec} has no criterion "${id}".${suggest(
              id,
              criteria.map(({ acId }) => acId),
            )}`,
          );
        recordAnswer(new CriteriaStore(openProject(options), spec, options.forgeDir), criterion, {
          check: options.check,
          holds: holds === 'yes',
          why: options.reason,
        });
        answer(options, { acId: id, holds: holds === 'yes' }, [`Recorded for the current screenshot of ${id}.`]);
      },
    );
}
