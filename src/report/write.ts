import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { GateError } from '../model/errors';
import type { Reporter } from '../model/reporters';
import type { Verdict } from '../model/verdict';
import { discard, store, writable } from '../project/bounds';
import { fileNameOf } from '../project/names';
import { packageFile } from '../project/package-files';
import { posixPath, realPath, type Project } from '../project/project';
import { evidenceReport } from './evidence';
import { markdownName, REPORT_FILES } from './files';
import { htmlReport } from './html';
import { junitReport } from './junit';
import { markdownReport } from './markdown';

/** Copies the verdict's images into `folder`, and returns the verdict with paths from there. */
function withImagesIn(project: Project, verdict: Verdict, folder: string, target: Project = project): Verdict {
  discard(target, join(folder, 'images'));
  const rungs = verdict.rungs.map((rung) => {
    const copied = Object.entries(rung.images).flatMap(([name, path]) => {
      const source = writable(project, join(project.output, path));
      if (!existsSync(source)) return [];
      // Half of a passing run's images are references that equal their candidate.
      const same = name === 'reference' && !!rung.capture && rung.reference?.hash === rung.capture.hash;
      const copy = `images/${fileNameOf(rung.id)}/${same ? 'candidate' : name}.png`;
      if (!same) store(target, join(folder, copy), readFileSync(source));
      return [[name, copy] as const];
    });
    return { ...rung, images: Object.fromEntries(copied) };
  });
  return { ...verdict, rungs };
}

/** Writes one report and returns its path. */
export function writeReport(project: Project, verdict: Verdict, reporter: Reporter): string {
  const write = (name: string, content: string | Buffer): string => {
    store(project, join(project.output, name), content);
    return join(project.output, name);
  };
  switch (reporter) {
    case 'junit':
      return write(
        REPORT_FILES.junit,
        junitReport(verdict, (image) => posixPath(project.repository, join(project.output, image))),
      );
    case 'evidence':
      return write(
        REPORT_FILES.evidence,
        evidenceReport(verdict, (image) => posixPath(project.root, join(project.output, image))),
      );
    case 'html':
      write('report/report.js', readFileSync(packageFile('dist', 'report.js')));
      return write(REPORT_FILES.html, htmlReport(withImagesIn(project, verdict, join(project.output, 'report'))));
    case 'markdown': {
      const markdown = markdownReport(verdict);
      if (process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, markdown);
      return write(markdownName(project, verdict.generatedAt), markdown);
    }
  }
}

/** The reports that a run writes: those asked for, and the Markdown one where something is waiting for it. */
export function writeReports(project: Project, verdict: Verdict, asked: Reporter[] = []): string[] {
  const expected: Reporter[] =
    project.agentLayout || (process.env.GITHUB_STEP_SUMMARY && !verdict.shard) ? ['markdown'] : [];
  return [...new Set([...asked, ...expected])].map((reporter) => writeReport(project, verdict, reporter));
}

/** Adds the results to a built Storybook, whose panel then shows them. */
export function publish(project: Project, verdict: Verdict, build: string): string {
  if (!existsSync(resolve(build, 'iframe.html')))
    throw new GateError(
      'bad-folder',
      `${build} is not a Storybook build: it has no iframe.html. Run \`storybook build\` first.`,
    );
  const folder = join(realPath(resolve(build)), 'design-gate');
  const target = { ...project, output: folder };
  store(target, join(folder, 'verdict.json'), JSON.stringify(withImagesIn(project, verdict, folder, target)));
  return folder;
}
