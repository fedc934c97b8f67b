import { isIconGlyph } from '../../model/font-names';
import { area, intersect, join, union, type Box } from '../../model/geometry';
import { NO_LEEWAY, widthLeeway } from '../../model/edges';
import type { Font, Leeway, Shape } from '../../model/shape';
import { childNodesOf } from '../dom/tree';
import { paintOf, radiiOf } from './box-paint';
import { hexOf } from './colours';
import { measureLeeway, type Movable } from './leeway';
import { placePseudo, pseudosOf, wordsIn, type Pseudo } from './pseudos';
import { contentBox, onPage, subtree, type Part } from './scene';
import { fitLines } from './text-lines';
import { isField, textRunsOf } from './text-runs';
import { fontOf, zoomOf } from './text-style';
import { unreadColour, unreadOutline } from './unread';

const GRAPHIC = 'svg, img, canvas, video, iframe, embed, object, progress, meter';
const MAX_COLOURS = 8;

interface Item extends Movable {
  shape: Omit<Shape, 'box' | 'leeway' | 'element' | 'opacity'>;
  /** Of a pseudo-element, which moves with its host. */
  fixed?: Box;
  opacity?: number;
  words?(): Box[];
}

const ownBox = ({ box }: Part): Box[] => [box];

function iconFacts(svg: Part): Pick<Shape, 'colours' | 'drawn'> {
  const paths = subtree(svg).filter(
    ({ element, visible }) => visible && (element instanceof SVGGeometryElement || element instanceof SVGUseElement),
  );
  const paints = paths.flatMap(({ style }) => [style.fill, style.stroke]).filter((value) => value !== 'none');
  const isKnown =
    paints.every((value) => !value.startsWith('url')) &&
    paths.every(({ element }) => element instanceof SVGGeometryElement);
  const boxes = paths.map(({ box }) => box);
  return {
    colours: isKnown ? [...new Set(paints.map(hexOf))].slice(0, MAX_COLOURS) : undefined,
    drawn: isKnown && boxes.length ? boxes.reduce(join) : undefined,
  };
}

const isMasked = (style: CSSStyleDeclaration): boolean => style.maskImage !== 'none';

/** The browser draws these from parts that no script can reach, however they are styled. */
const isNativeControl = (part: Part): boolean =>
  part.element instanceof HTMLInputElement &&
  !isField(part) &&
  (part.style.appearance !== 'none' || !/checkbox|radio/.test(part.element.type));

function boxItem(part: Part): Item | undefined {
  const { element, style, box } = part;
  const paint = paintOf(style, box, zoomOf(part));
  const radii = radiiOf(style, box, zoomOf(part));
  const item = (shape: Item['shape']): Item => ({ part, boxes: ownBox, shape });
  // A fill under a mask is how an icon is given a colour.
  if (isMasked(style) && paint?.fill && !part.children.length)
    return item({ kind: 'graphic', paint: { radii }, colours: [paint.fill] });
  const unread = isNativeControl(part) ? 'the page has a native control there' : unreadOutline(part, style, box);
  if (element.matches(GRAPHIC) || isNativeControl(part) || (unread && paint)) {
    const facts = element instanceof SVGSVGElement ? iconFacts(part) : {};
    const fit = element instanceof HTMLImageElement ? style.objectFit : undefined;
    return item({ kind: 'graphic', paint: { radii, ...paint }, unread, fit, ...facts });
  }
  // A box that paints nothing can still round the corners of what it holds.
  const clips = style.overflow !== 'visible' && style.borderRadius !== '0px';
  return paint || clips ? item({ kind: 'box', paint: paint ?? { radii }, unread: unreadColour(part) }) : undefined;
}

function pseudoItem(part: Part, pseudo: Pseudo, families: Map<string, string>): Item[] {
  const { name, style } = pseudo;
  const { box, estimated } = placePseudo(part, pseudo);
  const { a, b, d } = new DOMMatrix(style.transform === 'none' ? undefined : style.transform);
  const [paint, text] = [paintOf(style, box, Math.hypot(a, b)), wordsIn(style).trim()];
  if (style.visibility !== 'visible' || !Number(style.opacity) || !(paint || text || style.content.startsWith('url')))
    return [];
  const unread = isMasked(style) ? undefined : unreadOutline(part, style, box);
  const isBox = paint && !estimated && !text && !unread && !isMasked(style) && a > 0 && a === d;
  const font = text ? fontOf(style, part, text, families) : undefined;
  const ink = isMasked(style) ? paint?.fill : font && isIconGlyph(text, font.family) ? font.colour : undefined;
  return [
    {
      part,
      boxes: ownBox,
      fixed: box,
      opacity: text ? 1 : Number(style.opacity),
      shape: {
        kind: isBox ? 'box' : 'graphic',
        pseudo: name,
        estimated,
        unread,
        paint: isMasked(style) ? undefined : paint,
        font,
        text: text || undefined,
        colours: ink ? [ink] : undefined,
      },
    },
  ];
}

