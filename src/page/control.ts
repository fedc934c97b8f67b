// Where an action with no selector goes: to the component's own control.
import { area, centreOf, holds, type Box, type Point } from '../model/geometry';
import { findComponent } from './measure/find-component';
import { readScene, subtree, type Part } from './measure/scene';

const CONTROL = 'a[href], button, input:not([type=hidden]), select, textarea, summary, [contenteditable], [tabindex]';
const FIELD = 'input, select, textarea';
/** CSS pixels. A smaller control is hidden behind what stands for it, as a checkbox's input often is. */
const LEAST_SIDE = 4;
/** How far into a box the pointer goes where a control lies in its middle. */
const INSET = 4;

function read(): { component: Part[]; controls: Part[] } {
  const component = findComponent(readScene());
  // A control that paints nothing is passed over on the way to the component.
  const around: Part[] = [];
  for (let at = component[0]?.parent; at; at = at.parent) around.push(at);
  const inside = component.flatMap(subtree).filter(({ element }) => element.matches(CONTROL));
  const wrapping = around.filter(({ element }) => element.matches(`:is(${CONTROL}):not([tabindex="-1"])`));
  return { component, controls: [...inside.filter(({ element }) => !element.matches('[tabindex="-1"]')), ...wrapping] };
}

/** Gives the focus to the first control that takes it. A disabled component has none, and stays as it is. */
export function focusControl(): void {
  for (const { element } of read().controls) {
    if (element instanceof HTMLElement || element instanceof SVGElement) element.focus({ preventScroll: true });
    if (element.matches(':focus, :focus-within')) return;
  }
}

/** A point of the viewport on the component's field or main control, or else on the component and on none of its buttons. */
export function pointOnControl(): Point | undefined {
  const { component: [whole] = [], controls } = read();
  if (!whole) return undefined;
  const shown = controls.filter(({ box, visible }) => visible && Math.min(box.width, box.height) >= LEAST_SIDE);
  const main = shown.find(({ element, box }) => element.matches(FIELD) || area(box) >= area(whole.box) / 2);
  const { element } = main && holds(whole.box, main.box) ? main : whole;
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { x, y, width, height } = element.getBoundingClientRect();
  const middle = centreOf({ x, y, width, height });
  const isOver = (box: Box): boolean => holds(box, { ...centreOf(whole.box), width: 0, height: 0 }, 0);
  return main || !shown.some(({ box }) => isOver(box)) ? middle : { x: x + INSET, y: middle.y };
}
