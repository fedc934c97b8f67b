import type { ElementFacts } from '../../model/capture';
import { round } from '../../model/geometry';
import { nameOf, tidy } from '../dom/describe';
import { allRoots, childNodesOf, sheetsIn } from '../dom/tree';
import { COLOUR_FUNCTION, hexOf } from './colours';
import type { Part } from './scene';

const MAX_ELEMENTS = 2000;
const MAX_TEXT = 400;

/** The properties that the critic can quote, each with the value that is not worth storing. */
const BOX_STYLES: Record<string, string> = {
  'background-color': '#00000000',
  'background-image': 'none',
  'border-radius': '0px',
  'box-shadow': 'none',
  opacity: '1',
  padding: '0px',
  margin: '0px',
  gap: 'normal',
  transform: 'none',
  filter: 'none',
  'text-decoration-line': 'none',
  'flex-direction': 'row',
  'align-items': 'normal',
  'justify-content': 'normal',
  'z-index': 'auto',
};
const TEXT_STYLES: Record<string, string> = {
  color: '',
  'font-family': '',
  'font-size': '',
  'font-weight': '',
  'font-style': 'normal',
  'line-height': 'normal',
  'letter-spacing': 'normal',
  'text-transform': 'none',
  'text-align': 'start',
  'text-shadow': 'none',
};
const SHAPE_STYLES: Record<string, string> = { fill: 'none', stroke: 'none', 'stroke-width': '1px' };

function ownText({ element, texts }: Part): string {
  const typed = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (typed)
    return element.type === 'password' || element.type === 'checkbox' || element.type === 'radio'
      ? ''
      : element.value || element.placeholder;
  return tidy(texts.map(({ data }) => data).join(''));
}

const spacedText = ({ element }: Part): string =>
  tidy(
    childNodesOf(element)
      .map((node) => (node instanceof Text ? node.data : node instanceof HTMLBRElement ? ' ' : ''))
      .join(''),
  );

function stylesOf(part: Part, hasText: boolean): Record<string, string> {
  const { style, element } = part;
  const read = (property: string): string =>
    style
      .getPropertyValue(property)
      .replace(COLOUR_FUNCTION, hexOf)
      .replace(/url\("[^"]*?([^"/?]{0,40})(\?[^"]*)?"\)/g, 'url($1)');
  const wanted = {
    ...BOX_STYLES,
    ...(hasText && TEXT_STYLES),
    ...(element instanceof SVGGeometryElement && SHAPE_STYLES),
  };
  const styles = Object.fromEntries(
    Object.entries(wanted)
      .map(([property, plain]) => [property, read(property), plain])
      .filter(([, value, plain]) => value !== plain),
  ) as Record<string, string>;

  const sides = ['border-top', 'border-right', 'border-bottom', 'border-left'];
  for (const side of style.border ? ['border'] : sides) if (!read(side).startsWith('0px')) styles[side] = read(side);
  if (style.outlineStyle !== 'none') styles.outline = read('outline');
  if (style.visibility !== 'visible') styles.visibility = style.visibility;
  if (element instanceof HTMLImageElement && !element.src.startsWith('data:'))
    styles.src = element.src.split('?')[0]?.split('/').at(-1) ?? '';
  if (element instanceof HTMLInputElement && element.checked) styles.checked = 'true';
  return styles;
}

/** The selectors of the rules that declare custom properties. */
function tokenScopes(): string[] {
  const selectorsIn = (rules: CSSRuleList): string[] =>
    [...rules].flatMap((rule) => [
      ...(rule instanceof CSSStyleRule && /(^|; )--/.test(rule.style.cssText) && !/[*&]/.test(rule.selectorText)
        ? [rule.selectorText]
        : []),
      ...(rule instanceof CSSGroupingRule ? selectorsIn(rule.cssRules) : []),
    ]);
  const sheets = allRoots().flatMap(sheetsIn);
  return sheets
    .filter(({ href }) => !href || href.startsWith(location.origin))
    .flatMap((sheet) => selectorsIn(sheet.cssRules));
}

export function tokensOf(element: Element): Record<string, string> {
  const tokens: Record<string, string> = {};
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  for (const [name, values] of element.computedStyleMap()) {
    const value = name.startsWith('--') ? String([...values][0] ?? '').trim() : '';
    if (!value || value.length > 64) continue;
    if (/^[\d.]+rem$/.test(value)) tokens[name] = `${parseFloat(value) * rem}px`;
    else tokens[name] = CSS.supports('color', value) && value !== 'currentcolor' ? hexOf(value) : value;
  }
  return tokens;
}

/** The rendered elements, from the body on, with the styles that the critic compares. */
export function readElements(parts: Part[]): ElementFacts[] {
  const listed = parts.slice(0, MAX_ELEMENTS);
  const [body] = listed;
  const indexOf = new Map(listed.map((part, index) => [part, index]));
  const scopes = ['[style*="--"]', ...new Set(tokenScopes())].join(',');
  const inScope = new Map<Part | undefined, Record<string, string>>();

  return listed.map((part) => {
    const inherited = inScope.get(part.parent) ?? {};
    const tokens =
      part === body || part.element.shadowRoot || part.element.matches(scopes) ? tokensOf(part.element) : inherited;
    inScope.set(part, tokens);
    const declared =
      tokens === inherited ? [] : Object.entries(tokens).filter(([name, value]) => inherited[name] !== value);
    const text = ownText(part);
    const spaced = part.texts.length > 1 ? spacedText(part) : text;
    const { x, y, width, height } = part.box;
    return {
      parent: (part.parent && indexOf.get(part.parent)) ?? -1,
      name: part === body ? 'body' : nameOf(part.element),
      text: text.slice(0, MAX_TEXT) || undefined,
      spaced: spaced === text ? undefined : spaced.slice(0, MAX_TEXT),
      box: { x: round(x, 2), y: round(y, 2), width: round(width, 2), height: round(height, 2) },
      styles: stylesOf(part, !!text),
      tokens: declared.length ? Object.fromEntries(declared) : undefined,
    };
  });
}
