import { rulesInPage } from '../../invariants/check';
import { levelsFor } from '../../invariants/levels';
import { INCIDENT_RULES } from '../../model/capture';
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
import { asRenderFault, atRightScale, type Capture, type Capturer, type Rescale } from '../capturer';
import type { CaptureOptions } from '../options';
import { measurePage } from '../screenshot';
import { densitiesFor, showsScrollbars, type CaptureTarget } from '../target';
import { despiteReloads, unlessFrozen, within } from '../timeouts';
import { loadStory } from './describe';
import { OrderCheck } from './order-check';
import type { PooledPage } from './page-pool';
import type { Setting } from './preview-page';
import type { StoryEntry } from './story-index';

/** How one rung of a story is set up in the page. */
export interface StorySetup {
  rung: Rung;
  globals: Globals;
  screen: Omit<Screen, 'density' | 'layoutDensity'>;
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

  async captureInUsedPage(target: CaptureTarget): Promise<Capture | undefined> {
    const { page, order, setup } = this;
    order.held.delete(setup.rung.id);
    if (order.leaks) return undefined;
    // A framework draws random numbers as it starts, so every used page gives a story other ones than a clean page.
    let drewRandom = false;
    const capture = await atRightScale(target, (next) =>
      page.inUsed(this.settingFor(next), async (tab) => {
        // A pass against an export is recorded as it is, so it needs all that a report shows.
        const taken = await this.renderAndCapture(tab, next, !!next.design, async () => {
          order.held.set(setup.rung.id, {
            contents: digest(await tab.call('readContents')),
            rungs: page.rendered,
            target: next,
          });
        });
        drewRandom = await within(this.config.timeout, tab.call('hasDrawnRandom'), frozenInCapture);
        return taken;
      }),
    );
    if (capture && !drewRandom) order.noteFirst(setup.rung.id, capture, page.rendered);
    return capture;
  }

  /** Renders the rung again, after none of the rungs that came before it, and compares what the page holds. */
  async isIndependent(): Promise<boolean> {
    const { page, order, config } = this;
    const first = order.held.get(this.setup.rung.id);
    order.held.delete(this.setup.rung.id);
    if (!first || order.leaks) return !first;
    const setting = this.settingFor(first.target);
    const read = async (tab: Tab): Promise<string> => {
      const options = await this.renderFor(tab, first.target, false);
      await unlessFrozen(
        config.timeout * (3 + 2 * options.actions.length),
        measurePage(tab, { ...options, rules: [] }, first.target),
      );
      this.noteTraces(tab.traffic.takeIncidents().length > 0);
      return digest(await tab.call('readContents'));
    };
    const inClean = (): Promise<string> =>
      page.inClean(setting, (tab) => loadStory(tab, [this.entry], setting.epoch, config.timeout).then(() => read(tab)));
    const isUnrelated = !page.rendered.some((id) => first.rungs.includes(id));
    // Whatever went wrong is met again, and reported, by the capture that follows.
    const contents = await Promise.resolve(isUnrelated ? page.inUsed(setting, read) : undefined)
      .then((used) => used ?? inClean())
      .catch(() => undefined);
    order.leaks ||= contents !== first.contents;
    return contents === first.contents;
  }

  async capture(target: CaptureTarget): Promise<Capture> {
    const { page, order } = this;
    const { id } = this.setup.rung;
    const work = (tab: Tab): Promise<Capture | Rescale> => this.renderAndCapture(tab, target, true);
    const earlier = order.toAvoid(id);
    const second = earlier && (await page.inUnrelated(this.settingFor(target), earlier, work));
    if (second && !('rescale' in second) && order.agrees(id, second)) return second;
    const clean = await this.captureInCleanPage(target);
    order.agrees(id, clean);
    return clean;
  }

  private async captureInCleanPage(target: CaptureTarget): Promise<Capture> {
    const attempt = (next: CaptureTarget): Promise<Capture | Rescale> =>
      this.page.inClean(this.settingFor(next), async (tab) => {
        await loadStory(tab, [this.entry], this.settingFor(next).epoch, this.config.timeout);
        return this.renderAndCapture(tab, next, true);
      });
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

  private settingFor(target: CaptureTarget): Setting {
    return {
      file: this.entry.importPath,
      epoch: epochOf(this.setup.now ?? this.config.now),
      screen: { ...this.setup.screen, ...densitiesFor(target) },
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
      tab.call('renderStory', { storyId: this.entry.id, globals: this.setup.globals, epoch }),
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

  private async renderAndCapture(
    tab: Tab,
    target: CaptureTarget,
    detail: boolean,
    onMeasured?: () => Promise<void>,
  ): Promise<Capture | Rescale> {
    const capture = await capturePage(tab, { ...(await this.renderFor(tab, target, detail)), onMeasured }, target);
    const findings = 'rescale' in capture ? [] : capture.fatal ? capture.findings : capture.facts.findings;
    const incidents = findings.filter(({ rule }) => INCIDENT_RULES.some((own) => own === rule));
    this.noteTraces(incidents.length > this.page.bootIncidents.length);
    return capture;
  }
}
