import { availableParallelism } from 'node:os';
import type { BrowserHost } from '../../browser/launch';
import { RenderFault } from '../../capture/fault';
import { failure, runError } from '../../decide/decide';
import type { Config, DeclaredRung } from '../../model/config';
import { GateError, problemOf } from '../../model/errors';
import { bareRung } from '../../model/rung';
import { suggest } from '../../model/words';
import type { Planned, Source, Unit } from '../unit';
import { Crew } from './crew';
import { Describer } from './describe';
import { planStory } from './plan';
import { PreviewPage } from './preview-page';
import type { Site } from './site';
import { StoryCamera } from './story-camera';
import type { StoryEntry } from './story-index';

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
  const crew = new Crew(Array.from({ length: workers }, () => new PreviewPage(browsers, site, config)));
  const describer = new Describer(site.stories, config);
  /** Once the preview has failed to start, it is not waited for again. */
  let outage: GateError | undefined;

  const plan = async (page: PreviewPage, entry: StoryEntry, declared?: DeclaredRung): Promise<Planned[]> => {
    try {
      if (outage) throw outage;
      return planStory(entry, await describer.describe(page, entry), declared).map((planned) =>
        planned.problem
          ? { rung: planned.rung, outcome: runError(planned.problem) }
          : { rung: planned.rung, camera: new StoryCamera(browsers, page, entry, planned, config) },
      );
    } catch (error) {
      if (error instanceof GateError && error.code === 'storybook-unreachable') outage = error;
      const rung = { ...bareRung(declared?.id ?? entry.id, 'story'), story: entry.id, importPath: entry.importPath };
      return [{ rung, outcome: (error instanceof RenderFault ? failure : runError)(problemOf(error)) }];
    }
  };

  const unitFor = (entry: StoryEntry, declared?: DeclaredRung): Unit => ({
    base: declared?.id ?? entry.id,
    source: 'story',
    story: entry.id,
    importPath: entry.importPath,
    files: declared?.files,
    visit: (use) => crew.submit(entry.importPath, async (page) => use(await plan(page, entry, declared))),
  });

  const ids = site.stories.map(({ id }) => id);
  const declarations = config.rungs.filter(({ story }) => story);
  const missing = declarations
    .filter(({ story = '' }) => !ids.includes(story))
    .map(({ id, story = '' }): Unit => {
      const outcome = failure({
        code: 'story-missing',
        text: `the config names the story "${story}", which Storybook does not have.${suggest(story, ids)}`,
      });
      return {
        base: id,
        source: 'story',
        story,
        visit: (use) => use([{ rung: { ...bareRung(id, 'story'), story }, outcome }]),
      };
    });
  const units = site.stories.flatMap((entry) => {
    const declared = declarations.filter(({ story }) => story === entry.id);
    return declared.length ? declared.map((declaration) => unitFor(entry, declaration)) : [unitFor(entry)];
  });
  return {
    stories: site.stories,
    units: [...units, ...missing],
    close: async () => void (await Promise.all([...crew.workers.map((page) => page.close()), site.close()])),
  };
}
