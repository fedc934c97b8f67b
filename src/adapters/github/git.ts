import { resolve } from 'node:path';
import { execa } from 'execa';
import { GateError } from '../../model/errors';
import { git } from '../../project/git';
import type { Project } from '../../project/project';
import { keepSecret } from '../../wording/secrets';

const BOT = [
  '-c',
  'user.name=github-actions[bot]',
  '-c',
  'user.email=41898282+github-actions[bot]@users.noreply.github.com',
];

/** Lets git use the workflow's token in a checkout that has not kept it. */
export function credentials(): NodeJS.ProcessEnv {
  const { GITHUB_TOKEN: token, GITHUB_SERVER_URL: server = 'https://github.com' } = process.env;
  const header = `Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`;
  keepSecret(header);
  return {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `http.${server}/.extraheader`,
    GIT_CONFIG_VALUE_0: `Authorization: ${header}`,
    GIT_TERMINAL_PROMPT: '0',
  };
}

/** Runs git as the workflow's bot, with the repository's own hooks, never those that a checked-out branch may point to. */
export function botGit(
  { repository }: Project,
  { cwd = repository, env, next }: { cwd?: string; env?: NodeJS.ProcessEnv; next: string },
): (...args: string[]) => Promise<string> {
  const hooks = resolve(repository, git(repository, 'rev-parse', '--git-common-dir')?.trim() ?? '.git', 'hooks');
  return async (...args) => {
    const { failed, stdout, stderr } = await execa('git', ['-c', `core.hooksPath=${hooks}`, ...BOT, ...args], {
      cwd,
      env,
      reject: false,
    });
    if (failed)
      throw new GateError(
        'github-failed',
        `git ${args[0]} failed (${stderr.trim().split('\n').slice(-3).join(' ')}). ${next}`,
      );
    return stdout;
  };
}
