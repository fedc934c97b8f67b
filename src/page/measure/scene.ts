import { area, bottom, fromEdges, intersect, right, type Box } from '../../model/geometry';
import { childNodesOf } from '../dom/tree';

/** A rendered element. Boxes are on the page, in CSS pixels. */
export interface Part {
  element: Element;
  style: CSSStyleDeclaration;
  parent?: Part;
  children: Part[];
  box: Box;
  /** What its ancestors' overflow lets it paint in. */
  clip: Box;
  opacity: number;
  visible: boolean;
  /** Its own text nodes that are not white space. */
  texts: Text[];
}

export interface Scene {
  body: Part;
  parts: Part[];
  page: Box;
  viewport: Box;
}

const EVERYWHERE = fromEdges(-1e7, -1e7, 1e7, 1e7);
export const TOP_LAYER = ':modal, :popover-open';

/** In a right-to-left page that overflows, the scroll position counts from the right end. */
function scrollOrigin(): { x: number; y: number } {
  const { scrollWidth, clientWidth } = document.scrollingElement ?? document.documentElement;
  return {
    x: scrollX + (getComputedStyle(document.body).direction === 'rtl' ? scrollWidth - clientWidth : 0),
    y: scrollY,
  };
}

let origin = { x: 0, y: 0 };
export const onPage = ({ x, y, width, height }: DOMRect): Box => ({ x: x + origin.x, y: y + origin.y, width, height });

/** The body's overflow belongs to the viewport, unless the root has one of its own. */
export const ownsOverflow = (element: Element): boolean =>
  element !== document.body || getComputedStyle(document.documentElement).overflow !== 'visible';

export function innerClip({ style, box, clip, element }: Part): Box {
  if (!ownsOverflow(element) || style.display === 'contents' || style.display === 'inline') return clip;
  const contained = /paint|strict|content/.test(style.contain);
  const across = contained || style.overflowX !== 'visible' ? box : EVERYWHERE;
  const down = contained || style.overflowY !== 'visible' ? box : EVERYWHERE;
  return intersect(clip, fromEdges(across.x, down.y, right(across), bottom(down)));
}

const holdsFixed = ({ style }: Part): boolean =>
  style.transform !== 'none' || style.filter !== 'none' || /paint|layout|strict|content/.test(style.contain);

/** The ancestor whose overflow applies: a positioned element escapes those below its containing block. */
export function clippingParent(
  element: Element,
  style: CSSStyleDeclaration,
  parent: Part | undefined,
): Part | undefined {
  const { position } = style;
  if (position !== 'absolute' && position !== 'fixed') return parent;
  if (element.matches(TOP_LAYER)) return undefined;
  let holder = parent;
  while (holder && !holdsFixed(holder) && (position === 'fixed' || holder.style.position === 'static'))
    holder = holder.parent;
  return holder;
}

export function readScene(): Scene {
  origin = scrollOrigin();
  const parts: Part[] = [];
  const visit = (element: Element, style: CSSStyleDeclaration, parent?: Part): Part => {
    const holder = clippingParent(element, style, parent);
    const inherited = !parent || (!holder && element.matches(TOP_LAYER)) ? 1 : parent.opacity;
    const opacity = inherited * Number(style.opacity);
    // A closed <details> keeps boxes for content that it does not paint.
    const shown = style.display === 'contents' || element.checkVisibility();
    const part: Part = {
      element,
      style,
      parent,
      opacity,
      children: [],
      texts: [],
      box: onPage(element.getBoundingClientRect()),
      clip: holder ? innerClip(holder) : EVERYWHERE,
      visible: shown && opacity > 0 && style.visibility === 'visible',
    };
    parts.push(part);
    for (const node of childNodesOf(element)) {
      if (node instanceof Text && node.data.trim() && !element.matches('details:not([open]), textarea'))
        part.texts.push(node);
      if (!(node instanceof Element)) continue;
      const childStyle = getComputedStyle(node);
      if (childStyle.display !== 'none') part.children.push(visit(node, childStyle, part));
    }
    return part;
  };
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return {
    body: visit(document.body, getComputedStyle(document.body)),
    parts,
    page: { x: 0, y: 0, width: Math.max(scrollWidth, innerWidth), height: Math.max(scrollHeight, innerHeight) },
    viewport: { ...origin, width: innerWidth, height: innerHeight },
  };
}

export const visibleBox = (part: Part): Box => intersect(part.box, part.clip);

export const subtree = (part: Part): Part[] => [part, ...part.children.flatMap(subtree)];

/** The boxes of an element's own text, one for each line, as far as they can be seen. */
export function lineBoxes(part: Part): Box[] {
  if (!part.visible || !part.texts.length) return [];
  const range = document.createRange();
  const clip = innerClip(part);
  return part.texts.flatMap((text) => {
    range.selectNodeContents(text);
    return [...range.getClientRects()].map((rect) => intersect(onPage(rect), clip)).filter((box) => area(box) > 1);
  });
}

export function contentBox({ box, style }: Part): Box {
  const inset = (side: 'Top' | 'Right' | 'Bottom' | 'Left'): number =>
    parseFloat(style[`border${side}Width`]) + parseFloat(style[`padding${side}`]);
  return fromEdges(
    box.x + inset('Left'),
    box.y + inset('Top'),
    right(box) - inset('Right'),
    bottom(box) - inset('Bottom'),
  );
}
