import { BrowserHost } from '../../capture/browser/launch';
import type { Capturable } from '../../capture/service';
import type { CaptureOptions } from '../../capture/options';
import { AppSession } from '../../capture/routes/app-session';
import { routeCapturer, type RoutePlan } from '../../capture/routes/route-capturer';
import { Describer } from '../../capture/storybook/describe';
import { OrderCheck } from '../../capture/storybook/order-check';
import { PooledPage } from '../../capture/storybook/page-pool';
import { PreviewPage } from '../../capture/storybook/preview-page';
import { openSite, type Site, type SiteOptions } from '../../capture/storybook/site';
import { StoryCapturer, type StorySetup } from '../../capture/storybook/story-capturer';
import { isLoopback, type Config } from '../../model/config';
import { bareRung } from '../../model/rung';
import type { Project } from '../../project/project';
import { browserDisabled } from '../../wording/errors/capture';
import { noAppAddress } from '../../wording/errors/routes';
import { problemOf } from '../../wording/errors/run';
import { storyMissing, storySkipped } from '../../wording/errors/storybook';
import { urlOn } from '../routes';
import { planStory } from '../story-rungs';
import type { Source, Unit } from '../unit';
import { rungIdOf, type Criterion } from './parse';

function occlusionCheck({ selector, occludedCheck }: Criterion): CaptureOptions['inspect'] {
  if (!selector || !occludedCheck) return undefined;
  return async (_, tab) => {
    const text = await tab.call('occlusionOf', selector);
    return text ? [{ rule: 'occluded', severity: 'error', text }] : [];
  };
}

export interface CriteriaSites extends SiteOptions {
  storybookUrl?: string;
}

function planPath(criterion: Criterion, config: Config, url: string | undefined): RoutePlan {
  const baseUrl = url ?? config.routes?.baseUrl;
  if (!baseUrl || !isLoopback(baseUrl)) throw noAppAddress();
  return {
    rung: { ...bareRung(rungIdOf(criterion), 'route'), viewport: criterion.viewport },
    url: urlOn(baseUrl, criterion.path ?? '/'),
    readySelector: criterion.selector,
    actions: [],
    signedIn: !config.routes?.cases.some(({ path, signedOut }) => signedOut && path === criterion.path),
    inspect: occlusionCheck(criterion),
  };
}

/** The story's first rung, in the criterion's viewport and with none of its references. */
function forCriterion(criterion: Criterion, first: StorySetup): StorySetup {
  const { viewport, selector, story = null } = criterion;
  const { allowBlank, invariants } = first.rung.rules;
  return {
    ...first,
    rung: { ...bareRung(rungIdOf(criterion), 'story'), story, viewport, rules: { allowBlank, invariants } },
    screen: { ...first.screen, viewport },
    options: {
      ...first.options,
      actions: selector ? [{ type: 'wait-for-selector', selector }] : [],
      inspect: occlusionCheck(criterion),
    },
  };
}

/** One rung for each criterion. They share one page, so they are to be taken in turn. */
export function criteriaSource(
  project: Project,
  criteria: Criterion[],
  { storybookUrl, url, dir }: CriteriaSites,
): Source {
  const { config } = project;
  const browsers = new BrowserHost(project);
  const app = new AppSession(browsers, config);
  let storybook: Promise<{ site: Site; page: PooledPage }> | undefined;

  const plan = async (criterion: Criterion): Promise<Capturable> => {
    if (process.env.FORGE_DISABLE_PLAYWRIGHT === '1') throw browserDisabled();
    await browsers.any();
    if (!criterion.story) {
      const route = planPath(criterion, config, url);
      return { rung: route.rung, capturer: routeCapturer(browsers, app, config, route) };
    }
    storybook ??= openSite(project, { dir, url: storybookUrl ?? (dir ? undefined : url) }).then((site) => ({
      site,
      page: new PooledPage(new PreviewPage(browsers, site, config)),
    }));
    const { site, page } = await storybook;
    const entry = site.stories.find(({ id }) => id === criterion.story);
    if (!entry)
      throw storyMissing(
        criterion.story,
        site.stories.map(({ id }) => id),
      );
    const first = planStory(entry, await new Describer([entry], config).describe(page, entry))?.rungs[0];
    if (!first) throw storySkipped(entry.id);
    const setup = forCriterion(criterion, first);
    return { rung: setup.rung, capturer: new StoryCapturer(browsers, page, entry, setup, config, new OrderCheck()) };
  };

  const units = criteria.map((criterion): Unit => {
    const rung = bareRung(rungIdOf(criterion), criterion.story ? 'story' : 'route');
    const failed = (error: unknown): Capturable => ({ rung, problem: problemOf(error) });
    return { ...rung, visit: async (use) => use([await plan(criterion).catch(failed)]) };
  });
  return {
    units,
    async close() {
      await browsers.close();
      await (await storybook?.catch(() => undefined))?.site.close();
    },
  };
}
