import { debuglog, isDeepStrictEqual } from 'node:util';
import type { Incident } from '../../model/capture';
import type { Code } from '../../model/codes';
import { isRenderFault } from '../../model/errors';
import type { Tab } from '../browser/tab';
import { isPageFault } from '../capturer';
import { FileQueue, type Turn } from './file-queue';
import type { PreviewPage, Setting } from './preview-page';

const debug = debuglog('design-gate');

/** Bounds what a renderer process and Playwright's records of it can accumulate. */
const MAX_USES = 200;
const USES_PER_LOAD = 8;
/** Above this, stories have leaked enough that the page is worth replacing. */
const MAX_HEAP = 200 * 2 ** 20;
/** After these a page may never answer again. */
const HANGS: Code[] = ['hung', 'play-hung', 'import-failed'];

type Page = Pick<PreviewPage, 'tab' | 'bootIncidents' | 'load' | 'reset' | 'close'>;
type Work<Result> = (tab: Tab) => Promise<Result>;

/** What a story's render may have left that no reset can see. */
export interface Traces {
  /** Many warnings are logged only once for each page. */
  incidents: boolean;
  /** Clicks and keys change, for one, the focus ring's mode. */
  input: boolean;
}

/** A page of the pool. It holds every rule on when a page may serve again; none lets it serve a second story file. */
export class PooledPage {
  /** The rungs that have been rendered since the page was loaded. */
  rendered: readonly string[] = [];
  private loadedFor?: Setting;
  private mounted = false;
  private reusable = false;
  private uses = 0;

  constructor(private readonly page: Page) {}

  get tab(): Tab | undefined {
    return this.page.tab;
  }

  get bootIncidents(): Incident[] {
    return this.page.bootIncidents;
  }

  /** The screen that it was last loaded with, which the next file is likely to want too. */
  get lastSetting(): Setting | undefined {
    return this.loadedFor;
  }

  /** Runs `work` in a page in which nothing but the preview and this story file has run. */
  async inClean<Result>(setting: Setting, work: Work<Result>): Promise<Result> {
    try {
      const isClean = this.reusable && !this.rendered.length && isDeepStrictEqual(this.loadedFor, setting);
      return await work(this.tab?.alive && isClean ? this.tab : await this.load(setting));
    } catch (error) {
      this.retire(error);
      throw error;
    }
  }

  /**
   * Runs `work` in the page after other rungs of the same file, reset as far as it can be. Undefined if there were
   * none, if that is not far enough, or if the page failed in a way that they may have caused.
   */
  async inUsed<Result>(setting: Setting, work: Work<Result>): Promise<Result | undefined> {
    const { tab, loadedFor } = this;
    const fits =
      loadedFor?.file === setting.file &&
      loadedFor.screen.density === setting.screen.density &&
      isDeepStrictEqual(loadedFor.device, setting.device);
    if (!tab || !fits || !this.rendered.length || !(await this.reset())) return undefined;
    try {
      return await work(tab);
    } catch (error) {
      this.retire(error);
      if (!isPageFault(error) && tab.alive) throw error;
      debug('%s failed in a used page: %O', setting.file, error);
      return undefined;
    }
  }

  /** Whether the page has rendered none of `rungs`, and was loaded for this very `setting`, if one is given. */
  isUnrelated(rungs: readonly string[], setting?: Setting): boolean {
    return (!setting || isDeepStrictEqual(this.loadedFor, setting)) && !this.rendered.some((id) => rungs.includes(id));
  }

  noteRender(id: string): void {
    this.mounted = true;
    this.rendered = [...this.rendered, id];
    this.uses++;
  }

  noteTraces({ incidents, input }: Traces): void {
    if (incidents || input) this.reusable = false;
  }

  private retire(error: unknown): void {
    this.reusable = false;
    if (!isRenderFault(error) || HANGS.includes(error.code)) this.uses = MAX_USES;
  }

  private async reset(): Promise<boolean> {
    if (!this.tab?.alive || !this.reusable || this.uses >= MAX_USES) return false;
    if (this.mounted) {
      const residue = await this.page.reset();
      this.mounted = false;
      this.reusable = !!residue && !residue.lasting && residue.heap <= MAX_HEAP;
    }
    return this.reusable;
  }

  private async load(setting: Setting): Promise<Tab> {
    this.reusable = false;
    // Replaced between files where it can be, so that no file needs a second load for it.
    if (this.uses >= (setting.file === this.loadedFor?.file ? MAX_USES : MAX_USES * 0.75)) {
      await this.page.close();
      this.uses = 0;
    }
    this.loadedFor = setting;
    this.rendered = [];
    this.mounted = false;
    const tab = await this.page.load(setting);
    this.reusable = true;
    this.uses += USES_PER_LOAD;
    return tab;
  }
}

/** The pages that show Storybook's preview, lent out by story file. */
export class PagePool {
  private readonly queue: FileQueue<PooledPage>;

  constructor(private readonly pages: Page[]) {
    this.queue = new FileQueue(pages.map((page) => new PooledPage(page)));
  }

  /** Waits for a page, and keeps it until `task` is done. */
  lend(file: string, task: (page: PooledPage) => Promise<void>, turn: Turn = 'first'): Promise<void> {
    return this.queue.submit(file, task, turn);
  }

  async close(): Promise<void> {
    await Promise.all(this.pages.map((page) => page.close()));
  }
}
