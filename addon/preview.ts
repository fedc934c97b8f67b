import type { Channel } from 'storybook/internal/channels';
import type { ProjectAnnotations, Renderer } from 'storybook/internal/types';
import { showOverlay } from './overlay';
import { OVERLAY_EVENT, type Overlay } from './overlay-event';

/** What `addons.getChannel()` gives, whose import path differs between Storybook 8 and 10. */
const channel = (): Channel | undefined =>
  (globalThis as { __STORYBOOK_ADDONS_CHANNEL__?: Channel }).__STORYBOOK_ADDONS_CHANNEL__;

let hideOverlay: (() => void) | null = null;

let listening = false;

const annotations: ProjectAnnotations<Renderer> = {
  beforeAll() {
    if (listening || typeof document === 'undefined') return;
    listening = true;
    // Only the manager asks for it, and a capture has no manager.
    channel()?.on(OVERLAY_EVENT, (overlay: Overlay) => {
      hideOverlay?.();
      hideOverlay = overlay && showOverlay(overlay);
    });
  },
};

export default annotations;
