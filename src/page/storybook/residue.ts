import { afterCall } from '../after-call';

const OWN_NODES =
  '#storybook-root, #storybook-docs, .sb-wrapper, style[id^=addon-backgrounds], style[id^=addon-outline]';

let usedDatabase = false;

function styleSignature(): string {
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets].filter(
    ({ ownerNode }) => !(ownerNode instanceof Element && ownerNode.closest(OWN_NODES)),
  );
  // Reading the rules of a linked sheet from another origin throws.
  return sheets.map((sheet) => sheet.href ?? sheet.cssRules.length).join() + document.fonts.size;
}

const strayNodes = (): number =>
  [...document.body.children].filter((child) => !child.matches(OWN_NODES) && child.getClientRects().length > 0).length;

function keepAttributes(element: Element): () => void {
  const before = new Map([...element.attributes].map(({ name, value }) => [name, value]));
  // Storybook sets its own classes only when it believes that they change.
  const storybookClasses = (): string[] => [...element.classList].filter((name) => name.startsWith('sb-'));
  return () => {
    const kept = storybookClasses();
    for (const name of element.getAttributeNames()) if (!before.has(name)) element.removeAttribute(name);
    for (const [name, value] of before) if (element.getAttribute(name) !== value) element.setAttribute(name, value);
    if (!kept.length) return;
    element.classList.remove(...storybookClasses());
    element.classList.add(...kept);
  };
}

function keepStorage(storage: Storage): () => void {
  const before = Object.entries<string>(storage);
  return () => {
    if (storage.length) storage.clear();
    for (const [key, value] of before) storage.setItem(key, value);
  };
}

export interface Residue {
  /** A style sheet or a font has been added. */
  styled: boolean;
  /** Something is left that cannot be reset. */
  lasting: boolean;
  /** Bytes of script memory in use. */
  heap: number;
}

/** Notes the page as it is before any story. The result puts back what it can and reports the rest. */
export function rememberPristinePage(): () => Residue {
  afterCall(IDBFactory.prototype, 'open', () => (usedDatabase = true));
  const before = { styles: styleSignature(), strays: strayNodes(), cookie: document.cookie, url: location.hash };
  const restores = [
    keepAttributes(document.documentElement),
    keepAttributes(document.body),
    keepStorage(localStorage),
    keepStorage(sessionStorage),
  ];
  return () => {
    for (const restore of restores) restore();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    getSelection()?.removeAllRanges();
    if (scrollX || scrollY) scrollTo({ left: 0, top: 0, behavior: 'instant' });
    return {
      styled: styleSignature() !== before.styles,
      heap: (performance as { memory?: { usedJSHeapSize: number } }).memory?.usedJSHeapSize ?? 0,
      lasting:
        usedDatabase ||
        strayNodes() !== before.strays ||
        document.cookie !== before.cookie ||
        location.hash !== before.url,
    };
  };
}
