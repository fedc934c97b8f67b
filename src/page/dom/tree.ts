import { afterCall } from '../after-call';

const shadowOf = new WeakMap<Element, ShadowRoot>();
const shadows = new Set<WeakRef<ShadowRoot>>();

/** Remembers shadow roots as they are made, which also reaches the closed ones. */
export function watchShadowRoots(found: (root: ShadowRoot) => void): void {
  afterCall(Element.prototype, 'attachShadow', (root) => {
    if (!(root instanceof ShadowRoot)) return;
    remember(root);
    found(root);
  });
}

function remember(root: ShadowRoot): void {
  if (shadowOf.has(root.host)) return;
  shadowOf.set(root.host, root);
  shadows.add(new WeakRef(root));
}

function shadowRootOf(element: Element): ShadowRoot | undefined {
  // A declarative root never passes through attachShadow.
  if (element.shadowRoot) remember(element.shadowRoot);
  return shadowOf.get(element);
}

export function allRoots(): (Document | ShadowRoot)[] {
  const roots: (Document | ShadowRoot)[] = [document];
  for (const reference of shadows) {
    const root = reference.deref();
    if (!root) shadows.delete(reference);
    else if (root.isConnected) roots.push(root);
  }
  return roots;
}

export const sheetsIn = (root: Document | ShadowRoot): CSSStyleSheet[] => [
  ...root.styleSheets,
  ...root.adoptedStyleSheets,
];

export const queryAll = <Found extends Element = Element>(selector: string): Found[] =>
  allRoots().flatMap((root) => [...root.querySelectorAll<Found>(selector)]);

/** Children as they are rendered: through shadow roots and slots. */
export function childNodesOf(element: Element): Node[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length ? assigned : [...(shadowRootOf(element) ?? element).childNodes];
}

function parentOf(node: Node): Element | null {
  const slot = node instanceof Element || node instanceof Text ? node.assignedSlot : null;
  return slot ?? node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : null);
}

export function* lineage(node: Node): Generator<Element> {
  for (let at = node instanceof Element ? node : parentOf(node); at; at = parentOf(at)) yield at;
}

export const closest = (node: Node, selector: string): Element | undefined =>
  [...lineage(node)].find((element) => element.matches(selector));
export const contains = (outer: Element, inner: Node): boolean => [...lineage(inner)].includes(outer);

export function activeElement(): Element | null {
  let active = document.activeElement;
  for (let inner; active && (inner = shadowRootOf(active)?.activeElement);) active = inner;
  return active;
}

/** The topmost element at a point of the viewport. */
export function elementAt(x: number, y: number): Element | null {
  let top = document.elementFromPoint(x, y);
  for (let inner; top && (inner = shadowRootOf(top)?.elementFromPoint(x, y)) && inner !== top;) top = inner;
  return top;
}
