import type { Verdict } from '../../model/verdict';
import { headCommit } from '../../project/git';
import { withStaleness } from '../../project/impact/stale';
import type { Project } from '../../project/project';
import { requireRun } from '../../verdict/verdict-file';

/** The last verdict as it stands now: with stale results marked, and without a waiver for another commit. */
export function currentVerdict(project: Project): Verdict {
  const verdict = withStaleness(project, requireRun(project));
  return verdict.waiver?.head === headCommit(project.root) ? verdict : { ...verdict, waiver: undefined };
}
