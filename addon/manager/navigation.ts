import type { API } from 'storybook/manager-api';
import { ADDON_ID } from '../../src/model/panel';
import type { RungResult } from '../../src/model/verdict';
import { failureAfter, fitsToolbar, rungForToolbar, shownRung } from '../panel/choose-rung';
import { allRungs, rungsOf } from '../panel/types';
import { openPanel } from './statuses';
import { getState, subscribe, update } from './store';

/** Where Next last went, and the order that it follows from there. A sign-off changes what causes explain, but not this. */
let walk: { at: string; explained: Set<string> } | undefined;

/** Shows a rung: its story, its result, and its mode in the toolbar. */
export function select(api: API, { id, story, toolbar }: Pick<RungResult, 'id' | 'story' | 'toolbar'>): void {
  update({ rungId: id, reviewing: false });
  if (story && story !== api.getCurrentStoryData()?.id) api.selectStory(story);
  if (toolbar && !fitsToolbar({ toolbar }, api.getGlobals())) api.updateGlobals(toolbar);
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
    const failing = onlyFailing
      ? allRungs(results)
          .filter(({ pass }) => pass === false)
          .map(({ story }) => story)
      : null;
    if (applied === JSON.stringify(failing)) return;
    applied = JSON.stringify(failing);
    const stories = new Set(failing);
    void api.experimental_setFilter(ADDON_ID, ({ id }) => !failing || stories.has(id));
  });
}

/** Shows the rung of the mode that the user picks in the toolbar. */
export function followToolbar(api: API): void {
  api.on('updateGlobals', ({ globals: changed }: { globals: Record<string, unknown> }) => {
    const { results, rungId } = getState();
    const rungs = rungsOf(results, api.getCurrentStoryData()?.id ?? '');
    const chosen = allRungs(results).find(({ id }) => id === rungId);
    // The change may be that of `select`, on its way to another story.
    if (
      (chosen?.toolbar && JSON.stringify(chosen.toolbar) === JSON.stringify(changed)) ||
      !rungs.some(({ toolbar = {} }) => Object.keys(changed).some((key) => key in toolbar))
    )
      return;
    const globals = api.getGlobals();
    update({ rungId: rungForToolbar(rungs, shownRung(rungs, rungId, globals), { ...globals, ...changed })?.id });
  });
}
