import { unnoticed } from '../activity';

const undos: (() => void)[] = [];

export const onUndo = (undo: () => void): void => void undos.push(undo);

function undoFrom(first: number): void {
  for (const undo of undos.splice(first).reverse()) undo();
}

export const undoAll = (): void => undoFrom(0);

/** Returns a function that undoes all that is done from now on. */
export function checkpoint(): () => void {
  const { length } = undos;
  return () => undoFrom(length);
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
