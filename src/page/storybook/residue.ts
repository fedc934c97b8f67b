import { sheetsIn } from '../dom/tree';
import { afterCall } from '../after-call';

const OWN_NODES =
  '#storybook-root, #storybook-docs, #scripts-root, .sb-wrapper, style[id^=addon-backgrounds], style[id^=addon-outline]';
/** CSS-in-JS libraries name each rule after its content, so one story's rules cannot restyle another. */
const HASHED_STYLES = 'style[data-emotion], style[data-styled], style[data-css-hash], #_goober';
/** Storybook and the frameworks set these as they render. */
const OWN_GLOBALS = /^(STORYBOOK_|IS_REACT_ACT|__(STORYBOOK|REACT|VUE|ZONE|SVELTE|NG|VITE|PW|PLAYWRIGHT))/i;

/** Counts the calls whose effect can be neither seen nor undone. */
let lastingCalls = 0;

function styleSignature(): string {
  const sheets = sheetsIn(document).filter(
    ({ ownerNode }) => !(ownerNode instanceof Element && ownerNode.closest(`${OWN_NODES}, ${HASHED_STYLES}`)),
  );
  // Reading the rules of a linked sheet from another origin throws.
  return sheets.map((sheet) => sheet.href ?? sheet.cssRules.length).join() + document.fonts.size;
}

const strayNodes = (): number =>
  [...document.body.children, ...document.documentElement.children]
    .filter((child) => !child.matches(`${OWN_NODES}, head, body`))
    .reduce((count, child) => count + 1 + child.getElementsByTagName('*').length, 0);

const globalNames = (): string[] => Object.keys(window).filter((name) => !OWN_GLOBALS.test(name));

function keepGlobals(): () => void {
  const before = new Set(globalNames());
  return () => globalNames().forEach((name) => before.has(name) || Reflect.deleteProperty(window, name));
}

/** All that a story can leave behind and that a reset cannot put back, as far as it can be seen. */
const signature = (): string =>
  JSON.stringify([
    lastingCalls,
    styleSignature(),
    strayNodes(),
    globalNames(),
    document.cookie,
    location.hash,
    history.length,
  ]);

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
  /** Something is left that cannot be reset. */
  lasting: boolean;
  /** Bytes of script memory in use. */
  heap: number;
}

/** Notes the page as it is before any story of its file. The result puts back what it can and reports the rest. */
export function rememberPristinePage(): () => Residue {
  afterCall(IDBFactory.prototype, 'open', () => lastingCalls++);
  afterCall(CustomElementRegistry.prototype, 'define', () => lastingCalls++);
  afterCall(CSS, 'registerProperty', () => lastingCalls++);
  const before = signature();
  const restores = [
    keepAttributes(document.documentElement),
    keepAttributes(document.body),
    keepGlobals(),
    keepStorage(localStorage),
    keepStorage(sessionStorage),
  ];
  return () => {
    for (const restore of restores) restore();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    getSelection()?.removeAllRanges();
    if (scrollX || scrollY) scrollTo({ left: 0, top: 0, behavior: 'instant' });
    return {
      heap: (performance as { memory?: { usedJSHeapSize: number } }).memory?.usedJSHeapSize ?? 0,
      lasting: signature() !== before,
    };
  };
}
