import { rulesInPage } from '../../invariants/check';
import { levelsFor } from '../../invariants/levels';
import { INCIDENT_RULES, type CaptureFacts } from '../../model/capture';
import type { Config, System } from '../../model/config';
import { epochOf } from '../../model/parameters';
import type { Rung } from '../../model/rung';
import type { Globals } from '../../page/storybook/preview';
import { digest } from '../../project/names';
import { frozenInCapture } from '../../wording/errors/capture';
import { problemOf } from '../../wording/errors/run';
import { renderHung } from '../../wording/errors/storybook';
import type { BrowserHost } from '../browser/launch';
import type { Device, Screen, Tab } from '../browser/tab';
import { capturePage, incidentFindings } from '../capture-page';
import { asRenderFault, atRightScale, type Capture, type Capturer, type Provisional, type Rescale } from '../capturer';
import type { CaptureOptions } from '../options';
import { measurePage, type Prepared } from '../screenshot';
import { densityOf, showsScrollbars, type CaptureTarget } from '../target';
import { despiteReloads, within } from '../timeouts';
import { loadStory } from './describe';
import { imageOf, type FirstRender, type OrderCheck } from './order-check';
import type { PooledPage } from './page-pool';
import type { Setting } from './preview-page';
import type { StoryEntry } from './story-index';

/** How one rung of a story is set up in the page. */
export interface StorySetup {
  rung: Rung;
  globals: Globals;
  /** In place of the story's own. */
  args?: Globals;
  screen: Omit<Screen, 'density'>;
  device?: Device;
  now?: string;
  options: Pick<CaptureOptions, 'actions' | 'mask' | 'crop' | 'unroll' | 'width' | 'delay' | 'inspect' | 'inViewport'>;
}

export class StoryCapturer implements Capturer {
  constructor(
    private readonly browsers: BrowserHost,
    private readonly page: PooledPage,
    private readonly entry: StoryEntry,
    private readonly setup: StorySetup,
    private readonly config: Config,
    private readonly order: OrderCheck,
  ) {}

  async system(): Promise<System> {
    return (await this.browsers.any()).system;
  }

  async captureInUsedPage(target: CaptureTarget): Promise<Provisional | undefined> {
    this.order.awaited.delete(this.setup.rung.id);
    if (this.order.leaks) return undefined;
    return atRightScale(target, (next) =>
      this.page.inUsed(this.settingFor(next), (tab) => this.captureProvisionally(tab, next)),
    );
  }

  private async captureProvisionally(tab: Tab, target: CaptureTarget): Promise<Provisional | Rescale> {
    // A pass against an export is recorded as it is, so it needs all that a report shows.
    const options = { ...(await this.renderFor(tab, target, !!target.design)), contents: true };
    const prepared = await measurePage(tab, options, target);
    const capture = await this.capturePrepared(tab, options, target, prepared);
    if ('rescale' in capture) return capture;
    const { contents = '', drewRandom, scrollers } = prepared.measured;
    const first: FirstRender = { target, rungs: this.page.rendered, contents: digest(contents) };
    this.order.awaited.set(this.setup.rung.id, first);

    const inDetail = async (): Promise<CaptureFacts | undefined> => {
      // A framework draws random numbers as it starts, so every used page gives a story other ones than a clean page.
      if (capture.fatal || drewRandom) return undefined;
      const { facts } = capture;
      const [detail, source] = await Promise.all([
        facts.elements ? undefined : tab.call('readDetail'),
        scrollers.length || facts.findings.length > this.page.bootIncidents.length ? undefined : tab.call('readSource'),
      ]);
      first.exactly = { image: imageOf(capture), source: source && digest(source) };
      return { ...facts, ...detail };
    };
    // Whatever goes wrong is met again, and reported, by the capture in a clean page.
    return { capture, inDetail: () => within(this.config.timeout, inDetail(), frozenInCapture).catch(() => undefined) };
  }

  /** Renders the rung again, after none of the rungs that came before it, and compares. */
  async isIndependent(): Promise<boolean> {
    const { page, order } = this;
    const first = order.awaited.get(this.setup.rung.id);
    order.awaited.delete(this.setup.rung.id);
    if (!first || order.leaks) return !first;
    const setting = this.settingFor(first.target);
    const check = (tab: Tab): Promise<boolean> => this.rendersAs(tab, first);
    const inUsed = async (): Promise<boolean | undefined> =>
      page.isUnrelated(first.rungs, first.exactly && setting) ? page.inUsed(setting, check) : undefined;
    const agrees = await inUsed()
      .then((used) => used ?? this.inCleanPage(first.target, check))
      .catch(() => false);
    order.leaks ||= !agrees;
    return agrees;
  }

