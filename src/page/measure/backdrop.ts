import { alphaOf } from '../../model/colour';
import type { Size } from '../../model/geometry';
import { restyle } from '../dom/undo';
import { paintOf } from './box-paint';
import { storyRoot } from './find-component';

/** CSS pixels of the page that may show around a backdrop, as Storybook's padded layout leaves. */
const MARGIN = 32;

export const isBackdrop = ({ width, height }: Size): boolean =>
  width >= innerWidth - 2 * MARGIN && height >= innerHeight - 2 * MARGIN;

function fillOf(element: Element): string | undefined {
  const style = getComputedStyle(element);
  const box = element.getBoundingClientRect();
  const paint = paintOf(style, box);
  const isFlat =
    paint?.fill &&
    alphaOf(paint.fill) === 1 &&
    !paint.image &&
    !paint.strokes?.some((stroke) => stroke && alphaOf(stroke.colour)) &&
    !paint.outline &&
    !paint.shadows &&
    !paint.radii?.some(Boolean);
  return isBackdrop(box) && isFlat && style.opacity === '1' && style.filter === 'none' ? paint.fill : undefined;
}

/** Gives the page the colour of a flat backdrop that fills the viewport, so that it is cropped away as the page is. */
export function spreadBackdrop(): void {
  const wrappers: Element[] = [document.documentElement, document.body];
  for (
    let element: Element | undefined = storyRoot();
    element?.firstElementChild;
    element = element.childElementCount === 1 ? element.firstElementChild : undefined
  ) {
    const fill = fillOf(element);
    if (fill) {
      for (const wrapper of wrappers) restyle(wrapper, { transition: 'none', 'background-color': fill });
      return;
    }
    wrappers.push(element);
  }
}
