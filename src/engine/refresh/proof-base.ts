import { GateError } from '../../model/errors';
import { git } from '../../project/git';
import { posixPath, type Project } from '../../project/project';

const NAME_ONE = 'Name a Storybook that the baselines were right for, with --against.';

/** The last commit that changed a baseline or a divergence. Whoever made it had a passing gate. */
export function lastSignedCommit(project: Project): string {
  const { root, references } = project;
  const folders = ['baselines', 'divergences'].map((name) => `${posixPath(root, references)}/${name}`);
  const [commit, ...parents] =
    git(root, 'log', '-1', '--format=%H %P', '--', ...folders)
      ?.trim()
      .split(' ') ?? [];
  if (!commit) throw new GateError('no-base', `no commit has a baseline. ${NAME_ONE}`);
  // The oldest commit of a shallow clone seems to add every file.
  if (!parents.length && git(root, 'rev-parse', '--is-shallow-repository')?.trim() === 'true')
    throw new GateError(
      'no-base',
      `this clone is too shallow to hold the last commit that changed a baseline. Run \`git fetch --unshallow\`.`,
    );
  return commit;
}
