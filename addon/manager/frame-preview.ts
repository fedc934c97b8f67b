import type { RungResult } from '../../src/model/verdict';

const MARGIN = 16;

/** Scrolls the canvas to the capture: to its middle if it fits, and else to its top left corner. */
function reveal(canvas: HTMLElement, frame: HTMLElement, { capture }: RungResult): void {
  if (!capture) return;
  const [outer, inner] = [canvas.getBoundingClientRect(), frame.getBoundingClientRect()];
  const zoom = inner.width / frame.offsetWidth;
  const along = (axis: 'x' | 'y', side: 'width' | 'height'): number => {
    const spare = outer[side] - (capture[side] / capture.scale) * zoom;
    return inner[axis] + capture.origin[axis] * zoom - outer[axis] - Math.max(MARGIN, spare / 2);
  };
  canvas.scrollBy(along('x', 'width'), along('y', 'height'));
}

/**
 * Gives the preview the rung's screen, which `100vh`, what is fixed and media queries follow, and keeps the story in
 * view where the canvas is smaller. Returns the undo.
 */
export function frameAs(rung: RungResult): () => void {
  const { viewport, colorScheme } = rung;
  const sized = (side: 'width' | 'height'): string =>
    viewport ? `min-${side}: ${viewport[side]}px !important; max-${side}: ${viewport[side]}px !important;` : '';
  const style = document.createElement('style');
  // What is centred, and too large, overflows to a side that cannot be scrolled to.
  style.textContent = `#storybook-preview-iframe { ${sized('width')} ${sized('height')} color-scheme: ${colorScheme === 'dark' ? 'dark' : 'light'} }
#storybook-preview-wrapper { place-content: safe center; place-items: safe center }`;
  document.head.append(style);

  const [canvas, frame] = ['wrapper', 'iframe'].map((part) => document.getElementById(`storybook-preview-${part}`));
  const resizes = new ResizeObserver(() => canvas && frame && reveal(canvas, frame, rung));
  // Storybook's zoom resizes the frame's parent.
  for (const element of [canvas, frame?.parentElement]) if (element) resizes.observe(element);
  return () => {
    resizes.disconnect();
    style.remove();
  };
}
