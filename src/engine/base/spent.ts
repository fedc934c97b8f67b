import type { BasePlace } from '../../project/base';
import { git, headCommit, isDirty } from '../../project/git';
import { mergeBase } from '../../project/impact/changed-files';
import type { Project } from '../../project/project';

const TRUNKS = ['origin/HEAD', 'main', 'origin/main', 'master', 'origin/master'];

/**
 * The commit whose sign-offs a base holds. A folder or an address does not say what it was built from, so it stands for
 * the default branch. A run of that branch's own last commit comes before its build is published.
 */
export function commitBehind(project: Project, place: BasePlace): string | undefined {
  if (place.kind === 'commit') return place.commit;
  const { repository } = project;
  const commit = TRUNKS.map((trunk) => mergeBase(project, trunk)).find(Boolean);
  if (!commit || commit !== headCommit(repository) || isDirty(repository)) return commit;
  return git(repository, 'rev-parse', '--verify', '--quiet', 'HEAD^')?.trim();
}
