import { EnvHttpProxyAgent, fetch } from 'undici';
import * as z from 'zod';
import { firstLine, GateError } from '../../model/errors';
import { readRecord } from '../../project/read';
import { parseInput } from '../../wording/parse-input';

export const ARTIFACT = 'design-gate';

const refusal = z.object({ message: z.string() }).catch({ message: '' });

/** GitHub's API, for the repository of the workflow that this process runs in. */
export class GitHub {
  private readonly base: string;
  private readonly token: string;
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
    this.base = `${baseUrl}/repos/${repository}`;
    this.token = token;
  }

  /**
   * `route` is a method and a path under the repository, such as `GET /pulls/{number}`. The parameters that it does not
   * name are the query of a GET, and else the body.
   */
  async call<Reply extends z.ZodType>(
    route: string,
    parameters: Record<string, unknown>,
    reply: Reply,
  ): Promise<z.output<Reply>> {
    const data = await this.send(route, parameters).catch((cause: unknown) => {
      throw new GateError(
        'github-failed',
        `GitHub refused ${route} (${firstLine(cause)}). Check the workflow's permissions.`,
        { cause },
      );
    });
    return parseInput(reply, data, 'github-failed', `GitHub's answer to ${route}`);
  }

  private async send(route: string, parameters: Record<string, unknown>): Promise<unknown> {
    const [method, template = ''] = route.split(' ');
    const path = template.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(String(parameters[name])));
    const rest = Object.entries(parameters).filter(([name]) => !template.includes(`{${name}}`));
    const query = new URLSearchParams(method === 'GET' ? rest.map(([name, value]) => [name, String(value)]) : []);
    // An artifact is on another host, to which fetch follows the redirect without the token.
    const response = await fetch(`${this.base}${path}${query.size ? `?${query.toString()}` : ''}`, {
      method,
      headers: {
        accept: 'application/vnd.github+json',
        authorization: `token ${this.token}`,
        'content-type': 'application/json',
        'user-agent': 'design-gate',
      },
      body: method === 'GET' ? undefined : JSON.stringify(Object.fromEntries(rest)),
      dispatcher: new EnvHttpProxyAgent(),
    });
    const isJson = response.headers.get('content-type')?.includes('json') && response.status !== 204;
    const data: unknown = await (isJson ? response.json() : response.arrayBuffer());
    if (!response.ok) throw new Error(`${response.status} ${refusal.parse(data).message}`.trim());
    return data;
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
