export type Rgb = readonly [number, number, number];

const hexByte = (value: number): string => Math.round(value).toString(16).padStart(2, '0');

/** Lower-case hex; alpha (0 to 1) is written only when it is not 1. */
export const toHex = (colour: Rgb, alpha = 1): string =>
  `#${colour.map(hexByte).join('')}${alpha < 1 ? hexByte(alpha * 255) : ''}`;

export function fromHex(hex: string): Rgb {
  const channel = (at: number): number => parseInt(hex.slice(at, at + 2), 16);
  return [channel(1), channel(3), channel(5)];
}

export const alphaOf = (hex: string): number => (hex.length > 7 ? parseInt(hex.slice(7), 16) / 255 : 1);

export function blend(top: Rgb, under: Rgb, alpha: number): Rgb {
  const mix = (at: 0 | 1 | 2): number => top[at] * alpha + under[at] * (1 - alpha);
  return [mix(0), mix(1), mix(2)];
}

/** The largest difference in any channel. */
export const distance = (a: Rgb, b: Rgb): number =>
  Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));

function luminance([red, green, blue]: Rgb): number {
  const linear = (value: number): number => (value <= 10.31 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

/** WCAG 2 contrast, from 1 to 21. */
export function contrast(a: Rgb, b: Rgb): number {
  const ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

/** One colour over another, either of which may be see-through. */
export function stack(top: string, under: string): string {
  const alpha = alphaOf(top) + alphaOf(under) * (1 - alphaOf(top));
  return alpha ? toHex(blend(fromHex(top), fromHex(under), alphaOf(top) / alpha), alpha) : top;
}

export const faded = (colour: string, opacity: number): string => toHex(fromHex(colour), alphaOf(colour) * opacity);
