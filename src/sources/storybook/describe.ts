import type { Tab } from '../../browser/tab';
import { blame } from '../../capture/camera';
import { despiteReloads, Hang, RenderFault, within } from '../../capture/fault';
import type { Config } from '../../model/config';
import { DEFAULT_VIEWPORT } from '../../model/rung';
import type { Described, StoryDescription } from '../../page/storybook/describe';
import { epochOf } from '../unit';
import type { PreviewPage, Setting } from './preview-page';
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
  const hung = (): Hang =>
    new Hang(
      'import-failed',
      `${importPath} did not finish loading. Look for an endless loop or await at its top level.`,
    );
  const [first, ...others] = await within(
    IMPORT_TIMEOUT,
    tab.call('describeStories', { storyIds: stories.map(({ id }) => id), epoch }),
    hung,
  );
  if (!first || 'error' in first)
    throw new RenderFault(
      'import-failed',
      `${importPath} could not be loaded: ${first?.error}. Open the story in Storybook and fix it.`,
    );
  return [first, ...others];
}

/** Reads stories' parameters, a file at a time. A failure counts only if it also happens in a clean page. */
export class Describer {
  private readonly known = new Map<string, StoryDescription>();

  constructor(
    private readonly stories: StoryEntry[],
    private readonly config: Config,
  ) {}

  async describe(page: PreviewPage, entry: StoryEntry): Promise<StoryDescription> {
    const known = this.known.get(entry.id);
    if (known) return known;
    const siblings = this.stories.filter((story) => story.importPath === entry.importPath && story !== entry);
    const [own, ...others] = await this.load(page, [entry, ...siblings]);
    this.known.set(entry.id, own);
    siblings.forEach(({ id }, at) => others[at] && !('error' in others[at]) && this.known.set(id, others[at]));
    return own;
  }

  private async load(page: PreviewPage, stories: [StoryEntry, ...StoryEntry[]]): ReturnType<typeof loadStory> {
    const setting: Setting = {
      file: stories[0].importPath,
      epoch: epochOf(this.config.now),
      screen: { viewport: DEFAULT_VIEWPORT, density: 1, colorScheme: 'light' },
    };
    const loadIn = async (tab: Tab | Promise<Tab>): ReturnType<typeof loadStory> => {
      try {
        return await loadStory(await tab, stories, setting.epoch);
      } catch (error) {
        page.spend();
        if (error instanceof Hang) await page.close();
        throw error;
      }
    };
    const used = await page.reuse(setting.file);
    return (
      (used && (await loadIn(used).catch(() => undefined))) ??
      despiteReloads(() => loadIn(page.clean(setting))).catch((error: unknown) =>
        Promise.reject(blame(error, page.tab)),
      )
    );
  }
}
