import { area, type Box } from '../../model/geometry';
import { contains, elementAt } from '../dom/tree';
import { visibleBox, type Part } from '../measure/scene';

const CONTROL =
  'button, a[href], input, select, textarea, summary, [role=button], [role=link], [role=checkbox], [role=radio], [role=switch], [role=tab], [role=menuitem], [role=option], [role=combobox]';

/** The parts that a user can get at: all of them, or those in the modal that is open. */
export function reachable(parts: Part[]): Part[] {
  const modal = parts.findLast(({ element, visible }) => visible && element.matches(':modal, [aria-modal=true]'));
  return parts.filter(
    ({ element, visible }) => visible && (!modal || contains(modal.element, element)) && !element.closest('[inert]'),
  );
}

/** Screen-reader-only controls are a pixel in size, and are not seen. */
export const controlsAmong = (parts: Part[]): Part[] =>
  parts.filter((part) => part.element.matches(CONTROL) && area(visibleBox(part)) > 4);

/** The element that covers the middle of `box`, if that is neither inside `element` nor around it. */
export function coveringElement(element: Element, box: Box, viewport: Box): Element | undefined {
  const top = elementAt(box.x + box.width / 2 - viewport.x, box.y + box.height / 2 - viewport.y);
  return top && !contains(top, element) && !contains(element, top) ? top : undefined;
}
