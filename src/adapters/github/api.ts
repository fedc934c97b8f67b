import { request } from '@octokit/request';
import * as z from 'zod';
import { firstLine, GateError } from '../../model/errors';
import { readRecord } from '../../project/read';
import { parseInput } from '../../wording/parse-input';

export const ARTIFACT = 'design-gate';

/** GitHub's API, for the repository of the workflow that this process runs in. */
export class GitHub {
  private readonly send: typeof request;
  readonly repository: string;

  constructor() {
    const {
      GITHUB_TOKEN: token,
      GITHUB_REPOSITORY: repository,
      GITHUB_API_URL: baseUrl = 'https://api.github.com',
    } = process.env;
    if (!token || !repository)
      throw new GateError(
        'github-failed',
        'GITHUB_TOKEN and GITHUB_REPOSITORY must be set. This command is for the workflows of `design-gate init --ci github`.',
      );
    this.repository = repository;
    this.send = request.defaults({
      baseUrl: `${baseUrl}/repos/${repository}`,
      headers: { authorization: `token ${token}` },
    });
  }

  /** `route` is a method and a path under the repository, such as `GET /pulls/{number}`. */
  async call<Reply extends z.ZodType>(
    route: string,
    parameters: Record<string, unknown>,
    reply: Reply,
  ): Promise<z.output<Reply>> {
    const response = await this.send(route, parameters).catch((cause: unknown) => {
      throw new GateError(
        'github-failed',
        `GitHub refused ${route} (${firstLine(cause)}). Check the workflow's permissions.`,
        { cause },
      );
    });
    return parseInput(reply, response.data, 'github-failed', `GitHub's answer to ${route}`);
  }

  /** A push with the workflow's token starts no workflow. */
  async startGate(ref: string, pull: number): Promise<void> {
    const request = { workflow: 'design-gate.yml', ref, inputs: { pull: String(pull) } };
    await this.call('POST /actions/workflows/{workflow}/dispatches', request, z.unknown());
  }

  async comment(number: number, body: string): Promise<void> {
    await this.call('POST /issues/{number}/comments', { number, body }, z.unknown());
  }
}

/** The event that started the workflow. It is read from its file, so that no shell ever sees a comment. */
export function readEvent<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
  const event = readRecord(process.env.GITHUB_EVENT_PATH ?? '', schema, 'github-failed');
  if (!event)
    throw new GateError('github-failed', 'GITHUB_EVENT_PATH names no file. This command is for a GitHub workflow.');
  return event;
}
