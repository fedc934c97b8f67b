import { stack } from '../../model/colour';
import { round, type Size } from '../../model/geometry';
import type { Paint, Shadow, Stroke } from '../../model/shape';
import { hexOf, isVisibleColour } from './colours';
import { gradientOf } from './gradients';
import { dropShadows, hasOutline, shadowsIn } from './paint';

const SIDES = ['Top', 'Right', 'Bottom', 'Left'] as const;
const CORNERS = ['TopLeft', 'TopRight', 'BottomRight', 'BottomLeft'] as const;
/** `calc(infinity * 1px)`, as Tailwind writes a pill, computes to many millions. */
const MAX_RADIUS = 10_000;

function strokeOf(width: string, line: string, colour: string, zoom: number): Stroke | null {
  const dashed = line === 'dashed' || line === 'dotted' || undefined;
  return parseFloat(width) > 0 ? { width: round(parseFloat(width) * zoom, 2), colour: hexOf(colour), dashed } : null;
}

export function radiiOf(style: CSSStyleDeclaration, { width, height }: Size, zoom = 1): number[] {
  const shorter = Math.min(width, height);
  return CORNERS.map((corner) => {
    const value = style[`border${corner}Radius`];
    return round(Math.min(MAX_RADIUS, parseFloat(value) * (value.includes('%') ? shorter / 100 : zoom)) || 0, 2);
  });
}

/** Whether its background shows only through its letters. */
export const paintsThroughText = (style: CSSStyleDeclaration): boolean => style.backgroundClip.startsWith('text');

/** Undefined for a box that paints nothing. `zoom` is the scale that transforms draw it at. */
export function paintOf(style: CSSStyleDeclaration, size: Size, zoom = 1): Paint | undefined {
  const strokes = SIDES.map((side) =>
    strokeOf(style[`border${side}Width`], style[`border${side}Style`], style[`border${side}Color`], zoom),
  );
  const zoomed = ({ x, y, blur, spread, ...rest }: Shadow): Shadow => ({
    ...rest,
    x: x * zoom,
    y: y * zoom,
    blur: blur * zoom,
    spread: spread * zoom,
  });
  const all = [...shadowsIn(style.boxShadow), ...dropShadows(style)].map(zoomed);
  // An inset shadow that reaches the middle is a fill, as on a field that a browser has filled in.
  const flood = all.find(
    ({ inset, x, y, blur, spread }) =>
      inset && spread - blur - Math.abs(x) - Math.abs(y) >= Math.min(size.width, size.height) / 2,
  );
  const shadows = all.filter((shadow) => shadow !== flood);
  const outline =
    hasOutline(style) &&
    isVisibleColour(style.outlineColor) &&
    strokeOf(style.outlineWidth, style.outlineStyle, style.outlineColor, zoom);
  const hasBackground = !paintsThroughText(style);
  const fill = hasBackground && isVisibleColour(style.backgroundColor) ? hexOf(style.backgroundColor) : undefined;
  const found = {
    fill: flood && fill ? stack(flood.colour, fill) : (flood?.colour ?? fill),
    image: (hasBackground && /[^none, ]/.test(style.backgroundImage)) || undefined,
    shadows: shadows.length ? shadows : undefined,
    outline: outline ? { ...outline, offset: parseFloat(style.outlineOffset) * zoom } : undefined,
    unevenStroke: style.borderImageSource !== 'none' || undefined,
  };
  if (!Object.values(found).some(Boolean) && !strokes.some((stroke) => stroke && isVisibleColour(stroke.colour)))
    return undefined;
  return {
    ...found,
    strokes: strokes.some(Boolean) ? strokes : undefined,
    gradient: found.image && gradientOf(style, size),
    radii: radiiOf(style, size, zoom),
  };
}
