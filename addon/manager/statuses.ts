import type { Status } from 'storybook/internal/types';
import { experimental_getStatusStore, type API } from 'storybook/manager-api';
import { ADDON_ID } from '../../src/model/panel';
import type { RungResult } from '../../src/model/verdict';
import { worstFirst } from '../../src/report/tally';
import { allRungs, type Results } from '../panel/types';
import { headlineOf } from '../viewer/wording';
import { tryStore } from './shared-stores';
import { getState, subscribe } from './store';

export const PANEL_ID = `${ADDON_ID}/panel`;

function statusOf(storyId: string, rung: RungResult): Status {
  const value =
    rung.pass === false
      ? 'status-value:error'
      : rung.pass && !rung.stale
        ? 'status-value:success'
        : rung.pass
          ? 'status-value:unknown'
          : 'status-value:warning';
  return {
    storyId,
    typeId: ADDON_ID,
    value,
    title: 'Design Gate',
    description: headlineOf(rung).title + (rung.stale ? ' (stale)' : ''),
  };
}

export function openPanel(api: API): void {
  api.setSelectedPanel(PANEL_ID);
  api.togglePanel(true);
}

/** Shows each story's worst rung in the sidebar, where failures can then be filtered. */
export function showStatuses(api: API): void {
  const store = experimental_getStatusStore(ADDON_ID);
  store.onSelect(() => openPanel(api));
  let shown = { results: undefined as Results | undefined, signature: '' };
  subscribe(() => {
    const { results } = getState();
    if (results === shown.results) return;
    const worst = new Map(
      worstFirst(allRungs(results))
        .reverse()
        .flatMap((rung) => (rung.story ? [[rung.story, rung] as const] : [])),
    );
    const statuses = [...worst].map(([story, rung]) => statusOf(story, rung));
    const signature = JSON.stringify(statuses);
    const replace = (): void => {
      store.unset();
      store.set(statuses);
    };
    if (signature === shown.signature || tryStore(replace)) shown = { results, signature };
  });
}
