import { unnoticed } from '../activity';

const undos: (() => void)[] = [];

export const onUndo = (undo: () => void): void => void undos.push(undo);

export function undoAll(): void {
  for (const undo of undos.splice(0).reverse()) undo();
}

/** Overrides inline styles until the rung is over. */
export function restyle(element: Element, styles: Record<string, string>): void {
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return;
  const { style } = element;
  unnoticed(() => {
    for (const [property, value] of Object.entries(styles)) {
      const before = [style.getPropertyValue(property), style.getPropertyPriority(property)] as const;
      if (before[0] === value && before[1]) continue;
      style.setProperty(property, value, 'important');
      onUndo(() => style.setProperty(property, ...before));
    }
  });
}
