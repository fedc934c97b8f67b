import { experimental_getStatusStore, type API } from 'storybook/manager-api';
import type { SidebarMark } from '../../src/model/panel';
import { ADDON_ID, toStatus } from '../../src/model/panel';
import type { RungResult } from '../../src/model/verdict';
import { worstFirst } from '../../src/report/tally';
import { allRungs, type Results } from '../panel/types';
import { headlineOf } from '../viewer/wording';
import { STORE_PATIENCE, tryStore } from './shared-stores';
import { getState, hasServer, subscribe, tell } from './store';

export const PANEL_ID = `${ADDON_ID}/panel`;

const VALUES = {
  positive: 'status-value:success',
  negative: 'status-value:error',
  warning: 'status-value:warning',
  neutral: 'status-value:unknown',
} as const;

function markOf(storyId: string, rung: RungResult): SidebarMark {
  const { title, tone } = headlineOf(rung);
  const value = VALUES[rung.pass === false ? 'negative' : rung.pass === null ? 'warning' : tone];
  return { storyId, value, description: title };
}

export function openPanel(api: API): void {
  api.setSelectedPanel(PANEL_ID);
  api.togglePanel(true);
}

/** Storybook 8 has neither the sidebar's status store nor the test widget's. */
export const hasSharedStores = !!experimental_getStatusStore;

/** Shows each story's worst rung in the sidebar, where failures can then be filtered. */
export function showStatuses(api: API): void {
  const store = experimental_getStatusStore(ADDON_ID);
  store.onSelect(() => openPanel(api));
  let shown = { results: undefined as Results | undefined, signature: '' };
  let retry: ReturnType<typeof setTimeout> | undefined;
  subscribe(() => {
    const { results } = getState();
    if (results === shown.results) return;
    const worst = new Map(
      worstFirst(allRungs(results))
        .reverse()
        .flatMap((rung) => (rung.story ? [[rung.story, rung] as const] : [])),
    );
    const marks = [...worst].map(([story, rung]) => markOf(story, rung));
    const signature = JSON.stringify(marks);
    const isNew = signature !== shown.signature;
    shown = { results, signature };
    const replace = (): void => {
      store.unset();
      store.set(marks.map(toStatus));
    };
    if (!isNew) return;
    clearTimeout(retry);
    if (!tryStore(replace) && hasServer)
      retry = setTimeout(() => tryStore(replace) || tell({ type: 'mark-sidebar', marks }), STORE_PATIENCE);
  });
}
