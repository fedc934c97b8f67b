import { watchFile } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { resolve } from 'node:path';
import type { Channel } from 'storybook/internal/channels';
import type { Options } from 'storybook/internal/types';
import * as z from 'zod';
import { serveResults } from './src/adapters/dev-server/results';
import type { PanelSession } from './src/adapters/dev-server/session';
import { markSidebar } from './src/adapters/dev-server/sidebar';
import { SourceWatcher } from './src/adapters/dev-server/source-watcher';
import { GateError } from './src/model/errors';
import { EVENTS, panelRequest, RESULTS_PATH, type PanelReply } from './src/model/panel';
import { isInside } from './src/project/bounds';
import { openProject, type Project } from './src/project/project';
import { announceStorybook } from './src/project/running-storybook';
import { problemOf } from './src/wording/errors/run';
import { parseInput } from './src/wording/parse-input';

const envelope = z.object({ requestId: z.string().max(100), request: z.unknown() });

interface DevServer {
  use(path: string, handler: (request: IncomingMessage, response: ServerResponse) => void): unknown;
}

let serverChannel: Channel | undefined;
const announceChange = (): void => serverChannel?.emit(EVENTS.verdictChanged);

/** These write references and then the verdict. In between, every result would be served as stale. */
const REWRITES = new Set(['sign-off', 'withdraw', 'undo']);
let rewriting: Promise<unknown> = Promise.resolve();

export function experimental_devServer(server: DevServer, { configDir }: Options): DevServer {
  const watcher = new SourceWatcher(announceChange);
  server.use(`/${RESULTS_PATH}`, (request, response) => {
    void rewriting.then(() => serveResults(resolve(configDir), watcher, request, response));
  });
  return server;
}

/** A missing or bad config must not stop Storybook; the panel says what is wrong. */
function withProject<Result>(folder: string, use: (project: Project) => Result): Result | undefined {
  try {
    return use(openProject({ cwd: folder }));
  } catch (error) {
    if (!(error instanceof GateError)) throw error;
    return undefined;
  }
}

interface ViteConfig {
  plugins?: unknown[];
  server?: { watch?: { ignored?: unknown } | null };
}

/** A run writes several files for each rung, and for each that Vite sees, Storybook asks git what has changed. */
function ignoringOutput<Config extends ViteConfig>(config: Config, { output }: Project): Config {
  const { server } = config;
  if (server?.watch === null) return config;
  const ignored = [server?.watch?.ignored ?? [], (path: string) => isInside(output, path)].flat();
  return { ...config, server: { ...server, watch: { ...server?.watch, ignored } } };
}

/** Storybook's Vitest addon applies this too, which is how the gate gets in with no edit to the Vitest config. */
export async function viteFinal<Config extends ViteConfig>(given: Config, { configDir }: Options): Promise<Config> {
  const config = withProject(resolve(configDir), (project) => ignoringOutput(given, project)) ?? given;
  if (!process.env.VITEST) return config;
  const project = (await import('./src/adapters/vitest/wanted')).projectForVitest(resolve(configDir));
  if (!project) return config;
  const { vitestPlugin } = await import('./src/adapters/vitest/plugin');
  return { ...config, plugins: [...(config.plugins ?? []), vitestPlugin(project)] };
}

function attach(project: Project, address: string): void {
  announceStorybook(project, address);
  // Polling also sees a verdict, and its folder, come into being.
  watchFile(project.verdictFile, { interval: 300, persistent: false }, announceChange);
}

export function experimental_serverChannel(channel: Channel, options: Options & { localAddress?: string }): Channel {
  const folder = resolve(options.configDir);
  const address = options.localAddress ?? `http://localhost:${options.port}`;
  serverChannel = channel;
  withProject(folder, (project) => attach(project, address));

  // The engine brings Playwright and sharp, which Storybook's start should not wait for.
  let session: Promise<PanelSession> | undefined;
  const start = async (): Promise<PanelSession> =>
    new (await import('./src/adapters/dev-server/session')).PanelSession(folder, address, (activity) =>
      channel.emit(EVENTS.activity, activity),
    );

  const answer = async ({ requestId, request: raw }: z.infer<typeof envelope>): Promise<PanelReply> => {
    try {
      const request = parseInput(panelRequest, raw, 'bad-request', "the panel's request");
      if (request.type === 'mark-sidebar') await markSidebar(request.marks);
      else if (session || request.type !== 'hello') {
        const handled = (session ??= start()).then((started) => started.handle(request));
        if (REWRITES.has(request.type)) rewriting = Promise.allSettled([rewriting, handled]);
        return { requestId, dropped: (await handled) ?? undefined };
      }
      return { requestId };
    } catch (error) {
      return { requestId, error: problemOf(error).text };
    }
  };
  channel.on(EVENTS.request, (message: unknown) => {
    const parsed = envelope.safeParse(message);
    if (parsed.success) void answer(parsed.data).then((reply) => channel.emit(EVENTS.reply, reply));
  });
  return channel;
}
