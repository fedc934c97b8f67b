import { relative } from 'node:path';
import type { Reporter } from '../../model/reporters';
import type { Verdict } from '../../model/verdict';
import type { Project } from '../../project/project';
import { annotationsOf } from '../../report/annotations';
import { terminalReport } from '../../report/terminal';
import { writeReports } from '../../report/write';
import { EXIT_CODES } from '../../verdict/gather';
import { notice, type Common } from './shared';

/** Writes the reports, shows the verdict and sets the exit code. */
export function conclude(
  project: Project,
  verdict: Verdict,
  options: Common & { reporter?: Reporter[] },
  taken?: Set<string>,
): void {
  const reports = writeReports(project, verdict, options.reporter);
  console.log(
    options.json
      ? JSON.stringify(verdict, null, 2)
      : terminalReport(verdict, { output: project.output, cwd: process.cwd() }, taken),
  );
  for (const line of annotationsOf(project, verdict)) (options.json ? console.error : console.log)(line);
  for (const file of reports) notice(`Wrote ${relative(process.cwd(), file)}`);
  process.exitCode = verdict.waiver ? 0 : EXIT_CODES[verdict.overall];
}
