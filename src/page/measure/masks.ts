import { queryAll } from '../dom/tree';
import { restyle } from '../dom/undo';

/** Transparent where it stands, so that nothing moves and what is drawn over it stays in the picture. */
export const makeTransparent = (element: Element): void => restyle(element, { transition: 'none', opacity: '0' });

export function applyMasks(selectors: string[]): Set<Element> {
  const masked = new Set(selectors.flatMap((selector) => queryAll(selector)));
  masked.forEach(makeTransparent);
  return masked;
}
