import { InvalidArgumentError, Option, type Command } from 'commander';
import { existsSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import type { GateOutcome } from '../../../engine/run-gate';
import { voidVerdict } from '../../../engine/void-verdict';
import type { Reporter } from '../../../model/reporters';
import type { Shard } from '../../../model/verdict';
import { openProject, type Project } from '../../../project/project';
import { conclude } from '../conclude';
import { notice, positiveInteger, withProject, withReporters, withStorybook, type Common, type Where } from '../shared';

interface RunOptions extends Common, Where {
  route?: string;
  changed?: string | true;
  against?: string;
  taskText?: string;
  shard?: Shard;
  workers?: number;
  repeat?: number;
  connect?: string;
  requireReference?: boolean;
  requireReview?: boolean;
  optional?: boolean;
  reporter?: Reporter[];
}

function parseShard(text: string): Shard {
  const [index = 0, total = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index < 1 || index > total) throw new InvalidArgumentError('Expected i/n with i from 1 to n, such as 1/3.');
  return { index, total };
}

async function run(patterns: string[], options: RunOptions): Promise<GateOutcome & { project: Project }> {
  const project = openProject(options);
  const [{ runGate }, { showProgress }] = await Promise.all([
    import('../../../engine/run-gate'),
    import('../progress'),
  ]);
  const { requireReference, requireReview } = options;
  const progress = showProgress();
  const outcome = await runGate(project, {
    ...options,
    patterns,
    policy: { requireReference, requireReview },
    onNotice: notice,
    onProgress: progress.update,
    onBaseProgress: (done, total) => progress.update(done, total, ' in the base'),
  }).finally(progress.stop);
  return { ...outcome, project };
}

/** Windows' shells pass a glob on as it is. */
function expanded(folder: string): string[] {
  const pattern = folder.replaceAll('\\', '/');
  const found = existsSync(folder)
    ? []
    : globSync(pattern, { onlyDirectories: true, expandDirectories: false, dot: true });
  return found.length ? found.sort() : [folder];
}

export function addRunCommands(program: Command): void {
  withReporters(withProject(withStorybook(program.command('run'))))
    .summary('capture, compare and write the verdict')
    .description(
      'Capture rungs, compare them with their references and write the verdict. Exits 0 for pass, 1 for fail and 2 for error.',
    )
    .argument('[ids...]', 'ids or globs to redo; other results are kept')
    .addOption(new Option('--route <id>', 'take one route case').conflicts(['changed', 'shard']))
    .option('--changed [ref]', 'take what the files changed since a git ref can affect (default: the base, or HEAD)')
    .option('--against <base>', 'compare stories with a git ref, a static build or a URL, in place of stored baselines')
    .option('--task-text <text>', 'with --changed: run even with no UI change, if this speaks of the UI')
    .option('--shard <i/n>', 'take one part of the stories; join the parts with `merge`', parseShard)
    .option('--workers <n>', 'pages that capture at once', positiveInteger)
    .option('--repeat <n>', 'capture each rung n times, and fail those that differ from themselves', positiveInteger)
    .option('--connect <ws-url>', 'use the browser of a Playwright server')
    .option('--require-reference', 'fail rungs that have no reference')
    .option('--require-review', 'fail route shots that have no note on their current image')
    .option('--optional', 'with no browser or no server, record a skip and exit 0')
    .addHelpText(
      'after',
      "\nExamples:\n  design-gate run --dir storybook-static\n  design-gate run --url http://localhost:6006 'button--*'\n  design-gate run --against main\n  design-gate run --changed origin/main --reporter html,markdown",
    )
    .action(async (patterns: string[], options: RunOptions) => {
      const { project, verdict, taken } = await run(patterns, options).catch((error: unknown) => {
        voidVerdict(options, error);
        throw error;
      });
      conclude(project, verdict, options, taken);
    });

  withReporters(withProject(program.command('merge')))
    .summary('join the output folders of shards into one verdict')
    .description(
      'Join the output folders of shards into one verdict. A missing shard, or one from another commit, is an error.',
    )
    .argument('<folders...>', 'the output folder of each shard')
    .action(async (folders: string[], options: Common & { reporter?: Reporter[] }) => {
      const project = openProject(options);
      const { merge } = await import('../../../engine/review/merge');
      conclude(project, await merge(project, folders.flatMap(expanded)), options);
    });
}
