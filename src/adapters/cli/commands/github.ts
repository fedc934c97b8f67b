import type { Command } from 'commander';
import { openProject } from '../../../project/project';
import { previousRun } from '../../../verdict/verdict-file';
import { currentVerdict } from '../current-verdict';
import { answer, withProject, withStorybook, type Common, type Where } from '../shared';
import { sync, syncLines } from './sync';

export function addGitHubCommands(program: Command): void {
  const github = program.command('github').description('steps of the workflows that `init --ci github` writes');

  withProject(github.command('base'))
    .description('give the branch that the pull request goes into as the outputs `ref` and `commit`')
    .action(async (options: Common) => {
      const text = await (await import('../../github/pull')).reportBase(openProject(options));
      answer(options, { text }, [text]);
    });

  withProject(github.command('comment'))
    .description("keep one comment with the verdict up to date on the workflow's pull request")
    .action(async (options: Common) => {
      const verdict = currentVerdict(openProject(options));
      const text = await (await import('../../github/comment')).updateComment(verdict);
      answer(options, { text }, [text]);
    });

  withProject(github.command('status'))
    .description('report the verdict as the commit status "design-gate", which a branch can require')
    .action(async (options: Common) => {
      const project = openProject(options);
      const text = await (
        await import('../../github/status')
      ).reportStatus(previousRun(project) && currentVerdict(project));
      answer(options, { text }, [text]);
    });

  withProject(withStorybook(github.command('sync')))
    .description('sync with Figma, keep the changelog for `github pull`, and give the output `changed`')
    .action(async (options: Common & Where) => {
      const project = openProject(options);
      const report = await sync(project, [], options);
      const marks = (await import('../../github/design-pull')).reportSync(project, report);
      answer(options, report, syncLines(report, options));
      for (const mark of marks) (options.json ? console.error : console.log)(mark);
      process.exitCode = report.stopped ? 2 : 0;
    });

  withProject(github.command('pull'))
    .description('keep one pull request up to date with what `github sync` and `diverge` wrote')
    .action(async (options: Common) => {
      const text = await (await import('../../github/design-pull')).updateDesignPull(openProject(options));
      answer(options, { text }, [text]);
    });

  withProject(github.command('sign-off'))
    .description(
      "commit the baselines and known differences that the workflow's comment signs off. Exits 1 if it is refused",
    )
    .action(async (options: Common) => {
      const outcome = await (await import('../../github/sign-off')).signOffByComment(openProject(options));
      answer(options, outcome, [outcome.text]);
      process.exitCode = Number(outcome.state === 'refused');
    });
}
