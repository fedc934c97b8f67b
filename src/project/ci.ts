import type { Verdict } from '../model/verdict';

/** The GitHub Actions run that this process is a part of. */
export function currentCiRun(): Verdict['ciRun'] {
  const { GITHUB_RUN_ID: id, GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = process.env;
  return id && server && repository ? { id, url: `${server}/${repository}/actions/runs/${id}` } : undefined;
}
