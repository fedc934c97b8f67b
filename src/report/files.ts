import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { discard } from '../project/bounds';
import { git } from '../project/git';
import { fileNameOf } from '../project/names';
import type { Project } from '../project/project';

export function markdownName(project: Project, generatedAt: string): string {
  if (!project.agentLayout) return 'report.md';
  const branch = git(project.root, 'branch', '--show-current')?.trim() || basename(project.root);
  return `${fileNameOf(branch.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-'))}-visual-${generatedAt.slice(0, 10)}.md`;
}

export const REPORT_FILES = { junit: 'junit.xml', evidence: 'evidence.md', html: 'report/index.html' };

/** Removes the reports of an earlier verdict, which would go on saying what it said. */
export function discardReports(project: Project): void {
  const names = [...Object.values(REPORT_FILES), markdownName(project, new Date().toISOString())];
  for (const file of names.map((name) => join(project.output, name))) if (existsSync(file)) discard(project, file);
}
