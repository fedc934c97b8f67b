import { allRoots, queryAll, sheetsIn } from './dom/tree';
import { UNREAD } from './measure/styles';

/** Frameworks number these by what was rendered before. What a style makes of them is read from the styles. */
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
    .map(withoutIds)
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

/** With the unread ones, all that says how a box and its text are painted. */
const PAINTED = [
  ...['color', 'background', 'border-color', 'border-style', 'border-width', 'border-radius', 'box-shadow', 'outline'],
  ...['opacity', 'visibility', 'font', 'letter-spacing', 'text-decoration', 'text-transform', 'text-shadow', 'content'],
  ...['fill', 'stroke', 'transform', 'rotate', 'translate', 'scale', 'filter', 'z-index', 'accent-color'],
  ...Object.keys({ ...UNREAD.outline, ...UNREAD.colour }),
];
/** A pseudo-element has no box to read. */
const PLACED = ['inset', 'width', 'height'];

const withoutIds = (text: string): string => text.replace(/url\(["']?#[^)]*\)/g, '');

function stylesOf(element: Element): string[] {
  const read = (style: CSSStyleDeclaration, names: string[]): string =>
    withoutIds(names.map((name) => style.getPropertyValue(name)).join(';'));
  const pseudos = ['::before', '::after']
    .map((name) => getComputedStyle(element, name))
    .filter(({ content }) => content !== 'none');
  return [read(getComputedStyle(element), PAINTED), ...pseudos.map((style) => read(style, [...PAINTED, ...PLACED]))];
}

function contentOf(element: Element): unknown[] {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [
    element.localName,
    [x, y, width, height],
    stylesOf(element),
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

/** Undefined for a sheet from another origin, which no script can read or change. */
function ownRulesOf(sheet: CSSStyleSheet | null): CSSRule[] | undefined {
  try {
    return [...(sheet?.cssRules ?? [])];
  } catch {
    return undefined;
  }
}

const withImported = (sheet: CSSStyleSheet | null): (CSSStyleSheet | null)[] => [
  sheet,
  ...(ownRulesOf(sheet) ?? []).flatMap((rule) => (rule instanceof CSSImportRule ? withImported(rule.styleSheet) : [])),
];

const enabledSheetsIn = (root: Document | ShadowRoot): CSSStyleSheet[] =>
  sheetsIn(root).filter(({ disabled }) => !disabled);

const rulesIn = (sheets: CSSStyleSheet[]): (CSSRule[] | undefined)[] => sheets.flatMap(withImported).map(ownRulesOf);

const allAttributesOf = ({ attributes, classList }: Element): string[] =>
  [
    ...[...attributes]
      .filter(({ name, value }) => name !== 'class' && (value || name !== 'style'))
      .map(({ name, value }) => `${name}=${value}`),
    ...classList,
  ].sort();

const markupOfPage = (): unknown[] => [
  [document.documentElement, document.body].map(allAttributesOf),
  [...document.documentElement.children].map((child) =>
    child === document.head ? '' : child === document.body ? child.innerHTML : child.outerHTML,
  ),
];

/** The markup and the style rules, also those that show only under other styles. Null if some cannot be read. */
export function readMarkupAndRules(): string | null {
  const roots = allRoots();
  const sheets = roots.flatMap(enabledSheetsIn);
  const rules = rulesIn([...new Set(sheets)]);
  if (rules.includes(undefined)) return null;
  return JSON.stringify([
    markupOfPage(),
    roots.map((root) => root instanceof ShadowRoot && root.innerHTML),
    sheets.map(({ media }) => media.mediaText),
    rules.flat().map((rule) => rule?.cssText),
  ]);
}

/** The markup, style rules and fonts that the page is drawn from. Undefined if it may be drawn from anything else. */
export function readSource(): string | undefined {
  const sheets = enabledSheetsIn(document);
  const rules = rulesIn(sheets).flatMap((own) => own ?? []);
  if (rules.length > MAX_RULES || !isDrawnFromSource()) return undefined;
  return JSON.stringify([
    markupOfPage(),
    sheets.map(({ href, media }) => [href, media.mediaText]),
    rules.map(({ cssText }) => cssText),
    [...document.fonts].map(({ family, weight, style }) => [family, weight, style]),
    location.hash,
  ]);
}
