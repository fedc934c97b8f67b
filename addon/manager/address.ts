import type { API } from 'storybook/manager-api';
import type { Choices } from '../panel/types';
import { VIEWS, type View } from '../viewer/views';
import { openPanel } from './statuses';
import { update } from './store';

/** Storybook writes a query's values back without escaping them, so `%` cannot be the escape. */
const escaped = (id: string): string => encodeURIComponent(id).replaceAll('~', '%7E').replaceAll('%', '~');

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text.replaceAll('~', '%'));
  } catch {
    return text;
  }
}

/** `gate` is there while the panel is open, and names its page. */
function readAddress(): { storyId: string; rungId?: string; gate?: string; view?: View } {
  const query = new URLSearchParams(location.search);
  const [rung, storyId = ''] = [query.get('rung'), query.get('path')?.split('/').at(-1)];
  const view = VIEWS.find((name) => name === unescaped(query.get('gateView') ?? ''));
  return { storyId, view, rungId: rung ? unescaped(rung) : undefined, gate: query.get('gate') ?? undefined };
}

/** Opens what the address names, at the start and after Back or Forward. Any other way to a story leaves the run's page. */
export function followAddress(api: API): void {
  let current = '';
  const open = (): void => {
    const { storyId, rungId, gate, view } = readAddress();
    current = storyId;
    const page = gate === 'review' || gate === 'parity' ? gate : undefined;
    update({ rungId, page, view, linked: rungId ? { storyId, rungId } : undefined });
    if (gate ?? rungId) openPanel(api);
  };
  open();
  addEventListener('popstate', open);
  api.on('setCurrentStory', ({ storyId }: { storyId: string }) => {
    if (current && storyId !== current) update({ page: undefined });
    current = storyId;
  });
}

/** With no choices, the panel is closed. */
export function writeAddress(api: API, choices?: Pick<Choices, 'rungId' | 'page' | 'view'>): void {
  const { rungId, view } = choices ?? {};
  const [written, gate] = [readAddress(), choices && (choices.page ?? 'story')];
  if (written.rungId !== rungId || written.gate !== gate || written.view !== view)
    api.applyQueryParams({ rung: rungId && escaped(rungId), gate, gateView: view && escaped(view) }, { replace: true });
}
