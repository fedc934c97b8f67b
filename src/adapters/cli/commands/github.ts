import type { Command } from 'commander';
import { openProject } from '../../../project/project';
import { currentVerdict } from '../current-verdict';
import { answer, withProject, type Common } from '../shared';

export function addGitHubCommands(program: Command): void {
  const github = program.command('github').description('steps of the workflows that `init --ci github` writes');

  withProject(github.command('comment'))
    .description("keep one comment with the verdict up to date on the workflow's pull request")
    .action(async (options: Common) => {
      const verdict = currentVerdict(openProject(options));
      const text = await (await import('../../github/comment')).updateComment(verdict);
      answer(options, { text }, [text]);
    });

  withProject(github.command('sign-off'))
    .description(
      "commit CI's captures as baselines, if the workflow's comment signs them off. Exits 1 if it is refused",
    )
    .action(async (options: Common) => {
      const outcome = await (await import('../../github/sign-off')).signOffByComment(openProject(options));
      answer(options, outcome, [outcome.text]);
      process.exitCode = Number(outcome.state === 'refused');
    });
}
