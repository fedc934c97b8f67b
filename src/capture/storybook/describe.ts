import type { Config } from '../../model/config';
import { epochOf } from '../../model/parameters';
import { DEFAULT_VIEWPORT } from '../../model/rung';
import type { Described, StoryDescription } from '../../page/storybook/describe';
import { importFailed, ImportHung } from '../../wording/errors/storybook';
import type { Tab } from '../browser/tab';
import { asRenderFault } from '../capturer';
import { despiteReloads, settlesIn } from '../timeouts';
import { PooledPage } from './page-pool';
import type { Setting } from './preview-page';
import type { StoryEntry } from './story-index';

/** A dev server compiles a story's file when it is first asked for. */
const IMPORT_TIMEOUT = 60_000;

/** The least that a file's top level gets, however short `timeout` is. */
const LEAST_PATIENCE = 2000;

/** Waits for `work` while the server is still sending the file's modules, and for `timeout` beyond that. */
async function whileLoading<Result>(
  tab: Tab,
  timeout: number,
  work: Promise<Result>,
  hung: () => Error,
): Promise<Result> {
  const { traffic } = tab;
  const deadline = performance.now() + Math.max(IMPORT_TIMEOUT, timeout);
  for (;;) {
    const { events } = traffic;
    if (await settlesIn(Math.max(timeout, LEAST_PATIENCE), work)) return work;
    const isLoading = traffic.busy || traffic.events !== events;
    // A page that is in an endless loop leaves its requests open too.
    if (!isLoading || !(await settlesIn(LEAST_PATIENCE, tab.call('renderPhase'))) || performance.now() > deadline)
      throw hung();
  }
}

/** Loads the first story or throws, and describes it and the others, which are of the same file. */
export async function loadStory(
  tab: Tab,
  stories: [StoryEntry, ...StoryEntry[]],
  epoch: number,
  timeout: number,
): Promise<[StoryDescription, ...Described[]]> {
  const [{ importPath }] = stories;
  const [first, ...others] = await whileLoading(
    tab,
    timeout,
    tab.call('describeStories', { storyIds: stories.map(({ id }) => id), epoch }),
    () => new ImportHung(importPath),
  );
  if (!first || 'error' in first) throw importFailed(importPath, first?.error);
  return [first, ...others];
}

/** Reads stories' parameters, a file at a time, each in a clean page. */
export class Describer {
  private readonly known = new Map<string, StoryDescription>();
  /** Files that block the page as they load, which is not waited for twice. */
  private readonly hanging = new Map<string, unknown>();

  constructor(
    private readonly stories: StoryEntry[],
    private readonly config: Config,
  ) {}

  async describe(page: PooledPage, entry: StoryEntry): Promise<StoryDescription> {
    const known = this.known.get(entry.id);
    if (known) return known;
    if (this.hanging.has(entry.importPath)) throw this.hanging.get(entry.importPath);
    const siblings = this.stories.filter((story) => story.importPath === entry.importPath && story !== entry);
    const [own, ...others] = await this.load(page, [entry, ...siblings]);
    this.known.set(entry.id, own);
    siblings.forEach(({ id }, at) => others[at] && !('error' in others[at]) && this.known.set(id, others[at]));
    return own;
  }

  private load(page: PooledPage, stories: [StoryEntry, ...StoryEntry[]]): ReturnType<typeof loadStory> {
    const [{ importPath: file }] = stories;
    const { now, timeout } = this.config;
    const { density = 1 } = page.lastSetting?.screen ?? {};
    const setting: Setting = {
      file,
      epoch: epochOf(now),
      screen: { viewport: DEFAULT_VIEWPORT, density, colorScheme: 'light' },
      device: undefined,
    };
    const load = (tab: Tab): ReturnType<typeof loadStory> =>
      loadStory(tab, stories, setting.epoch, timeout).catch((error: unknown) => {
        if (error instanceof ImportHung) this.hanging.set(file, error);
        throw error;
      });
    return despiteReloads(() => page.inClean(setting, load)).catch((error: unknown) =>
      Promise.reject(asRenderFault(error, page.tab)),
    );
  }
}
