import { undoAll } from '../src/page/dom/undo';
import { spreadBackdrop } from '../src/page/measure/backdrop';
import { possibleComponents } from '../src/page/measure/find-component';
import { layOut } from '../src/page/measure/lay-out';
import { readScene } from '../src/page/measure/scene';
import type { Overlay } from './overlay-event';
/** Lays an image over the story and keeps it there, whatever moves the story. Returns the undo. */
export function showOverlay({
  url,
  scale,
  offset,
  opacity,
  layout = {},
  isBaseline,
}: NonNullable<Overlay>): () => void {
  const image = Object.assign(document.createElement('img'), {
    id: 'design-gate-overlay',
    alt: '',
    srcset: `${url} ${scale}x`,
  });
  image.style.cssText = `all: initial; position: fixed; z-index: 2147483647; pointer-events: none; opacity: ${opacity}`;
  // Outside the body, clear of the story's CSS.
  document.documentElement.append(image);

  let component: Element | undefined;
  let isOutdated = true;
  const edits = new MutationObserver(() => (isOutdated = true));
  edits.observe(document.documentElement, { subtree: true, childList: true, characterData: true });

  // A style sheet, a font or an animation can move the story with no event.
  let frame = requestAnimationFrame(function follow() {
    frame = requestAnimationFrame(follow);
    if (isOutdated) {
      isOutdated = false;
      undoAll();
      layOut(layout);
      if (isBaseline) spreadBackdrop();
      component = possibleComponents(readScene())[layout.component ?? 0]?.[0]?.element;
    }
    const { x = 0, y = 0 } = component?.getBoundingClientRect() ?? {};
    Object.assign(image.style, {
      left: `${x + offset.x}px`,
      top: `${y + offset.y}px`,
      display: component ? 'block' : 'none',
    });
  });

  return () => {
    cancelAnimationFrame(frame);
    edits.disconnect();
    image.remove();
    undoAll();
  };
}
