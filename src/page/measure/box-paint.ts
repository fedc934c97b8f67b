import { alphaOf } from '../../model/colour';
import { round, type Size } from '../../model/geometry';
import type { Paint, Shadow, Stroke } from '../../model/shape';
import { hexOf, isVisibleColour } from './colours';
import { dropShadows, hasOutline, shadowsIn } from './paint';

const SIDES = ['Top', 'Right', 'Bottom', 'Left'] as const;
const CORNERS = ['TopLeft', 'TopRight', 'BottomRight', 'BottomLeft'] as const;

/** How far a sharp shadow shows on each side, where it is a stroke. */
function ringWidths({ x, y, spread, inset }: Shadow): number[] {
  const inward = inset ? 1 : -1;
  return [spread + y * inward, spread - x * inward, spread - y * inward, spread + x * inward];
}

/** A stroke may be a border, an outline or a sharp shadow. */
function strokesOf(style: CSSStyleDeclaration, rings: Shadow[]): (Stroke | null)[] {
  const outline =
    hasOutline(style) && isVisibleColour(style.outlineColor)
      ? { width: parseFloat(style.outlineWidth), colour: hexOf(style.outlineColor) }
      : null;
  return SIDES.map((side, at) => {
    const border = { width: parseFloat(style[`border${side}Width`]), colour: hexOf(style[`border${side}Color`]) };
    const layers = [border, ...rings.map((ring) => ({ width: ringWidths(ring)[at] ?? 0, colour: ring.colour }))].filter(
      ({ width, colour }) => width > 0 && alphaOf(colour) > 0,
    );
    const [first = outline, second] = layers;
    // A border is often thickened by a shadow of its own colour, so that nothing moves.
    return first === border && second?.colour === border.colour
      ? { ...border, width: border.width + second.width }
      : first;
  });
}

export function radiiOf(style: CSSStyleDeclaration, { width, height }: Size): number[] {
  const shorter = Math.min(width, height);
  return CORNERS.map((corner) => {
    const value = style[`border${corner}Radius`];
    return round(Math.min(1e4, parseFloat(value) * (value.includes('%') ? shorter / 100 : 1)) || 0, 2);
  });
}

/** Undefined for a box that paints nothing. */
export function paintOf(style: CSSStyleDeclaration, size: Size): Paint | undefined {
  const all = shadowsIn(style.boxShadow);
  const isRing = ({ blur, inset, x, y }: Shadow): boolean => !blur && (inset || (!x && !y));
  const strokes = strokesOf(style, all.filter(isRing));
  const shadows = [...all.filter((shadow) => !isRing(shadow)), ...dropShadows(style)];
  const found = {
    fill: isVisibleColour(style.backgroundColor) ? hexOf(style.backgroundColor) : undefined,
    strokes: strokes.some(Boolean) ? strokes : undefined,
    shadows: shadows.length ? shadows : undefined,
    image: style.backgroundImage !== 'none' || undefined,
  };
  return Object.values(found).some(Boolean) ? { ...found, radii: radiiOf(style, size) } : undefined;
}
