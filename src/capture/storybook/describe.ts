import type { Config } from '../../model/config';
import { epochOf } from '../../model/parameters';
import { DEFAULT_VIEWPORT } from '../../model/rung';
import type { Described, StoryDescription } from '../../page/storybook/describe';
import { importFailed, importHung } from '../../wording/errors/storybook';
import type { Tab } from '../browser/tab';
import { asRenderFault } from '../capturer';
import { despiteReloads, within } from '../timeouts';
import { PooledPage } from './page-pool';
import type { Setting } from './preview-page';
import type { StoryEntry } from './story-index';

/** A dev server compiles a story's file when it is first asked for. */
const IMPORT_TIMEOUT = 60_000;

/** Loads the first story or throws, and describes it and the others, which are of the same file. */
export async function loadStory(
  tab: Tab,
  stories: [StoryEntry, ...StoryEntry[]],
  epoch: number,
): Promise<[StoryDescription, ...Described[]]> {
  const [{ importPath }] = stories;
  const [first, ...others] = await within(
    IMPORT_TIMEOUT,
    tab.call('describeStories', { storyIds: stories.map(({ id }) => id), epoch }),
    () => importHung(importPath),
  );
  if (!first || 'error' in first) throw importFailed(importPath, first?.error);
  return [first, ...others];
}

/** Reads stories' parameters, a file at a time. A failure counts only if it also happens in a clean page. */
export class Describer {
  private readonly known = new Map<string, StoryDescription>();

  constructor(
    private readonly stories: StoryEntry[],
    private readonly config: Config,
  ) {}

  async describe(page: PooledPage, entry: StoryEntry): Promise<StoryDescription> {
    const known = this.known.get(entry.id);
    if (known) return known;
    const siblings = this.stories.filter((story) => story.importPath === entry.importPath && story !== entry);
    const [own, ...others] = await this.load(page, [entry, ...siblings]);
    this.known.set(entry.id, own);
    siblings.forEach(({ id }, at) => others[at] && !('error' in others[at]) && this.known.set(id, others[at]));
    return own;
  }

  private async load(page: PooledPage, stories: [StoryEntry, ...StoryEntry[]]): ReturnType<typeof loadStory> {
    const setting: Setting = {
      file: stories[0].importPath,
      epoch: epochOf(this.config.now),
      screen: { viewport: DEFAULT_VIEWPORT, density: 1, colorScheme: 'light' },
    };
    const load = (tab: Tab): ReturnType<typeof loadStory> => loadStory(tab, stories, setting.epoch);
    return (
      (await page.inUsed(setting.file, load)) ??
      despiteReloads(() => page.inClean(setting, load)).catch((error: unknown) =>
        Promise.reject(asRenderFault(error, page.tab)),
      )
    );
  }
}
