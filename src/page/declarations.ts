import { lastMeasured } from './measure';
import { COLOUR_FUNCTION, hexOf } from './measure/colours';

export interface Declared {
  name: string;
  value: string;
}

/** In a left-to-right, horizontal page. */
const SIDES: Record<string, string> = {
  'inline-start': 'left',
  'inline-end': 'right',
  'block-start': 'top',
  'block-end': 'bottom',
};
const physical = (name: string): string => name.replace(/(inline|block)-(start|end)/, (side) => SIDES[side] ?? side);

/** One spelling for a value, however a minifier or an author writes it. */
function normalised(value: string): string {
  const text = value.trim().toLowerCase();
  if (CSS.supports('color', text) && !/var\(|^(currentcolor|inherit|initial|unset)$/.test(text)) return hexOf(text);
  return text
    .replace(COLOUR_FUNCTION, hexOf)
    .replace(/["'\s]/g, '')
    .replace(/(?<![\w.])0(?=\.)/g, '');
}

/** The value that a declaration gives each longhand. It is null where the browser cannot read it, as in Sass. */
export function longhandsOf({ name, value }: Declared): Record<string, string | null> {
  if (name.startsWith('--')) return { [name]: /[$@]|#\{/.test(value) ? null : normalised(value) };
  const { style } = document.createElement('div');
  style.setProperty(name, value);
  const isRead = style.length > 0;
  if (!isRead) style.setProperty(name, 'inherit');
  // A shorthand with a token in it has no longhands until it is used.
  return Object.fromEntries(
    [...style].map((one) => [physical(one), isRead ? normalised(style.getPropertyValue(one) || value) : null]),
  );
}

export const expandAll = (declarations: Declared[]): Record<string, string | null>[] => declarations.map(longhandsOf);

export const elementAt = (index: number): Element | undefined => lastMeasured().listed[index]?.element;

/** Whether the element's `style` attribute gives a longhand the value that it has. */
export function isInline({ element, longhand }: { element: number; longhand: string }): boolean {
  const own = elementAt(element);
  const value = own instanceof HTMLElement && own.style.getPropertyValue(longhand);
  return !!value && value === getComputedStyle(own).getPropertyValue(longhand);
}

/** An element's classes, and its values for some longhands. */
export function readElement({
  element,
  pseudo,
  longhands,
}: {
  element: number;
  pseudo?: string;
  longhands: string[];
}): { classes: string[]; values: string[] } {
  const own = elementAt(element) ?? document.body;
  const style = getComputedStyle(own, pseudo);
  return { classes: [...own.classList], values: longhands.map((name) => normalised(style.getPropertyValue(name))) };
}
