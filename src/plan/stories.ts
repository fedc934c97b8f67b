import { availableParallelism } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import type { BrowserHost } from '../capture/browser/launch';
import type { Capturable } from '../capture/service';
import { Describer } from '../capture/storybook/describe';
import { OrderCheck } from '../capture/storybook/order-check';
import { PagePool, PooledPage } from '../capture/storybook/page-pool';
import { PreviewPage } from '../capture/storybook/preview-page';
import type { Site } from '../capture/storybook/site';
import { StoryCapturer } from '../capture/storybook/story-capturer';
import type { StoryEntry } from '../capture/storybook/story-index';
import type { DeclaredRung } from '../model/config';
import { nodeOfLink, type FigmaNode } from '../model/figma-link';
import { groupBy } from '../model/group';
import { bareRung } from '../model/rung';
import type { Project } from '../project/project';
import { readLinkRecord } from '../project/synced';
import { problemOf } from '../wording/errors/run';
import { declaredStoryMissing } from '../wording/errors/storybook';
import { CodeConnect } from './code-connect/code-connect';
import { withEveryVariant } from './sets/every-variant';
import { planStory, type StoryPlan, type StoryRung } from './story-rungs';
import type { Source, Unit } from './unit';

/** A page often waits for a frame or for Node, so one more than there are cores keeps them all busy. */
const defaultWorkers = (): number => Math.min(8, availableParallelism() + 1);

const setNodeOf = ({ rungs }: StoryPlan): FigmaNode | undefined => nodeOfLink(rungs[0]?.rung.rules.sharedLink);

export interface StorySource extends Source {
  stories: StoryEntry[];
}

export function storySource(
  site: Site,
  browsers: BrowserHost,
  project: Project,
  workers = project.config.workers ?? defaultWorkers(),
): StorySource {
  const { config } = project;
  const connect = new CodeConnect(project);
  const pool = new PagePool(Array.from({ length: workers }, () => new PreviewPage(browsers, site, config)));
  const describer = new Describer(site.stories, config);
  const orders = new Map(site.stories.map(({ importPath }) => [importPath, new OrderCheck()]));
  // Before Storybook 8.1, no story had either tag.
  const hasTestTag = site.stories.some(({ tags = [] }) => tags.includes('test') || tags.includes('dev'));

  const byComponent = groupBy(site.stories, ({ importPath, title }) => [`${importPath} ${title}`]);
  const planAlone = async (
    page: PooledPage,
    entry: StoryEntry,
    declared?: DeclaredRung,
  ): Promise<StoryPlan | undefined> => planStory(entry, await describer.describe(page, entry), declared, connect);

  /** Of a component's stories that ask for the variants of one set, the first renders them. */
  const rungsOf = async (page: PooledPage, entry: StoryEntry, declared?: DeclaredRung): Promise<StoryRung[]> => {
    const own = await planAlone(page, entry, declared);
    const node = own?.variants ? setNodeOf(own) : undefined;
    if (!own || !node) return own?.rungs ?? [];
    const written = own.rungs.map(({ rung }) => rung);
    let isEarlier = true;
    for (const sibling of byComponent.get(`${entry.importPath} ${entry.title}`) ?? []) {
      isEarlier &&= sibling !== entry;
      // A sibling that cannot be planned says so itself.
      const other = sibling === entry ? undefined : await planAlone(page, sibling).catch(() => undefined);
      if (!other || !isDeepStrictEqual(setNodeOf(other), node)) continue;
      if (isEarlier && other.variants) return own.rungs;
      written.push(...other.rungs.map(({ rung }) => rung));
    }
    const set = readLinkRecord(project, node);
    return set?.kind === 'set' ? withEveryVariant(own, written, node, set) : own.rungs;
  };

  const plan = async (page: PooledPage, entry: StoryEntry, declared?: DeclaredRung): Promise<Capturable[]> => {
    try {
      const order = orders.get(entry.importPath) ?? new OrderCheck();
      return (await rungsOf(page, entry, declared)).map((planned) =>
        planned.problem
          ? { rung: planned.rung, problem: planned.problem }
          : { rung: planned.rung, capturer: new StoryCapturer(browsers, page, entry, planned, config, order) },
      );
    } catch (error) {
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
    untested: hasTestTag && !declared && !entry.tags?.includes('test'),
    visit: (use, { turn, signal } = {}) =>
      pool.lend(
        entry.importPath,
        async (page) => (signal?.aborted ? undefined : use(await plan(page, entry, declared))),
        turn,
      ),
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
