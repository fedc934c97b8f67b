import { restyle } from '../dom/undo';
import { findComponent, storyRoot } from './find-component';
import { drawnExtent } from './paint';
import { readScene } from './scene';

/** Lays the component out at `width`. Unless `always`, only if it would otherwise fill the page. Returns the width that it got. */
export function layOutAt({
  width,
  height,
  always,
}: {
  width: number;
  height?: number;
  always: boolean;
}): number | null {
  const root = storyRoot();
  const [component] = findComponent(readScene());
  if (!component) return null;
  const widthOf = (element: Element): number => element.getBoundingClientRect().width;
  const [rootWidth, ownWidth] = [widthOf(root), widthOf(component.element)];

  const probe = root.animate(
    { width: `${rootWidth + 16}px`, boxSizing: 'border-box', maxWidth: 'none' },
    { fill: 'both' },
  );
  const fills = widthOf(component.element) >= ownWidth + 15;
  probe.cancel();
  if (!fills && !always) return null;

  const { paddingLeft, paddingRight } = getComputedStyle(root);
  const around = fills ? rootWidth - ownWidth : parseFloat(paddingLeft) + parseFloat(paddingRight);
  // An export holds the component's shadow too, if it is taller than the component.
  const extent = drawnExtent(component) ?? component.box;
  const shadow =
    !always && height !== undefined && Math.abs(extent.height - height) < Math.abs(component.box.height - height)
      ? extent.width - component.box.width
      : 0;
  restyle(root, { width: `${width - shadow + around}px`, 'box-sizing': 'border-box', 'max-width': 'none' });
  return width - shadow;
}
