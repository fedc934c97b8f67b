import type { ProjectAnnotations, Renderer } from 'storybook/internal/types';
import { addons } from 'storybook/preview-api';
import { findComponent } from '../src/page/measure/find-component';
import { readScene } from '../src/page/measure/scene';
import { OVERLAY_EVENT, type Overlay } from './overlay-event';

const OVERLAY_ID = 'design-gate-overlay';

let overlay: Overlay = null;

/** Only the manager asks for it, and a capture has no manager. It lies outside the body, clear of the story's CSS. */
function draw(): void {
  document.getElementById(OVERLAY_ID)?.remove();
  const [component] = overlay ? findComponent(readScene()) : [];
  if (!overlay || !component) return;
  const { x, y } = component.element.getBoundingClientRect();
  const image = Object.assign(document.createElement('img'), {
    id: OVERLAY_ID,
    alt: '',
    srcset: `${overlay.url} ${overlay.scale}x`,
  });
  image.style.cssText = `all: initial; position: fixed; z-index: 2147483647; pointer-events: none; opacity: ${overlay.opacity}; left: ${x + overlay.offset.x}px; top: ${y + overlay.offset.y}px`;
  document.documentElement.append(image);
}

let listening = false;

const annotations: ProjectAnnotations<Renderer> = {
  beforeAll() {
    if (listening || typeof document === 'undefined') return;
    listening = true;
    addons.getChannel().on(OVERLAY_EVENT, (next: Overlay) => {
      overlay = next;
      draw();
    });
    for (const event of ['resize', 'scroll']) addEventListener(event, () => overlay && draw(), { passive: true });
  },
};

export default annotations;
