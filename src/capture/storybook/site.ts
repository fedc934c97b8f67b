import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import sirv from 'sirv';
import { GateError } from '../../model/errors';
import { listenOnLoopback } from '../../project/loopback';
import type { Project } from '../../project/project';
import type { DevStorybook } from './own';
import { startOwn } from './own';
import { fetchStories, storybookRoot, type Headers, type StoryEntry } from './story-index';

export interface SiteOptions {
  url?: string;
  dir?: string;
  headers?: Headers;
  /** Gives a Storybook where neither `url` nor `dir` does. Default: the project's own is started. */
  start?(project: Project): Promise<DevStorybook>;
}

/** A Storybook that answers. */
export interface Site {
  root: URL;
  headers: Headers;
  stories: StoryEntry[];
  close(): Promise<void>;
}

export async function reach(
  address: string,
  headers: Headers,
  close = async (): Promise<void> => undefined,
): Promise<Site> {
  try {
    const root = storybookRoot(address);
    return { root, headers, stories: await fetchStories(root, headers), close };
  } catch (error) {
    await close();
    throw error;
  }
}

export async function serveBuild(folder: string): Promise<Site> {
  if (!existsSync(join(folder, 'iframe.html')) || !existsSync(join(folder, 'index.json')))
    throw new GateError(
      'storybook-unreachable',
      `${folder} is not a Storybook build: it lacks iframe.html or index.json. Run \`storybook build\`, and give its output to --dir.`,
    );
  const { origin, close } = await listenOnLoopback(sirv(folder, { maxAge: 86_400, dotfiles: true }));
  return reach(origin, {}, close);
}

export function openSite(project: Project, { url, dir, headers, start = startOwn }: SiteOptions): Promise<Site> {
  const authorization = process.env.DESIGN_GATE_AUTHORIZATION;
  if (url) return reach(url, { ...(authorization && { authorization }), ...headers });
  return dir ? serveBuild(resolve(dir)) : start(project).then(({ address, close }) => reach(address, {}, close));
}
