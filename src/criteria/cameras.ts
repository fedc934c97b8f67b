import { BrowserHost } from '../browser/launch';
import type { Camera } from '../capture/camera';
import type { Direction } from '../capture/direction';
import { isLoopback } from '../model/config';
import { GateError } from '../model/errors';
import { bareRung, type Rung } from '../model/rung';
import { suggest } from '../model/words';
import type { Project } from '../project/project';
import { routeCamera } from '../sources/routes/route-camera';
import { urlOn } from '../sources/routes/source';
import { Visitor } from '../sources/routes/visitor';
import { planStory } from '../sources/storybook/plan';
import { PreviewPage } from '../sources/storybook/preview-page';
import { openSite, type Site, type SiteOptions } from '../sources/storybook/site';
import { Describer } from '../sources/storybook/describe';
import { StoryCamera } from '../sources/storybook/story-camera';
import type { Criterion } from './parse';

function occlusionCheck({ selector, occludedCheck }: Criterion): Direction['inspect'] {
  if (!selector || !occludedCheck) return undefined;
  return async (_, tab) => {
    const text = await tab.call('occlusionOf', selector);
    return text ? [{ rule: 'occluded', severity: 'error', text }] : [];
  };
}

/** Turns criteria into rungs of the usual sources. */
export class CriterionCameras {
  private readonly browsers: BrowserHost;
  private readonly visitor: Visitor;
  private storybook?: Promise<{ site: Site; page: PreviewPage }>;

  constructor(
    private readonly project: Project,
    private readonly options: SiteOptions & { storybookUrl?: string },
  ) {
    this.browsers = new BrowserHost(project);
    this.visitor = new Visitor(this.browsers, project.config);
  }

  async for(criterion: Criterion, id: string): Promise<{ rung: Rung; camera: Camera }> {
    await this.browsers.get();
    return criterion.story ? this.forStory(criterion, criterion.story, id) : this.forPath(criterion, id);
  }

  async close(): Promise<void> {
    await this.browsers.close();
    await (await this.storybook?.catch(() => undefined))?.site.close();
  }

  private forPath(criterion: Criterion, id: string): { rung: Rung; camera: Camera } {
    const { config } = this.project;
    const baseUrl = this.options.url ?? config.routes?.baseUrl;
    if (!baseUrl || !isLoopback(baseUrl))
      throw new GateError(
        'no-app',
        "a path needs the app's address on this machine. Give --url, such as http://localhost:3000, or set routes.baseUrl.",
      );
    const rung = { ...bareRung(id, 'route'), viewport: criterion.viewport };
    const signedOut = config.routes?.cases.some(({ path, signedOut: open }) => open && path === criterion.path);
    const plan = {
      rung,
      url: urlOn(baseUrl, criterion.path ?? '/'),
      readySelector: criterion.selector,
      actions: [],
      signedIn: !signedOut,
      inspect: occlusionCheck(criterion),
    };
    return { rung, camera: routeCamera(this.browsers, this.visitor, config, plan) };
  }

  private async forStory(criterion: Criterion, storyId: string, id: string): Promise<{ rung: Rung; camera: Camera }> {
    const { config } = this.project;
    const { storybookUrl, url, dir } = this.options;
    this.storybook ??= openSite(this.project, { dir, url: storybookUrl ?? (dir ? undefined : url) }).then((site) => ({
      site,
      page: new PreviewPage(this.browsers, site, config),
    }));
    const { site, page } = await this.storybook;
    const entry = site.stories.find((story) => story.id === storyId);
    if (!entry)
      throw new GateError(
        'story-missing',
        `Storybook has no story "${storyId}".${suggest(
          storyId,
          site.stories.map((story) => story.id),
        )}`,
      );
    const [first] = planStory(entry, await new Describer([entry], config).describe(page, entry));
    if (!first)
      throw new GateError('story-missing', `the parameters of ${storyId} skip it. Remove that, or name another story.`);

    const { viewport, selector } = criterion;
    const rung = {
      ...bareRung(id, 'story'),
      story: storyId,
      viewport,
      rules: { allowBlank: first.rung.rules.allowBlank, invariants: first.rung.rules.invariants },
    };
    const pose = {
      ...first.pose,
      actions: selector ? [{ type: 'wait-for-selector', selector } as const] : [],
      inspect: occlusionCheck(criterion),
    };
    return {
      rung,
      camera: new StoryCamera(
        this.browsers,
        page,
        entry,
        { ...first, rung, pose, screen: { ...first.screen, viewport } },
        config,
      ),
    };
  }
}
