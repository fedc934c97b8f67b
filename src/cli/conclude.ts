import { relative } from 'node:path';
import { EXIT_CODES } from '../decide/gather';
import type { Verdict } from '../model/verdict';
import type { Project } from '../project/project';
import { writeReports } from '../record/reports';
import { forReaders } from '../report/html';
import type { Reporter } from '../report/names';
import { terminalReport } from '../report/terminal';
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
      ? JSON.stringify(forReaders(verdict), null, 2)
      : terminalReport(verdict, { output: project.output, cwd: process.cwd() }, taken),
  );
  for (const file of reports) notice(`Wrote ${relative(process.cwd(), file)}`);
  process.exitCode = verdict.waiver ? 0 : EXIT_CODES[verdict.overall];
}
