import type { API } from 'storybook/manager-api';
import type { Choices } from '../panel/types';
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
function readAddress(): { storyId: string; rungId?: string; gate?: string } {
  const query = new URLSearchParams(location.search);
  const [rung, storyId = ''] = [query.get('rung'), query.get('path')?.split('/').at(-1)];
  return { storyId, rungId: rung ? unescaped(rung) : undefined, gate: query.get('gate') ?? undefined };
}

/** Opens what the address names, at the start and after Back or Forward. Any other way to a story leaves the run's page. */
export function followAddress(api: API): void {
  let current = '';
  const open = (): void => {
    const { storyId, rungId, gate } = readAddress();
    current = storyId;
    const page = gate === 'review' || gate === 'parity' ? gate : undefined;
    update({ rungId, page, linked: rungId ? { storyId, rungId } : undefined });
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
export function writeAddress(api: API, choices?: Pick<Choices, 'rungId' | 'page'>): void {
  const [written, rungId, gate] = [readAddress(), choices?.rungId, choices && (choices.page ?? 'story')];
  if (written.rungId !== rungId || written.gate !== gate)
    api.applyQueryParams({ rung: rungId && escaped(rungId), gate }, { replace: true });
}
