import { round } from './geometry';
import type { Shadow, Stroke } from './shape';

export const inPx = (value: number): string => `${round(value, 2)}px`;

const shadowCss = ({ x, y, blur, spread, colour, inset }: Shadow): string =>
  `${inset ? 'inset ' : ''}${[x, y, blur, spread].map(inPx).join(' ')} ${colour}`;

export const describeShadows = (shadows: Shadow[] = []): string => shadows.map(shadowCss).join(', ') || 'none';
export const describeStroke = (stroke?: Stroke | null): string =>
  stroke ? `${inPx(stroke.width)} ${stroke.dashed ? 'dashed ' : ''}${stroke.colour}` : 'none';

/** Styles that a text has only if its design has an effect, with the values at which they do nothing. */
export const PLAIN_LETTERS: Record<string, string> = {
  'text-shadow': 'none',
  '-webkit-text-stroke-width': '0px',
  'word-spacing': '0px',
};
