import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isAddress, isBuild } from '../../project/base';
import { findLockFile, installCommand, programCommand, scriptCommand } from '../../project/lock-file';
import { digest } from '../../project/names';
import { posixPath, type Project } from '../../project/project';
import { readText } from '../../project/read';
import { createIfAbsent, writeSource, type Step } from './step';
import { fromTemplate } from './template';

const WORKFLOWS = ['design-gate.yml', 'design-gate-sign-off.yml'];

/** The step that installs the packages, and the flag that keeps their scripts from running. */
function installOf(project: Project): [string, string] {
  const command = installCommand(project);
  const setUp = { npm: [], pnpm: ['corepack enable'], yarn: ['corepack enable'], bun: ['npm install --global bun'] };
  return [
    [...setUp[findLockFile(project).manager], command.join(' ')].join(' && '),
    command.includes('--immutable') ? '--mode=skip-build' : '--ignore-scripts',
  ];
}

/** The workflows that run a bare `npx design-gate` or Yarn's script `storybook`, or that lack the trigger for a queue or a fork. */
export const outdatedWorkflows = ({ repository }: Project): string[] =>
  WORKFLOWS.map((name) => join(repository, '.github', 'workflows', name)).filter((file) => {
    const text = existsSync(file) && readText(file);
    return (
      text && (/npx design-gate |(yarn|bun) run storybook build/.test(text) || !/merge_group|workflow_run/.test(text))
    );
  });

/** Digests of the workflows that an earlier `init` wrote, without the lines that it fitted to the project. */
const UNEDITED = ['124b456f00bd59ab15db', '266f3729dd84c4a9efa1'];

function isUnedited(file: string): boolean {
  const lines = readText(file)
    .trimEnd()
    .split('\n')
    .map((line) => line.trimEnd());
  return UNEDITED.includes(
    digest(lines.filter((line) => !/working-directory:|path: '|- run: (npm|corepack) /.test(line)).join('\n')),
  );
}

/** Writes the workflows at the top of the repository, for a project that may lie in a folder of it. */
export function wireGitHub(project: Project, renew = false): Step[] {
  const { root, repository } = project;
  const [install, withoutScripts] = installOf(project);
  const { against, buildScript } = project.config;
  const isAgainstRef = !!against && !isAddress(against) && !isBuild(resolve(root, against));
  const values = {
    AGAINST: isAgainstRef ? ' --against "$BASE"' : '',
    BRANCH: JSON.stringify(against?.replace(/^origin\//, '') ?? ''),
    BUILD: buildScript
      ? scriptCommand(project, buildScript, ['--stats-json', '--output-dir', 'storybook-static']).join(' ')
      : programCommand(project, 'storybook', ['build', '--stats-json']).join(' '),
    CACHE: isAgainstRef ? 'design-gate-${{ steps.base.outputs.commit }}' : 'design-gate',
    FOLDER: posixPath(repository, root) || '.',
    INSTALL: install,
    LOCK_FOLDER: posixPath(repository, dirname(findLockFile(project).file ?? join(root, 'package.json'))) || '.',
    // A shallow checkout has no other base, and only the designs are of interest there.
    SELF: isAgainstRef ? ' --against HEAD' : '',
    WITHOUT_SCRIPTS: withoutScripts,
  };
  // A project that is compared with a base stores no baselines.
  return [...WORKFLOWS, 'design-gate-figma.yml', ...(against ? [] : ['design-gate-refresh.yml'])].map((name) => {
    const [file, content] = [join(repository, '.github', 'workflows', name), fromTemplate(project, name, values)];
    const isOutdated = outdatedWorkflows(project).includes(file);
    if (existsSync(file) && readText(file) !== content && (renew || (isOutdated && isUnedited(file))))
      return writeSource(file, content);
    const todo =
      'It is out of date, and may have your edits. Add --renew to replace it, then put them back from `git diff`.';
    if (isOutdated) return { file, state: 'manual', todo };
    const lacksBase = content.includes('fetch-depth') && existsSync(file) && !readText(file).includes('fetch-depth');
    return lacksBase
      ? { file, state: 'manual', todo: 'It does not fetch the base. Add --renew to replace it.' }
      : createIfAbsent(file, content);
  });
}
