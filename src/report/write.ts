import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { GateError } from '../model/errors';
import type { Verdict } from '../model/verdict';
import { discard, store, writable } from '../project/bounds';
import { git } from '../project/git';
import { fileNameOf } from '../project/names';
import { packageFile } from '../project/package-files';
import { posixPath, realPath, type Project } from '../project/project';
import { evidenceReport } from './evidence';
import { htmlReport } from './html';
import { junitReport } from './junit';
import { markdownReport } from './markdown';
import type { Reporter } from './names';

/** Copies the verdict's images into `folder`, and returns the verdict with paths from there. */
function withImagesIn(project: Project, verdict: Verdict, folder: string, target: Project = project): Verdict {
  discard(target, join(folder, 'images'));
  const rungs = verdict.rungs.map((rung) => {
    const copied = Object.entries(rung.images).flatMap(([name, path]) => {
      const source = writable(project, join(project.output, path));
      if (!existsSync(source)) return [];
      // Half of a passing run's images are references that equal their candidate.
      const same = name === 'reference' && rung.reference?.hash === rung.capture?.hash;
      const copy = `images/${fileNameOf(rung.id)}/${same ? 'candidate' : name}.png`;
      if (!same) store(target, join(folder, copy), readFileSync(source));
      return [[name, copy] as const];
    });
    return { ...rung, images: Object.fromEntries(copied) };
  });
  return { ...verdict, rungs };
}

function markdownName(project: Project, { generatedAt }: Verdict): string {
  if (!project.agentLayout) return 'report.md';
  const branch = git(project.root, 'branch', '--show-current')?.trim() || basename(project.root);
  return `${fileNameOf(branch.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-'))}-visual-${generatedAt.slice(0, 10)}.md`;
}

/** Writes one report and returns its path. */
export function writeReport(project: Project, verdict: Verdict, reporter: Reporter): string {
  const write = (name: string, content: string | Buffer): string => {
    store(project, join(project.output, name), content);
    return join(project.output, name);
  };
  switch (reporter) {
    case 'junit':
      return write('junit.xml', junitReport(verdict));
    case 'evidence':
      return write(
        'evidence.md',
        evidenceReport(verdict, (image) => posixPath(project.root, join(project.output, image))),
      );
    case 'html':
      write('report/report.js', readFileSync(packageFile('dist', 'report.js')));
      return write('report/index.html', htmlReport(withImagesIn(project, verdict, join(project.output, 'report'))));
    case 'markdown': {
      const markdown = markdownReport(verdict);
      if (process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, markdown);
      return write(markdownName(project, verdict), markdown);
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
