import { json } from 'node:stream/consumers';
import { zipSync } from 'fflate';
import { listen } from './server.js';

export const REPOSITORY = 'team/library';
export const PULL = 7;

/** A stand-in for GitHub's API: one pull request, whose head `headOf` gives. */
export async function serveGitHub(headOf) {
  const github = {
    comments: [],
    artifacts: [],
    dispatches: [],
    statuses: [],
    /** Those that the workflow has opened. */
    pulls: [],
    headRepository: REPOSITORY,
    permissions: { designer: 'write' },
    upload(commit, files) {
      const run = { id: 41, head_sha: commit, repository_id: 1, head_repository_id: 1 };
      github.artifacts.push({ id: github.artifacts.length + 1, expired: false, workflow_run: run, files });
    },
  };
  const routes = {
    [`GET /issues/${PULL}/comments`]: () => github.comments,
    [`POST /issues/${PULL}/comments`]: (_, { body }) => ({
      id: github.comments.push({ id: github.comments.length + 1, body, user: { type: 'Bot' } }),
    }),
    'PATCH /issues/comments/(\\d+)': (id, { body }) => Object.assign(github.comments[id - 1], { body }),
    'GET /collaborators/(\\w+)/permission': (user) => ({ permission: github.permissions[user] ?? 'read' }),
    [`GET /pulls/${PULL}`]: () => ({
      state: 'open',
      base: { ref: 'main' },
      head: { ...headOf(), repo: { full_name: github.headRepository } },
    }),
    'GET /pulls': () => github.pulls.filter(({ state }) => state === 'open'),
    'POST /pulls': (_, body) => ({
      number: github.pulls.push({ ...body, number: github.pulls.length + 1, state: 'open' }),
    }),
    'PATCH /pulls/(\\d+)': (number, body) => Object.assign(github.pulls[number - 1], body),
    'GET /actions/artifacts': (_, { page = 1, per_page: size = 30 }) => ({
      artifacts: github.artifacts
        .toReversed()
        .slice((page - 1) * size, page * size)
        .map(({ files: _, ...listed }) => listed),
    }),
    'POST /statuses/(\\w+)': (sha, body) => ({ id: github.statuses.push({ sha, ...body }) }),
    'GET /actions/artifacts/(\\d+)/zip': (id) => Buffer.from(zipSync(github.artifacts[id - 1].files)),
    'POST /actions/workflows/design-gate.yml/dispatches': (_, body) => void github.dispatches.push(body),
  };
  const server = await listen(async (request, response) => {
    if (request.headers.authorization !== 'token test-token') return response.writeHead(401).end();
    const asked = `${request.method} ${request.url.split('?')[0].replace(`/repos/${REPOSITORY}`, '')}`;
    const route = Object.keys(routes).find((pattern) => new RegExp(`^${pattern}$`).test(asked));
    if (!route) return response.writeHead(404).end();
    const answer = routes[route](
      new RegExp(route).exec(asked)[1],
      request.method === 'GET'
        ? Object.fromEntries(new URL(request.url, server.url).searchParams)
        : await json(request),
    );
    if (!answer) response.writeHead(204).end();
    else if (Buffer.isBuffer(answer)) response.writeHead(200, { 'content-type': 'application/zip' }).end(answer);
    else response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  });
  const env = {
    GITHUB_API_URL: server.url,
    GITHUB_SERVER_URL: server.url,
    GITHUB_REPOSITORY: REPOSITORY,
    GITHUB_TOKEN: 'test-token',
    GITHUB_RUN_ID: '41',
  };
  return Object.assign(github, server, { env });
}
