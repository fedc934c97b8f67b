import { BrowserHost } from '../capture/browser/launch';
import { hasOwnStorybook } from '../capture/storybook/own';
import { openSite, type SiteOptions } from '../capture/storybook/site';
import { GateError } from '../model/errors';
import { LIMITS } from '../model/limits';
import type { Project } from '../project/project';
import { authorizationIn } from '../wording/secrets';
import { nativeSource } from './native';
import { routeUnits } from './routes';
import { storySource, type StorySource } from './stories';
import type { Source, Unit } from './unit';

export interface CatalogueOptions extends SiteOptions {
  connect?: string;
  workers?: number;
}

/** Every source of rungs in a project. Storybook is opened only when its stories are asked for. */
export class Catalogue {
  readonly browsers: BrowserHost;
  /** Routes and native screens. */
  readonly declared: Unit[];
  readonly hasStorybook: boolean;
  private readonly native: Source;
  private opening?: Promise<StorySource>;
  private opened?: StorySource;

  constructor(
    private readonly project: Project,
    private readonly options: CatalogueOptions,
  ) {
    this.browsers = new BrowserHost(project, options.connect);
    this.native = nativeSource(project);
    this.declared = [...routeUnits(this.browsers, project.config), ...this.native.units];
    this.hasStorybook =
      !!(options.url ?? options.dir) ||
      hasOwnStorybook(project) ||
      project.config.rungs.some(({ story }) => story) ||
      !this.declared.length;
  }

  /** The units known so far. */
  get units(): Unit[] {
    return [...(this.opened?.units ?? []), ...this.declared];
  }

  get knowsStories(): boolean {
    return !!this.opened || !this.hasStorybook;
  }

  storybook(headers?: SiteOptions['headers']): Promise<StorySource> {
    return (this.opening ??= openSite(this.project, {
      ...this.options,
      headers: { ...authorizationIn('DESIGN_GATE_AUTHORIZATION'), ...headers },
    }).then((site) => {
      this.opened = storySource(site, this.browsers, this.project, this.options.workers);
      if (this.units.length > LIMITS.rungs)
        throw new GateError(
          'too-large',
          `there are ${this.units.length} stories, over the limit of ${LIMITS.rungs} rungs. Split the Storybook.`,
        );
      return this.opened;
    }));
  }

  /** Closes Storybook's pages and forgets its stories, keeping the browser. */
  async forgetStories(): Promise<void> {
    const { opened } = this;
    this.opening = this.opened = undefined;
    await opened?.close();
  }

  async all(): Promise<Unit[]> {
    if (this.hasStorybook) await this.storybook();
    return this.units;
  }

  async close(): Promise<void> {
    await this.opening?.catch(() => undefined);
    // The browser first: that ends its pages at once.
    await this.browsers.close();
    await Promise.all([this.opened?.close(), this.native.close()]);
  }
}
