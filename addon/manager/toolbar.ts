import type { API } from 'storybook/manager-api';
import type { RungResult } from '../../src/model/verdict';
import { fitsToolbar, rungForToolbar, shownRung } from '../panel/choose-rung';
import { rungsOf } from '../panel/types';
import { getState, update } from './store';

type Globals = Record<string, unknown>;

/** The story for which the toolbar was last set, and the user's own values that this replaced. */
let borrowed: { story: string | null; own: Globals } = { story: null, own: {} };
let isSetting = false;
/** The values that were last asked for. Storybook's own follow only once the preview has answered. */
const asked: Globals = {};

/** Sets the toolbar to a rung's mode, until another story is shown. */
export function borrowToolbar(api: API, { story, toolbar = {} }: Pick<RungResult, 'story' | 'toolbar'>): void {
  const globals = { ...api.getGlobals(), ...asked };
  const wanted = { ...borrowed.own, ...toolbar };
  const own = Object.keys(toolbar).map((key) => [key, key in borrowed.own ? borrowed.own[key] : globals[key]] as const);
  borrowed = { story, own: Object.fromEntries(own) };
  if (fitsToolbar({ toolbar: wanted }, globals)) return;
  isSetting = true;
  api.updateGlobals(wanted);
  isSetting = false;
}

/** Shows the rung of the mode that the user picks in the toolbar, and gives the toolbar back when the story changes. */
export function followToolbar(api: API): void {
  api.on('setCurrentStory', ({ storyId }: { storyId: string }) => {
    if (storyId !== borrowed.story) borrowToolbar(api, { story: storyId });
  });
  api.on('updateGlobals', ({ globals: changed }: { globals: Globals }) => {
    Object.assign(asked, changed);
    if (isSetting) return;
    borrowed.own = Object.fromEntries(Object.entries(borrowed.own).filter(([key]) => !(key in changed)));
    const { results, rungId } = getState();
    const rungs = rungsOf(results, api.getCurrentStoryData()?.id ?? '');
    if (!rungs.some(({ toolbar = {} }) => Object.keys(changed).some((key) => key in toolbar))) return;
    const globals = api.getGlobals();
    update({ rungId: rungForToolbar(rungs, shownRung(rungs, rungId, globals), { ...globals, ...changed })?.id });
  });
}
