import { faded } from '../../model/colour';
import { round } from '../../model/geometry';
import { PLAIN_LETTERS } from '../../model/css';
import type { Font } from '../../model/shape';
import { paintsThroughText } from './box-paint';
import { COLOUR_FUNCTION, hexOf, isVisibleColour } from './colours';
import { faceOf, weightOf } from './faces';
import { usedFamily } from './fonts';
import { gradientOf } from './gradients';
import type { Part } from './scene';
import { hasEffects } from './unread';

const lineageOf = (part: Part | undefined): Part[] => (part ? [part, ...lineageOf(part.parent)] : []);

const zooms = new WeakMap<Part, number>();

/** The scale that transforms draw a part at. */
export function zoomOf(part: Part | undefined): number {
  if (!part) return 1;
  const known = zooms.get(part);
  if (known) return known;
  const { transform, scale, zoom } = part.style;
  const { c, d } = new DOMMatrix(transform === 'none' ? undefined : transform);
  const [across = 1, down = across] = scale === 'none' ? [] : scale.split(' ').map(Number);
  const own = round(zoomOf(part.parent) * Math.hypot(c, d) * Math.abs(down) * Number(zoom), 4);
  zooms.set(part, own);
  return own;
}

export function alignOf({ direction, textAlign }: CSSStyleDeclaration): string {
  const flipped = direction === 'rtl';
  const align = textAlign.replace('-webkit-', '');
  return { start: flipped ? 'right' : 'left', end: flipped ? 'left' : 'right' }[align] ?? align;
}

function decorationOf(part: Part): string {
  const holder = lineageOf(part).find(
    ({ style }) => style.textDecorationLine !== 'none' || style.display.startsWith('inline-'),
  );
  return holder?.style.textDecorationLine ?? 'none';
}

/** The font that `text` is drawn in. `style` is the part's, or that of its pseudo-element. */
export function fontOf(style: CSSStyleDeclaration, part: Part, text: string, families: Map<string, string>): Font {
  const { element } = part;
  const fill = element instanceof SVGElement ? style.fill : style.webkitTextFillColor;
  const hasColour = /^(rgb|ok|l[ac]|color)/.test(fill) && isVisibleColour(fill);
  const under = hasColour ? undefined : lineageOf(part).find((one) => paintsThroughText(one.style));
  const drawn = element instanceof SVGGraphicsElement ? element.getScreenCTM() : undefined;
  const zoom = drawn ? Math.hypot(drawn.c, drawn.d) : zoomOf(part);
  const [family, face] = [usedFamily(style, text, families), faceOf(style, text)];
  const { weight, thickenedTo, isDoubtful } = weightOf(style, family, face);
  const size = parseFloat(style.fontSize);
  const spacing = (parseFloat(style.letterSpacing) || 0) * (style.letterSpacing.endsWith('%') ? size / 100 : 1);
  const extras = Object.keys(PLAIN_LETTERS)
    .map((name) => [name, style.getPropertyValue(name).replace(COLOUR_FUNCTION, hexOf)] as const)
    .filter(([name, value]) => value !== PLAIN_LETTERS[name]);
  return {
    family,
    face: face?.family,
    size: round(size * zoom, 2),
    weight,
    thickenedTo,
    italic: style.fontStyle !== 'normal',
    lineHeight: parseFloat(style.lineHeight) * zoom || null,
    letterSpacing: spacing * zoom,
    colour: hasColour ? faded(hexOf(fill), style === part.style ? 1 : Number(style.opacity)) : null,
    gradient: under && gradientOf(under.style, under.box),
    transform: style.textTransform,
    decoration: decorationOf(part),
    align: alignOf(style),
    position: [style.verticalAlign, style.fontVariantPosition, { SUP: 'super', SUB: 'sub' }[element.tagName]].find(
      (position) => position === 'super' || position === 'sub',
    ),
    extras: extras.length ? Object.fromEntries(extras) : undefined,
    effects: isDoubtful || hasEffects(style, part) || undefined,
  };
}
