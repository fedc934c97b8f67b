import { alphaOf } from '../../model/colour';
import { restyle } from '../dom/undo';
import { paintOf } from './box-paint';
import { storyRoot } from './find-component';

/** CSS pixels of the page that may show around a backdrop, as Storybook's padded layout leaves. */
const MARGIN = 32;

function fillOf(element: Element): string | undefined {
  const style = getComputedStyle(element);
  const box = element.getBoundingClientRect();
  const paint = paintOf(style, box);
  const covers = box.width >= innerWidth - 2 * MARGIN && box.height >= innerHeight - 2 * MARGIN;
  const isFlat =
    paint?.fill &&
    alphaOf(paint.fill) === 1 &&
    !paint.image &&
    !paint.strokes &&
    !paint.shadows &&
    !paint.radii?.some(Boolean);
  return covers && isFlat && style.opacity === '1' && style.filter === 'none' ? paint.fill : undefined;
}

/** Gives the page the colour of a flat backdrop that fills the viewport, so that it is cropped away as the page is. Returns whether there is one. */
export function spreadBackdrop(): boolean {
  const wrappers: Element[] = [document.documentElement, document.body];
  for (
    let element: Element | undefined = storyRoot();
    element?.firstElementChild;
    element = element.childElementCount === 1 ? element.firstElementChild : undefined
  ) {
    const fill = fillOf(element);
    if (fill) {
      for (const wrapper of wrappers) restyle(wrapper, { transition: 'none', 'background-color': fill });
      return true;
    }
    wrappers.push(element);
  }
  return false;
}
