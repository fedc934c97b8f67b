import type { API } from 'storybook/manager-api';
import { rungsOf } from '../panel/types';
import { getState, subscribe } from './store';

/** Gives the live story the args of the variant that is shown, and its own again afterwards. */
export function followVariant(api: API): void {
  let given: { id: string; storyId: string; own: Record<string, unknown> } | undefined;
  const follow = (): void => {
    const { results, rungId } = getState();
    const story = api.getCurrentStoryData();
    const initial = story?.type === 'story' && story.prepared ? (story.initialArgs ?? {}) : undefined;
    const cell = initial && rungsOf(results, story.id).find(({ id }) => id === rungId)?.cell;
    if (given?.id === (cell && rungId)) return;
    if (given) api.emit('updateStoryArgs', { storyId: given.storyId, updatedArgs: given.own });
    given = undefined;
    if (!cell || !rungId) return;
    const names = Object.keys(cell.args);
    given = { id: rungId, storyId: story.id, own: Object.fromEntries(names.map((name) => [name, initial[name]])) };
    const updatedArgs = Object.fromEntries(names.map((name) => [name, cell.args[name] ?? undefined]));
    api.emit('updateStoryArgs', { storyId: story.id, updatedArgs });
  };
  subscribe(follow);
  api.on('storyRendered', follow);
}
