import { allRoots, queryAll } from './dom/tree';

/** Frameworks number these by what was rendered before, and none of them paints. */
const GENERATED = /^(id|for|name|aria-|data-|href$|xlink:href$|form$|list$|popovertarget$)/;

function drawingOf(canvas: HTMLCanvasElement): string {
  try {
    return canvas.toDataURL();
  } catch {
    // It shows a picture from another origin.
    return '';
  }
}

/** The order of attributes and classes, and an emptied `class` or `style`, only tell of what was rendered before. */
const attributesOf = (element: Element): string[] =>
  [...element.attributes]
    .filter(({ name, value }) => !GENERATED.test(name) && (value || !/^(class|style)$/.test(name)))
    .map(({ name, value }) => name + (name === 'class' ? [...element.classList].sort().join() : value))
    .map((text) => text.replace(/url\(["']?#[^)]*\)/g, ''))
    .sort();

/** What a field shows that its attributes do not say. */
function stateOf(element: Element): unknown {
  if (element instanceof HTMLInputElement)
    return [element.value, element.checked, element.indeterminate, element.validity.valid];
  if (element instanceof HTMLTextAreaElement) return [element.value, element.validity.valid];
  if (element instanceof HTMLSelectElement)
    return [[...element.selectedOptions].map(({ index }) => index), element.validity.valid];
  return element instanceof HTMLImageElement && [element.currentSrc, element.naturalWidth];
}

function contentOf(element: Element): unknown[] {
  const { x, y, width, height } = element.getBoundingClientRect();
  const { color, backgroundColor, opacity, visibility } = getComputedStyle(element);
  return [
    element.localName,
    [x, y, width, height, color, backgroundColor, opacity, visibility],
    attributesOf(element),
    [...element.childNodes].map((node) => (node instanceof Text ? node.data : '')).join(''),
    element instanceof HTMLCanvasElement && drawingOf(element),
    stateOf(element),
  ];
}

/** What the page holds. It is far quicker than a screenshot, and enough to tell two renders of one story apart. */
export const readContents = (): string =>
  JSON.stringify(
    queryAll('*')
      .filter((element) => element.checkVisibility())
      .map(contentOf),
  );

/** These are drawn from more than their markup. */
const HAS_OWN_STATE = 'canvas, video, audio, iframe, object, embed, :modal, :popover-open, :user-valid, :user-invalid';
/** Reading more rules than this takes longer than a screenshot. */
const MAX_RULES = 2000;

const isDrawnFromSource = (): boolean =>
  allRoots().length === 1 &&
  !document.querySelector(`${HAS_OWN_STATE}, :focus, body :hover`) &&
  !document.getAnimations().length &&
  !getSelection()?.rangeCount &&
  !CSS.highlights.size &&
  // A custom element can have states that only selectors see.
  queryAll('*').every(({ localName, scrollLeft, scrollTop }) => !localName.includes('-') && !scrollLeft && !scrollTop);

/** No script can read or change the rules of a sheet from another origin. */
function rulesOf(sheet: CSSStyleSheet | null): CSSRule[] {
  try {
    return [...(sheet?.cssRules ?? [])].flatMap((rule) =>
      rule instanceof CSSImportRule ? [rule, ...rulesOf(rule.styleSheet)] : [rule],
    );
  } catch {
    return [];
  }
}

/** The markup, style rules and fonts that the page is drawn from. Undefined if it may be drawn from anything else. */
export function readSource(): string | undefined {
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets].filter(({ disabled }) => !disabled);
  const rules = sheets.flatMap(rulesOf);
  if (rules.length > MAX_RULES || !isDrawnFromSource()) return undefined;
  const attributes = ({ attributes: all, classList }: Element): string[] =>
    [
      ...[...all]
        .filter(({ name, value }) => name !== 'class' && (value || name !== 'style'))
        .map(({ name, value }) => `${name}=${value}`),
      ...classList,
    ].sort();
  return JSON.stringify([
    [document.documentElement, document.body].map(attributes),
    [...document.documentElement.children].map((child) =>
      child === document.head ? '' : child === document.body ? child.innerHTML : child.outerHTML,
    ),
    sheets.map(({ href, media }) => [href, media.mediaText]),
    rules.map(({ cssText }) => cssText),
    [...document.fonts].map(({ family, weight, style }) => [family, weight, style]),
    location.hash,
  ]);
}
