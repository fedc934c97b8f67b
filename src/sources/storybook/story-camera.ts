import type { BrowserHost } from '../../browser/launch';
import type { Tab } from '../../browser/tab';
import { scaleOf, type Aim } from '../../capture/aim';
import { blame, untilTaken, type Camera } from '../../capture/camera';
import { Hang, RenderFault, within } from '../../capture/fault';
import { WrongDensity } from '../../capture/expose';
import { incidentFindings, photograph } from '../../capture/photograph';
import { densityFor } from '../../capture/scale';
import { levelsFor } from '../../explain/levels';
import type { Capture } from '../../model/capture';
import type { Config, System } from '../../model/config';
import { problemOf } from '../../model/errors';
import { epochOf } from '../unit';
import { loadStory } from './describe';
import type { StoryRung } from './plan';
import type { PreviewPage, Setting } from './preview-page';
import type { StoryEntry } from './story-index';

export class StoryCamera implements Camera {
  constructor(
    private readonly browsers: BrowserHost,
    private readonly page: PreviewPage,
    private readonly entry: StoryEntry,
    private readonly plan: StoryRung,
    private readonly config: Config,
  ) {}

  async system(): Promise<System> {
    return (await this.browsers.get()).system;
  }

  async glance(aim: Aim): Promise<Capture | undefined> {
    const setting = this.settingFor(aim);
    const tab = this.page.isCleanFor(setting) ? undefined : await this.page.reuse(setting.file);
    if (!tab) return undefined;
    try {
      return await untilTaken(aim, async (next) => {
        if (next !== aim && !(await this.page.reuse(setting.file))) throw new Error('the page is spent');
        await tab.setScreen(this.settingFor(next).screen);
        return this.take(tab, next, false);
      });
    } catch (error) {
      // Whatever went wrong, the clean page has the last word.
      await this.retire(error);
      return undefined;
    }
  }

  async shoot(firstAim: Aim): Promise<Capture> {
    try {
      return await untilTaken(firstAim, async (aim) => {
        const setting = this.settingFor(aim);
        try {
          const tab = await this.page.clean(setting);
          await loadStory(tab, [this.entry], setting.epoch);
          return await this.take(tab, aim, true);
        } catch (error) {
          if (!(error instanceof WrongDensity)) this.page.spend();
          throw error;
        }
      });
    } catch (error) {
      const { tab, bootIncidents } = this.page;
      try {
        return {
          fatal: problemOf(blame(error, tab)),
          findings: tab ? incidentFindings(tab, { inherited: bootIncidents, fragile: false }) : [],
        };
      } finally {
        await this.retire(error);
      }
    }
  }

  private async retire(error: unknown): Promise<void> {
    this.page.spend();
    if (error instanceof Hang || !(error instanceof RenderFault)) await this.page.close();
  }

  private settingFor(aim: Aim): Setting {
    return {
      file: this.entry.importPath,
      epoch: epochOf(this.plan.now ?? this.config.now),
      screen: { ...this.plan.screen, density: densityFor(scaleOf(aim)) },
    };
  }

  private async render(tab: Tab, aim: Aim): Promise<void> {
    const { timeout } = this.config;
    const hung = async (): Promise<Hang> => {
      const phase = await within(1000, tab.call('renderPhase'), () => new Error('frozen')).catch(() => 'frozen');
      const what =
        { playing: 'the play function', loading: 'a loader or beforeEach', frozen: 'a script that blocks the page' }[
          phase
        ] ?? 'the render';
      return new Hang(
        phase === 'playing' ? 'play-hung' : 'hung',
        `${what} did not finish in ${timeout} ms. Fix what it waits for, or raise "timeout".`,
      );
    };
    this.page.noteRender();
    await within(
      timeout,
      tab.call('renderStory', {
        storyId: this.entry.id,
        globals: this.plan.globals,
        epoch: this.settingFor(aim).epoch,
      }),
      hung,
    );
  }

  private async take(tab: Tab, aim: Aim, detail: boolean): Promise<Capture> {
    const { timeout, strict } = this.config;
    const { pose, rung } = this.plan;
    const inherited = this.page.bootIncidents;
    await this.render(tab, aim);
    const capture = await photograph(
      tab,
      { ...pose, timeout, strict, detail, inherited, fragile: strict, levels: levelsFor(this.config, rung) },
      aim,
    );

    // Many warnings are logged once for each page, and input leaves traces such as the focus ring's mode.
    const incidents = (capture.fatal ? capture.findings : capture.facts.findings).filter(({ rule }) =>
      /^(console-error|failed-request|open-request)$/.test(rule),
    );
    if (incidents.length > inherited.length || pose.actions.some(({ type }) => type === 'click' || type === 'press'))
      this.page.spend();
    else if (pose.actions.length) await tab.parkPointer();
    return capture;
  }
}
