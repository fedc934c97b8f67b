import { unnoticed } from '../activity';

/** Applies styles without a change to the document, which the page could observe. Returns the undo. */
export function override(element: Element, styles: Record<string, string>, pseudoElement?: string): () => void {
  const frame = Object.fromEntries(
    Object.entries(styles).map(([property, value]) => [
      property.startsWith('--') ? property : property.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase()),
      value,
    ]),
  );
  // Not through `animate`, which a page may have replaced.
  const animation = new Animation(new KeyframeEffect(element, [frame, frame], { fill: 'both', pseudoElement }));
  animation.persist();
  animation.finish();
  return () => animation.cancel();
}

/** Like `override`, which loses to `!important`. So a style that it leaves as it was is set inline too. */
export function force(element: Element, styles: Record<string, string>, pseudoElement?: string): () => void {
  if (pseudoElement || !(element instanceof HTMLElement)) return override(element, styles, pseudoElement);
  const computed = getComputedStyle(element);
  const before = Object.keys(styles).map((property) => computed.getPropertyValue(property));
  const cancel = override(element, styles);
  const stuck = Object.entries(styles).filter(
    ([property, value], at) => before[at] !== value && before[at] === computed.getPropertyValue(property),
  );
  if (!stuck.length) return cancel;
  const inline = element.getAttribute('style');
  unnoticed(() => stuck.forEach(([property, value]) => element.style.setProperty(property, value, 'important')));
  return () => {
    cancel();
    unnoticed(() => (inline === null ? element.removeAttribute('style') : (element.style.cssText = inline)));
  };
}

function pathTo(element: Element): string {
  const { parentElement, parentNode } = element;
  if (!parentNode || parentNode instanceof Document) return ':root';
  return `${parentElement ? pathTo(parentElement) : ':host'} > :nth-child(${[...parentNode.children].indexOf(element) + 1})`;
}

/** No animation reaches a placeholder, so it takes a rule. One that is important and in a layer wins over the page's. */
export function overridePlaceholder(field: Element, styles: Record<string, string>): () => void {
  const root = field.getRootNode();
  if (!(root instanceof Document || root instanceof ShadowRoot)) return () => undefined;
  const declarations = Object.entries(styles).map(([property, value]) => `${property}: ${value} !important;`);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`@layer { ${pathTo(field)}::placeholder { ${declarations.join(' ')} } }`);
  root.adoptedStyleSheets.push(sheet);
  return () => (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet));
}

/** Reads something while overrides hold. */
export function under<Result>(undos: (() => void)[], read: () => Result): Result {
  try {
    return read();
  } finally {
    for (const undo of undos.toReversed()) undo();
  }
}
