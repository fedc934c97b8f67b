import { area, type Size } from '../../model/geometry';
import { hexOf } from './colours';
import type { Part } from './scene';
import { firstInUse, UNREAD } from './styles';

/** The share of a cut element that a box inside it must cover to lose its own outline. */
const CUT_SHARE = 0.8;
/** Below this sine, an angle is a rounding of none. */
const LEVEL = 0.001;

const SIDES = ['Top', 'Right', 'Bottom', 'Left'] as const;

/** Whether its sides run askew. At a quarter turn they still lie along its box. */
function isTurned({ transform, rotate }: CSSStyleDeclaration): boolean {
  if (transform === 'none' && rotate === 'none') return false;
  const { a, b, c, d } = new DOMMatrix(transform === 'none' ? undefined : transform).rotate(parseFloat(rotate) || 0);
  return Math.abs(a * b) + Math.abs(c * d) > LEVEL;
}

/** Borders of two colours that meet around nothing draw triangles. */
function drawsTriangle(style: CSSStyleDeclaration, { width, height }: Size): boolean {
  if (style.borderWidth === '0px') return false;
  const widths = SIDES.map((side) => parseFloat(style[`border${side}Width`]));
  const colours = SIDES.map((side) => hexOf(style[`border${side}Color`]));
  const [top = 0, right = 0, bottom = 0, left = 0] = widths;
  const meet = (side: number, next = (side + 1) % 4): boolean =>
    !!widths[side] && !!widths[next] && colours[side] !== colours[next];
  return Math.min(width - left - right, height - top - bottom) < 1 && widths.some((_, side) => meet(side));
}

interface Unread {
  turned?: boolean;
  /** The nearest element that is cut, itself included. */
  cut?: { style: string; part: Part };
  colour?: string;
}

const known = new WeakMap<Part, Unread>();

const hasFilter = ({ filter }: CSSStyleDeclaration): boolean =>
  /(^| )(?!drop-shadow|rgb|ok|l[ac]|color)[a-z-]+\(/.test(filter);

/** What a part has from itself and from its ancestors. */
function inherited(part: Part | undefined): Unread {
  const found = part && known.get(part);
  if (!part || found) return found ?? {};
  const [above, { style }] = [inherited(part.parent), part];
  const cut = firstInUse(style, UNREAD.outline);
  const unread = {
    turned: above.turned || isTurned(style),
    cut: cut ? { style: cut, part } : above.cut,
    colour: hasFilter(style) ? 'filter' : style.mixBlendMode === 'normal' ? above.colour : 'mix-blend-mode',
  };
  known.set(part, unread);
  return unread;
}

/** Why a box is not the outline of what is painted in it. `style` is the part's, or that of its pseudo-element. */
export function unreadOutline(part: Part, style: CSSStyleDeclaration, size: Size): string | undefined {
  const { turned, cut } = inherited(part);
  if (turned || isTurned(style)) return 'the page turns it';
  if (drawsTriangle(style, size)) return 'the page draws it with borders';
  const name = firstInUse(style, UNREAD.outline) ?? (cut && area(size) >= area(cut.part.box) * CUT_SHARE && cut.style);
  return name ? `the page cuts it with ${name}` : undefined;
}

/** Why a part's values are not all that there is to its colours. */
export function unreadColour(part: Part): string | undefined {
  const name = inherited(part).colour ?? firstInUse(part.style, UNREAD.colour);
  return name && `the page gives it a ${name}`;
}

/** What `::first-letter` and `::first-line` inherit unless they set it. */
const FIRSTS = ['color', 'font', 'text-transform', 'letter-spacing'];

/** Whether the block that a text lies in styles its first letter or line apart. */
function stylesItsStart(part: Part): boolean {
  const { element, style, parent } = part;
  if (parent && /^(inline|contents)$/.test(style.display)) return stylesItsStart(parent);
  return ['::first-letter', '::first-line'].some((pseudo) => {
    const first = getComputedStyle(element, pseudo);
    return FIRSTS.some((name) => first.getPropertyValue(name) !== style.getPropertyValue(name));
  });
}

/** Whether letters have more to them than the values of their font say. */
export function hasEffects(style: CSSStyleDeclaration, part: Part): boolean {
  const { turned, colour } = inherited(part);
  return (
    !!(turned || colour || firstInUse(style, UNREAD.letters)) ||
    style.filter !== 'none' ||
    stylesItsStart(part) ||
    /"(?!kern|liga|calt|clig|rlig)/.test(style.fontFeatureSettings) ||
    (style.textDecorationLine !== 'none' && style.textDecorationColor !== style.color)
  );
}
