import { PAINT_MARGIN } from '../../model/edges';
import { area, grow, intersect, move, union, type Box } from '../../model/geometry';
import type { Shadow } from '../../model/shape';
import { COLOUR_FUNCTION, hexOf, isVisibleColour } from './colours';
import { pseudosOf } from './pseudos';
import { lineBoxes, TOP_LAYER, type Part, type Scene } from './scene';

const DRAWS_ITSELF = 'svg, img, canvas, video, audio, iframe, embed, object, input, select, textarea, progress, meter';
const SIDES = ['Top', 'Right', 'Bottom', 'Left'] as const;

/** Each visible shadow of a computed list. */
export function shadowsIn(list: string): Shadow[] {
  if (list === 'none') return [];
  const colours = list.match(COLOUR_FUNCTION) ?? [];
  return list
    .replace(COLOUR_FUNCTION, '')
    .split(',')
    .flatMap((shadow, at) => {
      const [x = 0, y = 0, blur = 0, spread = 0] = (shadow.match(/-?[\d.]+(?=px)/g) ?? []).map(Number);
      const colour = colours[at] ?? 'black';
      return isVisibleColour(colour)
        ? [{ x, y, blur, spread, colour: hexOf(colour), inset: shadow.includes('inset') }]
        : [];
    });
}

export const outerShadows = (list: string): Shadow[] => shadowsIn(list).filter(({ inset }) => !inset);

export const dropShadows = ({ filter }: CSSStyleDeclaration): Shadow[] =>
  (filter.match(/drop-shadow\((?:[^()]|\([^()]*\))*\)/g) ?? [])
    .flatMap(outerShadows)
    .map((shadow) => ({ ...shadow, blur: shadow.blur * 2 }));

/** `reach` is how many blur radii the shadow is taken to extend. */
export const shadowBox = (box: Box, { x, y, blur, spread }: Shadow, reach: number): Box =>
  grow(move(box, x, y), blur * reach + spread);

export const hasOutline = (style: CSSStyleDeclaration): boolean =>
  style.outlineStyle !== 'none' && parseFloat(style.outlineWidth) > 0;

/** Whether it draws anything beside a background colour and its text. */
export function isDecorated(part: Part): boolean {
  const { style } = part;
  return (
    style.backgroundImage !== 'none' ||
    style.boxShadow !== 'none' ||
    hasOutline(style) ||
    (style.borderWidth !== '0px' &&
      SIDES.some(
        (side) => parseFloat(style[`border${side}Width`]) > 0 && isVisibleColour(style[`border${side}Color`]),
      )) ||
    part.element.matches(DRAWS_ITSELF) ||
    part.element instanceof SVGGeometryElement ||
    pseudosOf(part).length > 0
  );
}

export const paints = (part: Part): boolean =>
  part.visible && (isVisibleColour(part.style.backgroundColor) || isDecorated(part));

/** What a design tool would call its render bounds: the box, its outline and its shadows. */
export function drawnExtent(part: Part, reach = 1): Box | undefined {
  const { style, box } = part;
  if (!paints(part)) return undefined;
  const shadows = [...outerShadows(style.boxShadow), ...dropShadows(style)].map((shadow) =>
    shadowBox(box, shadow, reach),
  );
  const outline = hasOutline(style)
    ? grow(box, parseFloat(style.outlineWidth) + parseFloat(style.outlineOffset))
    : undefined;
  const extent = union([box, outline, ...shadows]);
  return extent && intersect(extent, part.clip);
}

/** Whether it can paint in places that the DOM gives no box for. */
function paintsUnmeasurably(part: Part): boolean {
  const { style, element } = part;
  if (
    style.filter !== 'none' ||
    style.backdropFilter !== 'none' ||
    style.borderImageSource !== 'none' ||
    element.matches(TOP_LAYER)
  )
    return true;
  if (style.getPropertyValue('-webkit-box-reflect') !== 'none') return true;
  if (element instanceof SVGSVGElement && style.overflow === 'visible') return true;
  if (style.boxShadow !== 'none' && (style.transform !== 'none' || style.scale !== 'none' || style.rotate !== 'none'))
    return true;
  return pseudosOf(part).length > 0;
}

/**
 * An area that is sure to hold all that is painted. The exact crop is found in the pixels; this only spares a small
 * story the cost of a screenshot of the whole page.
 */
export function paintBounds({ parts, page, body }: Scene): Box {
  const root = getComputedStyle(document.documentElement);
  const bodyPaints =
    isDecorated(body) || (isVisibleColour(root.backgroundColor) && isVisibleColour(body.style.backgroundColor));
  if (bodyPaints || root.backgroundImage !== 'none' || root.filter !== 'none' || parts.some(paintsUnmeasurably))
    return page;
  const boxes = parts.flatMap((part) => {
    const em = parseFloat(part.style.fontSize);
    const extent = part === body ? undefined : drawnExtent(part, 1.6);
    // Glyphs overhang their line, and a list's marker hangs outside its item.
    const lines = lineBoxes(part).map((line) => grow(line, em / 2));
    const textShadows = lines.length ? outerShadows(part.style.textShadow) : [];
    const marker = part.style.display.includes('list-item') ? grow(part.box, em * 5) : undefined;
    return [
      extent && area(extent) ? grow(extent, PAINT_MARGIN) : undefined,
      marker,
      ...lines,
      ...textShadows.flatMap((shadow) => lines.map((line) => shadowBox(line, shadow, 1.6))),
    ];
  });
  const bounds = union(boxes);
  return bounds && area(intersect(bounds, page)) ? intersect(bounds, page) : page;
}
