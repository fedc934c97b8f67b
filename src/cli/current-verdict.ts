import { withStaleness } from '../changes/stale';
import type { Verdict } from '../model/verdict';
import { headCommit } from '../project/git';
import type { Project } from '../project/project';
import { requireVerdict } from '../record/verdict-file';

/** The last verdict as it stands now: with stale results marked, and without a waiver for another commit. */
export function currentVerdict(project: Project): Verdict {
  const verdict = withStaleness(project, requireVerdict(project.verdictFile));
  return verdict.waiver?.head === headCommit(project.root) ? verdict : { ...verdict, waiver: undefined };
}