function markerItem(part: Part): Item[] {
  const { style, box } = part;
  if (!style.display.includes('list-item') || style.listStyleType === 'none') return [];
  const size = parseFloat(style.fontSize);
  const x = contentBox(part).x - (style.listStylePosition === 'outside' ? size * 1.5 : 0);
  const fixed = { x, y: box.y, width: size * 1.4, height: parseFloat(style.lineHeight) || size * 1.2 };
  return [
    {
      part,
      boxes: ownBox,
      fixed,
      shape: { kind: 'graphic', pseudo: '::marker', estimated: true, marker: style.listStyleType },
    },
  ];
}

/** What a part and those inside it paint, in reading order. */
function itemsOf(part: Part, families: Map<string, string>): Item[] {
  const inside = (child: Part): Item[] => itemsOf(child, families);
  if (!part.visible) return part.children.flatMap(inside);
  const own = [boxItem(part) ?? []].flat();
  if (part.element.matches(GRAPHIC)) return own;

  const nodes = childNodesOf(part.element);
  const texts = textRunsOf(part).map(({ text, style, pseudo, estimated, lines, words, start }) => {
    const font = fontOf(style, part, text, families);
    const item: Item = isIconGlyph(text, font.family)
      ? { part, boxes: lines, shape: { kind: 'graphic', text, font, colours: font.colour ? [font.colour] : undefined } }
      : { part, boxes: lines, words, letters: text.length, shape: { kind: 'text', text, pseudo, estimated, font } };
    return { at: start ? nodes.indexOf(start) : 0, items: [item] };
  });
  const children = isField(part)
    ? []
    : part.children.map((child) => ({ at: texts.length ? nodes.indexOf(child.element) : 0, items: inside(child) }));
  const pseudos = pseudosOf(part).flatMap((pseudo) => pseudoItem(part, pseudo, families));
  return [
    ...own,
    ...markerItem(part),
    ...pseudos.filter(({ shape }) => shape.pseudo === '::before'),
    ...[...texts, ...children].sort((a, b) => a.at - b.at).flatMap(({ items }): Item[] => items),
    ...pseudos.filter(({ shape }) => shape.pseudo === '::after'),
  ];
}

/** The lines of wrapped text were not narrowed, and any of them may end sooner or later. */
function withLineLeeway(leeway: Leeway, { width }: Box, { align, size }: Font): Leeway {
  const [left, top, toRight, toBottom] = leeway.narrowed;
  const slack = widthLeeway(width, size);
  return { ...leeway, narrowed: [left + (align === 'left' ? 0 : slack), top, toRight - slack, toBottom] };
}

/** What the page paints, and how far the edges of the component's box could move. Indexes count into `listed`. */
export function readShapes(listed: Part[], component: Part[]): { shapes: Shape[]; leeway: Leeway } {
  const [body] = listed;
  const indexOf = new Map(listed.map((part, index) => [part, index]));
  const families = new Map<string, string>();
  const tops = component.length ? component : body ? [body] : [];
  const items = tops.flatMap((top) => itemsOf(top, families));
  const [first] = tops;
  const whole = first
    ? [
        {
          part: first,
          boxes: () => [union(tops.map(({ element }) => onPage(element.getBoundingClientRect()))) ?? first.box],
        },
      ]
    : [];
  const leeways = measureLeeway(listed, [...items, ...whole]);

  const shapes = items.flatMap(({ part, shape, boxes, words, fixed, opacity = 1 }, at) => {
    const all = fixed ? [fixed] : boxes(part);
    const shown =
      shape.kind === 'text' ? fitLines(part, all, words) : all.map((box) => ({ box: intersect(box, part.clip) }));
    return shown
      .flatMap((line, index): Shape[] => {
        const own = leeways[at]?.[index] ?? NO_LEEWAY;
        if (area(line.box) <= 1) return [];
        const leeway = shape.font && all.length > 1 ? withLineLeeway(own, line.box, shape.font) : own;
        return [{ ...shape, ...line, element: indexOf.get(part) ?? -1, opacity: part.opacity * opacity, leeway }];
      })
      .map((one, index) => (index ? { ...one, text: undefined } : one));
  });
  return { shapes, leeway: leeways[items.length]?.[0] ?? NO_LEEWAY };
}
