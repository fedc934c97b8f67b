import { alphaOf, distance, faded, fromHex, stack } from '../../model/colour';
import { inPx } from '../../model/css';
import { round, type Size } from '../../model/geometry';
import { colourOfGradient, describeGradient } from '../../model/gradient';
import { shortHash } from '../../model/selection';
import type { Gradient, Shape } from '../../model/shape';
import { VALUE } from '../limits';

/** A property whose value in the page is not the design's. */
export interface Differs {
  property: string;
  from: string;
  to: string;
  /** The styles that give the page the design's value, if they are not just `property: from`. Null if none do. */
  undo?: Record<string, string> | null;
  /** The pixels could miss it, so they cannot refute it. */
  isSubtle?: boolean;
}

/** A property that the layers cannot judge. */
export interface Unmeasured {
  unmeasured: string;
}

/** What a rule says of one property. Undefined is "the same". */
export type Answer = Differs | Unmeasured | undefined;

export const sameColour = (a: string, b: string): boolean =>
  distance(fromHex(a), fromHex(b)) <= VALUE.colour && Math.abs(alphaOf(a) - alphaOf(b)) <= VALUE.alpha;

export const opacityAnswer = (wanted: number, found: number): Differs | undefined =>
  Math.abs(wanted - found) > VALUE.alpha
    ? { property: 'opacity', from: String(wanted), to: String(round(found, 3)) }
    : undefined;

/** Holds two colours, each with its opacity, against each other. Says which of the two is the cause. */
export function colourAnswer(
  property: string,
  [wanted, designOpacity]: [string, number],
  [found, opacity]: [string, number],
): Differs | undefined {
  if (sameColour(faded(wanted, designOpacity), faded(found, opacity))) return undefined;
  return (sameColour(wanted, found) && opacityAnswer(designOpacity, opacity)) || { property, from: wanted, to: found };
}

export interface Background {
  gradient?: Gradient;
  /** The colour under it. */
  under?: string;
  size: Size;
}

const SAMPLES = [0.02, 0.25, 0.5, 0.75, 0.98].flatMap((x, _, all) => all.map((y) => ({ x, y })));

/** Compares the colours that two gradients give, as one gradient can be written in many ways. */
export function gradientAnswer(wanted: Background, found: Background): Differs | undefined {
  const [design, built] = [wanted, found].map(({ gradient, under = '#808080' }) =>
    SAMPLES.map((point) => fromHex(gradient ? stack(colourOfGradient(gradient, point), under) : under)),
  );
  const levels = Math.max(...(design ?? []).map((colour, at) => distance(colour, built?.[at] ?? colour)));
  const spell = ({ gradient, size }: Background): string => (gradient ? describeGradient(gradient, size) : 'none');
  return levels > VALUE.gradient ? { property: 'background-image', from: spell(wanted), to: spell(found) } : undefined;
}

/** Tells one new thing from another with the same name. A text's size is its font's, as its width varies by system. */
export function lookOf({ box, font, paint, colours, drawn, opacity }: Shape): string {
  const whole = ({ width, height }: Size): string => `${Math.round(width)}×${Math.round(height)}`;
  const size = font ? inPx(font.size) : whole(box);
  const colour = font?.colour ?? paint?.fill ?? colours?.join(' ');
  return [size, colour, shortHash([paint, font?.weight, drawn && whole(drawn), opacity], 6)].filter(Boolean).join(' ');
}
