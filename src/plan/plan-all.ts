import { planOf } from '../capture/service';
import type { StoryEntry } from '../capture/storybook/story-index';
import { isUnplanned, type Rung } from '../model/rung';
import type { Project } from '../project/project';
import { reasonOf } from '../wording/reasons';
import { Catalogue, type CatalogueOptions } from './catalogue';

export interface Plan {
  rungs: Rung[];
  stories: StoryEntry[];
  /** Stories whose rungs are not known, each with the reason. */
  unplanned: { id: string; reason: string }[];
}

/** Every rung of the project, with nothing captured. */
export async function planAll(project: Project, options: CatalogueOptions): Promise<Plan> {
  const catalogue = new Catalogue(project, options);
  try {
    const plan: Plan = {
      rungs: [],
      unplanned: [],
      stories: catalogue.hasStorybook ? (await catalogue.storybook()).stories : [],
    };
    if (catalogue.hasStorybook) await catalogue.browsers.any();
    for (const { rung, problem } of (await Promise.all(catalogue.units.map(planOf))).flat()) {
      if (problem && isUnplanned(rung)) plan.unplanned.push({ id: rung.id, reason: reasonOf(problem) });
      else plan.rungs.push(rung);
    }
    return { ...plan, rungs: plan.rungs.sort((a, b) => a.base.localeCompare(b.base, 'en')) };
  } finally {
    await catalogue.close();
  }
}
