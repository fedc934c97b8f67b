import type { ProjectAnnotations, Renderer } from 'storybook/internal/types';
import { addons } from 'storybook/preview-api';
import { showOverlay } from './overlay';
import { OVERLAY_EVENT, type Overlay } from './overlay-event';

let hideOverlay: (() => void) | null = null;

let listening = false;

const annotations: ProjectAnnotations<Renderer> = {
  beforeAll() {
    if (listening || typeof document === 'undefined') return;
    listening = true;
    // Only the manager asks for it, and a capture has no manager.
    addons.getChannel().on(OVERLAY_EVENT, (overlay: Overlay) => {
      hideOverlay?.();
      hideOverlay = overlay && showOverlay(overlay);
    });
  },
};

export default annotations;
