import { debuglog, isDeepStrictEqual } from 'node:util';
import type { Incident } from '../../model/capture';
import type { Code } from '../../model/codes';
import { isRenderFault } from '../../model/errors';
import type { Tab } from '../browser/tab';
import { wasReloaded } from '../timeouts';
import { FileQueue } from './file-queue';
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

/** What a story's render may have left that no reset can see. */
export interface Traces {
  /** Many warnings are logged only once for each page. */
  incidents: boolean;
  /** Clicks and keys change, for one, the focus ring's mode. */
  input: boolean;
}

/** A page of the pool. It holds every rule on when a page may serve again. */
export class PooledPage {
  private cleanFor?: Setting;
  private lastFile?: string;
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

  isCleanFor(setting: Setting): boolean {
    return !!this.tab?.alive && this.reusable && isDeepStrictEqual(this.cleanFor, setting);
  }

  /** Runs `work` in a page in which nothing but the preview and this story file has run. */
  async inClean<Result>(setting: Setting, work: (tab: Tab) => Promise<Result>): Promise<Result> {
    try {
      return await work(this.tab && this.isCleanFor(setting) ? this.tab : await this.load(setting));
    } catch (error) {
      this.retire(error);
      throw error;
    }
  }

  /**
   * Runs `work` in the page as it is, reset as far as it can be. Undefined if that is not far enough, or if the page
   * failed in a way that an earlier story may have caused: only a clean page can tell.
   */
  async inUsed<Result>(file: string, work: (tab: Tab) => Promise<Result>): Promise<Result | undefined> {
    const { tab } = this;
    if (!tab || !(await this.resetFor(file))) return undefined;
    try {
      return await work(tab);
    } catch (error) {
      this.retire(error);
      if (!isRenderFault(error) && !wasReloaded(error) && tab.alive) throw error;
      debug('%s failed in a used page: %O', file, error);
      return undefined;
    }
  }

  noteRender(): void {
    this.mounted = true;
    this.cleanFor = undefined;
    this.uses++;
  }

  noteTraces({ incidents, input }: Traces): void {
    if (incidents || input) this.reusable = false;
  }

  private retire(error: unknown): void {
    this.reusable = false;
    if (!isRenderFault(error) || HANGS.includes(error.code)) this.uses = MAX_USES;
  }

  private async resetFor(file: string): Promise<boolean> {
    if (!this.tab?.alive || !this.reusable || this.uses >= MAX_USES) return false;
    const changesFile = file !== this.lastFile;
    if (this.mounted || changesFile) {
      const residue = await this.page.reset();
      this.mounted = false;
      this.reusable = !!residue && !residue.lasting && residue.heap <= MAX_HEAP && !(residue.styled && changesFile);
    }
    if (changesFile) this.cleanFor = undefined;
    this.lastFile = file;
    return this.reusable;
  }

  private async load(setting: Setting): Promise<Tab> {
    this.reusable = false;
    if (this.uses >= MAX_USES) {
      await this.page.close();
      this.uses = 0;
    }
    const tab = await this.page.load(setting);
    this.cleanFor = setting;
    this.lastFile = setting.file;
    this.mounted = false;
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
  lend(file: string, task: (page: PooledPage) => Promise<void>): Promise<void> {
    return this.queue.submit(file, task);
  }

  async close(): Promise<void> {
    await Promise.all(this.pages.map((page) => page.close()));
  }
}
