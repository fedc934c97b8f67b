import type { Command } from 'commander';
import { relative } from 'node:path';
import type { Reporter } from '../../../model/reporters';
import { openProject } from '../../../project/project';
import { publish, writeReport } from '../../../report/write';
import { currentVerdict } from '../current-verdict';
import { answer, withProject, withReporters, type Common } from '../shared';

export function addReportCommands(program: Command): void {
  withReporters(withProject(program.command('report')))
    .description('write reports from the last verdict (default: html)')
    .action((options: Common & { reporter?: Reporter[] }) => {
      const project = openProject(options);
      const verdict = currentVerdict(project);
      const files = (options.reporter ?? ['html']).map((reporter) => writeReport(project, verdict, reporter));
      answer(
        options,
        { files },
        files.map((file) => `Wrote ${relative(process.cwd(), file)}`),
      );
    });

  withProject(program.command('publish'))
    .description('add the last results to a built Storybook, for its panel')
    .argument('<folder>', 'the output of `storybook build`')
    .action((build: string, options: Common) => {
      const project = openProject(options);
      const folder = publish(project, currentVerdict(project), build);
      answer(options, { folder }, [`Added the results to ${relative(process.cwd(), folder)}`]);
    });
}
