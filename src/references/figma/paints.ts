import { alphaOf, stack, toHex } from '../../model/colour';
import { weightInName } from '../../model/font-names';
import { round, type Size } from '../../model/geometry';
import { slopeBetween } from '../../model/gradient';
import type { Layer } from '../../model/layer';
import type { Font, Gradient, Paint } from '../../model/shape';
import { bindingsOf } from './bindings';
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

/** The one paint that is not a colour, if it is a linear gradient with nothing over it. */
function gradientOf(paints: DesignPaint[] | undefined): Gradient | undefined {
  const { type, opacity, blendMode, gradientHandlePositions = [], gradientStops = [] } = shown(paints).at(-1) ?? {};
  const [start, end, side] = gradientHandlePositions;
  const isAlone = colourOf(shown(paints).slice(0, -1)) !== null;
  if (type !== 'GRADIENT_LINEAR' || !isAlone || blends(blendMode) || !start || !end) return undefined;
  const slope = slopeBetween(start, end, side ?? { x: start.x - end.y + start.y, y: start.y + end.x - start.x });
  const stops = gradientStops.map(({ position, color }) => ({ at: round(position, 4), colour: hexOf(color, opacity) }));
  return slope && stops.length ? { slope, stops: stops.sort((a, b) => a.at - b.at) } : undefined;
}

/** Values for each side or corner are in the node's own frame, before it is turned. */
const turned = <Value>(values: Value[], turns: number): Value[] => [
  ...values.slice(4 - turns),
  ...values.slice(0, 4 - turns),
];

export const isDashed = ({ strokeDashes = [] }: DesignNode): boolean => strokeDashes.some(Boolean);

function strokesOf(node: DesignNode, turns: number): Paint['strokes'] {
  const colour = colourOf(node.strokes);
  const { strokeWeight: all = 1, individualStrokeWeights: each } = node;
  const widths = each ? [each.top, each.right, each.bottom, each.left] : [all, all, all, all];
  const dashed = isDashed(node) || undefined;
  return colour && widths.some(Boolean)
    ? turned(widths, turns).map((width) => (width ? { width: round(width, 2), colour, dashed } : null))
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

export function radiiOf(node: DesignNode, { width, height }: Size, turns: number): number[] {
  const radius = node.type === 'ELLIPSE' ? Math.min(width, height) / 2 : (node.cornerRadius ?? 0);
  return turned(node.rectangleCornerRadii ?? [radius, radius, radius, radius], turns);
}

/** Undefined for a node that paints nothing of its own. `turns` are the quarters that it is rotated by, clockwise. */
export function nodePaint(node: DesignNode, size: Size, turns: number): Paint | undefined {
  const fills = shown(node.fills);
  const colour = colourOf(fills);
  const radii = radiiOf(node, size, turns);
  const hole = node.arcData?.innerRadius;
  if (hole && colour) {
    const ring = { width: round((size.width / 2) * (1 - hole), 2), colour };
    return { strokes: [ring, ring, ring, ring], radii };
  }
  const under = fills.slice(
    0,
    Math.max(
      0,
      fills.findIndex(({ type }) => type !== 'SOLID'),
    ),
  );
  const paint = {
    fill: colour ?? colourOf(under) ?? undefined,
    strokes: strokesOf(node, turns),
    shadows: shadowsOf(node),
    image: colour === null || undefined,
    gradient: turns ? undefined : gradientOf(fills),
    unevenStroke: colourOf(node.strokes) === null || undefined,
  };
  return Object.values(paint).some(Boolean) ? { ...paint, radii } : undefined;
}

const CASES: Record<string, string> = { UPPER: 'uppercase', LOWER: 'lowercase', TITLE: 'capitalize' };
const DECORATIONS: Record<string, string> = { UNDERLINE: 'underline', STRIKETHROUGH: 'line-through' };
const ALIGNMENTS: Record<string, string> = { CENTER: 'center', RIGHT: 'right', JUSTIFIED: 'justify' };

const POSITIONS: Record<string, string> = { SUPER: 'super', SUB: 'sub' };
/** OpenType features that change which letters are joined or how close, and not their shapes. */
const SPACING_FEATURES = ['KERN', 'LIGA', 'CLIG', 'CALT'];

function fontIn(style: TextStyle, { fills, strokes, effects = [] }: DesignNode): Font {
  const hasEffects =
    shown(strokes).length > 0 ||
    effects.some(({ visible }) => visible !== false) ||
    !!style.textCase?.startsWith('SMALL_CAPS') ||
    Object.entries(style.opentypeFlags ?? {}).some(([feature, on]) => on && !SPACING_FEATURES.includes(feature));
  const weight = style.fontWeight ?? 400;
  const named = weightInName(` ${style.fontStyle?.replaceAll('-', '')}`);
  return {
    family: style.fontFamily ?? '',
    size: round(style.fontSize ?? 0, 2),
    weight,
    namedWeight: named === weight ? undefined : named,
    italic: style.italic ?? /italic|oblique/i.test(style.fontStyle ?? ''),
    lineHeight: style.lineHeightPx ? round(style.lineHeightPx, 2) : null,
    letterSpacing: round(style.letterSpacing ?? 0, 3),
    colour: colourOf(style.fills ?? fills) ?? null,
    transform: CASES[style.textCase ?? ''] ?? 'none',
    decoration: DECORATIONS[style.textDecoration ?? ''] ?? 'none',
    align: ALIGNMENTS[style.textAlignHorizontal ?? ''] ?? 'left',
    gradient: gradientOf(style.fills ?? fills),
    position: POSITIONS[style.fontVariantPosition ?? ''],
    effects: hasEffects || undefined,
  };
}

/** A text's `style` is only its default: each character may have an override. */
export function runsOf(node: DesignNode): NonNullable<Layer['runs']> {
  const { characters = '', style = {}, characterStyleOverrides = [], styleOverrideTable = {} } = node;
  const runs: { text: string; override: number }[] = [];
  characters.split('').forEach((unit, at) => {
    const [override, last] = [characterStyleOverrides[at] ?? 0, runs.at(-1)];
    if (last?.override === override) last.text += unit;
    else runs.push({ text: unit, override });
  });
  return runs.map(({ text, override }) => {
    const own = styleOverrideTable[override];
    const bound = bindingsOf(undefined, { color: shown(own?.fills ?? style.fills ?? node.fills) });
    return { text, bound, font: fontIn({ ...style, ...(own?.fontStyle && { italic: undefined }), ...own }, node) };
  });
}
