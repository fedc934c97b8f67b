import { alphaOf, stack, toHex } from '../../model/colour';
import { round, type Size } from '../../model/geometry';
import type { Layer } from '../../model/layer';
import type { Font, Paint } from '../../model/shape';
import type { DesignNode, DesignPaint, TextStyle } from './node';

const hexOf = ({ r, g, b, a }: NonNullable<DesignPaint['color']>, opacity = 1): string =>
  toHex([r * 255, g * 255, b * 255], round(a * opacity, 3));

export const shown = (paints: DesignPaint[] = []): DesignPaint[] =>
  paints.filter(({ visible, opacity, color }) => visible !== false && opacity !== 0 && color?.a !== 0);

export const blends = (mode: string | undefined): boolean => !!mode && mode !== 'NORMAL' && mode !== 'PASS_THROUGH';

/** The one colour that a list of paints comes to. Undefined if it is empty, and null if it is not one colour. */
export function colourOf(paints: DesignPaint[] | undefined): string | null | undefined {
  return shown(paints).reduce<string | null | undefined>((under, { type, color, opacity, blendMode }) => {
    if (type !== 'SOLID' || !color || blends(blendMode)) return null;
    const top = hexOf(color, opacity);
    return under === undefined || alphaOf(top) === 1 ? top : under && stack(top, under);
  }, undefined);
}

function strokesOf(node: DesignNode): Paint['strokes'] {
  const colour = colourOf(node.strokes);
  const { strokeWeight: all = 1, individualStrokeWeights: each } = node;
  const widths = each ? [each.top, each.right, each.bottom, each.left] : [all, all, all, all];
  return colour && widths.some(Boolean)
    ? widths.map((width) => (width ? { width: round(width, 2), colour } : null))
    : undefined;
}

function shadowsOf({ effects = [] }: DesignNode): Paint['shadows'] {
  const shadows = effects.flatMap(({ type, visible, color, offset = { x: 0, y: 0 }, radius = 0, spread = 0 }) =>
    type.endsWith('_SHADOW') && visible !== false && color?.a
      ? [{ ...offset, blur: radius, spread, colour: hexOf(color), inset: type === 'INNER_SHADOW' }]
      : [],
  );
  return shadows.length ? shadows : undefined;
}

/** Undefined for a node that paints nothing of its own. */
export function nodePaint(node: DesignNode, { width, height }: Size): Paint | undefined {
  const fill = colourOf(node.fills);
  const radius = node.type === 'ELLIPSE' ? Math.min(width, height) / 2 : (node.cornerRadius ?? 0);
  const paint = {
    fill: fill ?? undefined,
    strokes: strokesOf(node),
    image: fill === null || colourOf(node.strokes) === null || undefined,
  };
  if (!Object.values(paint).some(Boolean)) return undefined;
  // With no fill, the shadow is cast by whatever the node holds.
  return {
    ...paint,
    radii: node.rectangleCornerRadii ?? [radius, radius, radius, radius],
    shadows: fill === undefined ? undefined : shadowsOf(node),
  };
}

const CASES: Record<string, string> = { UPPER: 'uppercase', LOWER: 'lowercase', TITLE: 'capitalize' };
const DECORATIONS: Record<string, string> = { UNDERLINE: 'underline', STRIKETHROUGH: 'line-through' };
const ALIGNMENTS: Record<string, string> = { CENTER: 'center', RIGHT: 'right', JUSTIFIED: 'justify' };

function fontIn(style: TextStyle, fills: DesignNode['fills']): Font {
  return {
    family: style.fontFamily ?? '',
    size: round(style.fontSize ?? 0, 2),
    weight: style.fontWeight ?? 400,
    italic: style.italic ?? /italic|oblique/i.test(style.fontStyle ?? ''),
    lineHeight: style.lineHeightPx ? round(style.lineHeightPx, 2) : null,
    letterSpacing: round(style.letterSpacing ?? 0, 3),
    colour: colourOf(style.fills ?? fills) ?? null,
    transform: CASES[style.textCase ?? ''] ?? 'none',
    decoration: DECORATIONS[style.textDecoration ?? ''] ?? 'none',
    align: ALIGNMENTS[style.textAlignHorizontal ?? ''] ?? 'left',
  };
}

/** A text's `style` is only its default: each character may have an override. */
export function runsOf({
  characters = '',
  style = {},
  characterStyleOverrides = [],
  styleOverrideTable = {},
  fills,
}: DesignNode): NonNullable<Layer['runs']> {
  const runs: { text: string; override: number }[] = [];
  characters.split('').forEach((unit, at) => {
    const [override, last] = [characterStyleOverrides[at] ?? 0, runs.at(-1)];
    if (last?.override === override) last.text += unit;
    else runs.push({ text: unit, override });
  });
  return runs.map(({ text, override }) => {
    const own = styleOverrideTable[override];
    return { text, font: fontIn({ ...style, ...(own?.fontStyle && { italic: undefined }), ...own }, fills) };
  });
}
