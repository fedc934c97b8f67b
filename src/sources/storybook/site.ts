import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import sirv from 'sirv';
import { z } from 'zod';
import { GateError } from '../../model/errors';
import type { Project } from '../../project/project';
import { readRecord } from '../../project/read';
import { fetchStories, storybookRoot, type Headers, type StoryEntry } from './story-index';

const START_TIMEOUT = 180_000;

export interface SiteOptions {
  url?: string;
  dir?: string;
  headers?: Headers;
}

/** A Storybook that answers. */
export interface Site {
  root: URL;
  headers: Headers;
  stories: StoryEntry[];
  close(): Promise<void>;
}

async function reach(address: string, headers: Headers, close: Site['close']): Promise<Site> {
  try {
    const root = storybookRoot(address);
    return { root, headers, stories: await fetchStories(root, headers), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function serveBuild(folder: string): Promise<Site> {
  if (!existsSync(join(folder, 'iframe.html')) || !existsSync(join(folder, 'index.json')))
    throw new GateError(
      'storybook-unreachable',
      `${folder} is not a Storybook build: it lacks iframe.html or index.json. Run \`storybook build\`, and give its output to --dir.`,
    );
  const server = createServer(sirv(folder, { maxAge: 86_400, dotfiles: true })).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return reach(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, {}, async () =>
    server.close().closeAllConnections(),
  );
}

export const hasOwnStorybook = ({ root, config }: Project): boolean =>
  existsSync(resolve(root, config.storybookConfigDir));

function storybookProgram(project: Project): string {
  const missing = (what: string, cause?: unknown): GateError =>
    new GateError(
      'storybook-unreachable',
      `${project.root} has ${what}. Name a running Storybook with --url, or a build with --dir.`,
      { cause },
    );
  if (!hasOwnStorybook(project)) throw missing(`no ${project.config.storybookConfigDir} folder`);
  try {
    const manifest = createRequire(join(project.root, 'package.json')).resolve('storybook/package.json');
    const { bin } = readRecord(
      manifest,
      z.object({ bin: z.union([z.string(), z.object({ storybook: z.string() })]) }),
      'bad-file',
    ) ?? { bin: '' };
    return join(dirname(manifest), typeof bin === 'string' ? bin : bin.storybook);
  } catch (cause) {
    throw missing('no storybook package installed', cause);
  }
}

const failedToStart = (output: unknown): GateError =>
  new GateError(
    'storybook-unreachable',
    `Storybook did not start. Mend what it reports:\n${String(output ?? '')
      .trim()
      .split('\n')
      .slice(-15)
      .join('\n')}`,
  );

async function startOwn(project: Project): Promise<Site> {
  const [{ execaNode }, { default: getPort }] = await Promise.all([import('execa'), import('get-port')]);
  const port = String(await getPort({ host: '127.0.0.1' }));
  const flags = [
    'dev',
    '--ci',
    '--quiet',
    '--no-version-updates',
    '--disable-telemetry',
    '--host',
    '127.0.0.1',
    '--port',
    port,
    '--config-dir',
    project.config.storybookConfigDir,
  ];
  const server = execaNode(storybookProgram(project), flags, {
    cwd: project.root,
    all: true,
    reject: false,
    stdin: 'ignore',
    ipc: false,
    nodeOptions: [],
  });
  let ended = false;
  void server.then(() => (ended = true));
  const close = async (): Promise<void> => {
    server.kill();
    await server;
  };

  const address = `http://127.0.0.1:${port}/`;
  const answers = (): Promise<boolean> =>
    fetch(`${address}iframe.html`, { signal: AbortSignal.timeout(START_TIMEOUT) }).then(
      ({ ok }) => ok,
      () => false,
    );
  for (const deadline = Date.now() + START_TIMEOUT; !ended && Date.now() < deadline; await pause(200))
    if (await answers()) return reach(address, {}, close);
  await close();
  throw failedToStart((await server).all);
}

/** Builds the project's Storybook with its module graph, and returns the folder. */
export async function buildOwn(project: Project): Promise<string> {
  const { execaNode } = await import('execa');
  const folder = join(project.output, 'storybook');
  const flags = [
    'build',
    '--quiet',
    '--disable-telemetry',
    '--stats-json',
    '--output-dir',
    folder,
    '--config-dir',
    project.config.storybookConfigDir,
  ];
  const { failed, all } = await execaNode(storybookProgram(project), flags, {
    cwd: project.root,
    all: true,
    reject: false,
    stdin: 'ignore',
    ipc: false,
    nodeOptions: [],
  });
  if (failed) throw failedToStart(all);
  return folder;
}

export function openSite(project: Project, { url, dir, headers }: SiteOptions): Promise<Site> {
  const authorization = process.env.DESIGN_GATE_AUTHORIZATION;
  if (url) return reach(url, { ...(authorization && { authorization }), ...headers }, async () => undefined);
  return dir ? serveBuild(resolve(dir)) : startOwn(project);
}
