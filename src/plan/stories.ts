import { availableParallelism } from 'node:os';
import type { BrowserHost } from '../capture/browser/launch';
import { Describer } from '../capture/storybook/describe';
import { PagePool, PooledPage } from '../capture/storybook/page-pool';
import { PreviewPage } from '../capture/storybook/preview-page';
import type { Site } from '../capture/storybook/site';
import { StoryCapturer } from '../capture/storybook/story-capturer';
import type { StoryEntry } from '../capture/storybook/story-index';
import type { Config, DeclaredRung } from '../model/config';
import { GateError } from '../model/errors';
import { bareRung } from '../model/rung';
import { problemOf } from '../wording/errors/run';
import { declaredStoryMissing } from '../wording/errors/storybook';
import { planStory } from './story-rungs';
import type { Planned, Source, Unit } from './unit';

/** A page often waits for a frame or for Node, so one more than there are cores keeps them all busy. */
const defaultWorkers = (): number => Math.min(8, availableParallelism() + 1);

export interface StorySource extends Source {
  stories: StoryEntry[];
}

export function storySource(
  site: Site,
  browsers: BrowserHost,
  config: Config,
  workers = config.workers ?? defaultWorkers(),
): StorySource {
  const pool = new PagePool(Array.from({ length: workers }, () => new PreviewPage(browsers, site, config)));
  const describer = new Describer(site.stories, config);
  /** Once the preview has failed to start, it is not waited for again. */
  let outage: GateError | undefined;

  const plan = async (page: PooledPage, entry: StoryEntry, declared?: DeclaredRung): Promise<Planned[]> => {
    try {
      if (outage) throw outage;
      return planStory(entry, await describer.describe(page, entry), declared).map((planned) =>
        planned.problem
          ? { rung: planned.rung, problem: planned.problem }
          : { rung: planned.rung, capturer: new StoryCapturer(browsers, page, entry, planned, config) },
      );
    } catch (error) {
      if (error instanceof GateError && error.code === 'storybook-unreachable') outage = error;
      const rung = { ...bareRung(declared?.id ?? entry.id, 'story'), story: entry.id, importPath: entry.importPath };
      return [{ rung, problem: problemOf(error) }];
    }
  };

  const unitFor = (entry: StoryEntry, declared?: DeclaredRung): Unit => ({
    base: declared?.id ?? entry.id,
    source: 'story',
    story: entry.id,
    importPath: entry.importPath,
    files: declared?.files,
    visit: (use) => pool.lend(entry.importPath, async (page) => use(await plan(page, entry, declared))),
  });

  const ids = site.stories.map(({ id }) => id);
  const declarations = config.rungs.filter(({ story }) => story);
  const missing = declarations
    .filter(({ story = '' }) => !ids.includes(story))
    .map(({ id, story = '' }): Unit => {
      const problem = problemOf(declaredStoryMissing(story, ids));
      return {
        base: id,
        source: 'story',
        story,
        visit: (use) => use([{ rung: { ...bareRung(id, 'story'), story }, problem }]),
      };
    });
  const units = site.stories.flatMap((entry) => {
    const declared = declarations.filter(({ story }) => story === entry.id);
    return declared.length ? declared.map((declaration) => unitFor(entry, declaration)) : [unitFor(entry)];
  });
  return {
    stories: site.stories,
    units: [...units, ...missing],
    close: async () => void (await Promise.all([pool.close(), site.close()])),
  };
}
