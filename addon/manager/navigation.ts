import type { API } from 'storybook/manager-api';
import { ADDON_ID } from '../../src/model/panel';
import type { RungResult } from '../../src/model/verdict';
import { failureAfter, shownRung } from '../panel/choose-rung';
import { allRungs, rungsOf } from '../panel/types';
import { openPanel } from './statuses';
import { getState, subscribe, update } from './store';
import { borrowToolbar } from './toolbar';

/** Where Next last went, and the order that it follows from there. A sign-off changes what causes explain, but not this. */
let walk: { at: string; explained: Set<string> } | undefined;

/** Shows a rung: its story, its result, and its mode in the toolbar. */
export function select(api: API, { id, story, toolbar }: Pick<RungResult, 'id' | 'story' | 'toolbar'>): void {
  update({ rungId: id, page: undefined });
  borrowToolbar(api, { story, toolbar });
  if (story && story !== api.getCurrentStoryData()?.id) api.selectStory(story);
}

/** Goes to the next failing rung, or with -1 to the one before. */
export function stepToFailure(api: API, step: 1 | -1): void {
  const { results, rungId } = getState();
  const shown = shownRung(rungsOf(results, api.getCurrentStoryData()?.id ?? ''), rungId, api.getGlobals());
  // A story that was renamed since the run is no longer there to go to.
  const reachable = allRungs(results).filter(({ story }) => story && api.resolveStory(story));
  const explained =
    walk && walk.at === shown?.id
      ? walk.explained
      : new Set(reachable.filter((rung) => rung.explained).map(({ id }) => id));
  const next = failureAfter(reachable, shown, step, explained);
  if (!next) return;
  walk = { at: next.id, explained };
  select(api, next);
  openPanel(api);
}

/** Keeps the sidebar to the stories that fail while `onlyFailing` is set. */
export function filterSidebar(api: API): void {
  let applied = 'null';
  subscribe(() => {
    const { onlyFailing, results } = getState();
    const found = allRungs(results).flatMap(({ pass, story }) => (onlyFailing && pass === false && story) || []);
    // An empty sidebar would tell the user to write some stories.
    const failing = found.length ? found : null;
    if (applied === JSON.stringify(failing)) return;
    applied = JSON.stringify(failing);
    const stories = new Set(failing);
    void api.experimental_setFilter(ADDON_ID, ({ id }) => !failing || stories.has(id));
  });
}