  /** A page that is drawn from the same source needs no second screenshot. */
  private async rendersAs(tab: Tab, { target, contents, exactly }: FirstRender): Promise<boolean> {
    const options = { ...(await this.renderFor(tab, target, false)), rules: [], contents: true };
    const prepared = await measurePage(tab, options, target);
    const holdsSame = digest(prepared.measured.contents ?? '') === contents;
    if (!exactly) {
      this.noteTraces(tab.traffic.takeIncidents().length > 0);
      return holdsSame;
    }
    const source =
      holdsSame && exactly.source && (await within(this.config.timeout, tab.call('readSource'), frozenInCapture));
    if (source && digest(source) === exactly.source && !tab.traffic.hasIncidents) {
      this.noteTraces(false);
      return true;
    }
    const capture = await this.capturePrepared(tab, options, target, prepared);
    return !('rescale' in capture) && !capture.fatal && imageOf(capture) === exactly.image;
  }

  async capture(target: CaptureTarget): Promise<Capture> {
    const attempt = (next: CaptureTarget): Promise<Capture | Rescale> =>
      this.inCleanPage(next, async (tab) => this.capturePrepared(tab, await this.renderFor(tab, next, true), next));
    try {
      return await atRightScale(target, (next) => despiteReloads(() => attempt(next)));
    } catch (error) {
      const { tab, bootIncidents } = this.page;
      return {
        fatal: problemOf(asRenderFault(error, tab)),
        findings: tab ? incidentFindings([...bootIncidents, ...tab.traffic.takeIncidents()], false) : [],
      };
    }
  }

  private inCleanPage<Result>(target: CaptureTarget, work: (tab: Tab) => Promise<Result>): Promise<Result> {
    const setting = this.settingFor(target);
    return this.page.inClean(setting, async (tab) => {
      await loadStory(tab, [this.entry], setting.epoch, this.config.timeout);
      return work(tab);
    });
  }

  private settingFor(target: CaptureTarget): Setting {
    return {
      file: this.entry.importPath,
      epoch: epochOf(this.setup.now ?? this.config.now),
      screen: { ...this.setup.screen, density: densityOf(target) },
      device: this.setup.device,
    };
  }

  private async render(tab: Tab, epoch: number): Promise<void> {
    const { timeout } = this.config;
    const hung = async (): Promise<Error> =>
      renderHung(await within(1000, tab.call('renderPhase'), () => new Error('frozen')).catch(() => 'frozen'), timeout);
    this.page.noteRender(this.setup.rung.id);
    await within(
      timeout,
      tab.call('renderStory', { storyId: this.entry.id, globals: this.setup.globals, args: this.setup.args, epoch }),
      hung,
    );
  }

  /** Renders the story, and returns how to capture it. */
  private async renderFor(tab: Tab, target: CaptureTarget, detail: boolean): Promise<CaptureOptions> {
    const { timeout, strict } = this.config;
    const { options, rung } = this.setup;
    const { screen, epoch } = this.settingFor(target);
    const setUp = tab.setScreen(screen).then(() => tab.showScrollbars(showsScrollbars(target, tab.renderer.system)));
    await within(timeout, setUp, frozenInCapture);
    await this.render(tab, epoch);
    const rules = rulesInPage(levelsFor(this.config, rung));
    return { ...options, timeout, strict, detail, inherited: this.page.bootIncidents, rules, fragile: strict };
  }

  private noteTraces(incidents: boolean): void {
    const input = this.setup.options.actions.some(({ type }) => type === 'click' || type === 'press');
    this.page.noteTraces({ incidents, input });
  }

  private async capturePrepared(
    tab: Tab,
    options: CaptureOptions,
    target: CaptureTarget,
    prepared?: Prepared,
  ): Promise<Capture | Rescale> {
    const capture = await capturePage(tab, options, target, prepared);
    const findings = 'rescale' in capture ? [] : capture.fatal ? capture.findings : capture.facts.findings;
    const incidents = findings.filter(({ rule }) => INCIDENT_RULES.some((own) => own === rule));
    this.noteTraces(incidents.length > this.page.bootIncidents.length);
    return capture;
  }
}
