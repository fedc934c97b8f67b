import type { SidebarMark } from '../../model/panel';
import { ADDON_ID, toStatus } from '../../model/panel';
/** A manager whose status store has timed out can no longer write to it, but still hears what the server writes. */
export async function markSidebar(marks: SidebarMark[]): Promise<void> {
  const store = (await import('storybook/internal/core-server')).experimental_getStatusStore(ADDON_ID);
  store.unset();
  store.set(marks.map(toStatus));
}
