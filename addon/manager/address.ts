import type { API } from 'storybook/manager-api';
import type { Choices } from '../panel/types';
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

function readAddress(): Choices {
  const query = new URLSearchParams(location.search);
  const [rung, storyId = ''] = [query.get('rung'), query.get('path')?.split('/').at(-1)];
  const rungId = rung ? unescaped(rung) : undefined;
  return { rungId, linked: rungId ? { storyId, rungId } : undefined, reviewing: query.get('gate') === 'review' };
}

/** Opens what the address names, at the start and after Back or Forward. */
export function followAddress(): void {
  update(readAddress());
  addEventListener('popstate', () => update(readAddress()));
}

export function writeAddress(api: API, { rungId, reviewing = false }: Choices): void {
  const written = readAddress();
  if (written.rungId !== rungId || written.reviewing !== reviewing)
    api.applyQueryParams(
      { rung: rungId && escaped(rungId), gate: reviewing ? 'review' : undefined },
      { replace: true },
    );
}
