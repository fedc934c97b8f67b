import { debuglog } from 'node:util';
import { Command, CommanderError } from 'commander';
import manifest from '../../../package.json';
import { exitOnSignals } from '../../project/signals';
import { problemOf } from '../../wording/errors/run';
import { reasonOf } from '../../wording/reasons';
import { addCriteriaCommands } from './commands/criteria';
import { addGitHubCommands } from './commands/github';
import { addReferenceCommands } from './commands/references';
import { addReportCommands } from './commands/reports';
import { addRefreshCommand } from './commands/refresh';
import { addReviewCommands } from './commands/review';
import { addRunCommands } from './commands/run';
import { addSetupCommands } from './commands/setup';
import { addStatusCommand } from './commands/status';
import { addSyncCommand } from './commands/sync';
import { notice } from './shared';

function explainError(error: unknown): void {
  debuglog('design-gate')('%O', error);
  notice(`design-gate: ${reasonOf(problemOf(error))}`);
  if (process.argv.includes('--json')) console.log(JSON.stringify({ error: problemOf(error) }));
}

export function makeProgram(): Command {
  const program = new Command('design-gate')
    .description('Checks that the built UI still looks like its design.')
    .version(manifest.version)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  for (const add of [
    addSetupCommands,
    addRunCommands,
    addReviewCommands,
    addRefreshCommand,
    addStatusCommand,
    addReportCommands,
    addSyncCommand,
    addReferenceCommands,
    addCriteriaCommands,
    addGitHubCommands,
  ])
    add(program);
  program
    .command('hook')
    .description('hooks for coding agents')
    .command('stop')
    .description('the Claude Code Stop hook: blocks while changed UI has no passing verdict');
  return program;
}

export async function runProgram(): Promise<void> {
  exitOnSignals();
  // Node's own exit code for these is 1, which reads as "fail".
  process.on('uncaughtException', (error) => {
    explainError(error);
    process.exit(2);
  });
  try {
    await makeProgram().parseAsync();
  } catch (error) {
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof CommanderError)) explainError(error);
  }
}
