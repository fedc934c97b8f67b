import { alphaOf, blend, fromHex, toHex } from '../../model/colour';
import { lineage } from '../dom/tree';

const known = new Map<string, string>();
let pen: OffscreenCanvasRenderingContext2D | null | undefined;

export const sharedPen = (): OffscreenCanvasRenderingContext2D | null =>
  (pen ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true }));

/** A canvas keeps a see-through colour multiplied by its alpha, which loses levels, so it is drawn opaque. */
function paint(colour: string): number[] {
  const canvas = sharedPen();
  if (!canvas) return [];
  const read = (fill: string): Uint8ClampedArray => {
    canvas.clearRect(0, 0, 1, 1);
    canvas.fillStyle = colour;
    canvas.fillStyle = fill;
    canvas.fillRect(0, 0, 1, 1);
    return canvas.getImageData(0, 0, 1, 1).data;
  };
  const alpha = (read(colour)[3] ?? 0) / 255;
  const [red = 0, green = 0, blue = 0] = read(alpha ? `color(from ${colour} srgb r g b / 1)` : colour);
  return [red, green, blue, alpha];
}

/** Any CSS colour as sRGB hex. The browser converts those in other spaces, exactly as it paints them. */
export function hexOf(colour: string): string {
  let hex = known.get(colour);
  if (!hex) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = /^rgba?\((\d+, ){2}[\d., ]+\)$/.test(colour)
      ? (colour.match(/[\d.]+/g) ?? []).map(Number)
      : paint(colour);
    known.set(colour, (hex = toHex([red, green, blue], alpha)));
  }
  return hex;
}

export const COLOUR_FUNCTION = /\b(?:rgba?|oklch|oklab|lab|lch|color)\([^()]*\)/g;
export const isVisibleColour = (colour: string): boolean => alphaOf(hexOf(colour)) > 0;

export const over = (top: string, under: string): string => toHex(blend(fromHex(top), fromHex(under), alphaOf(top)));

function canvasColour(): string {
  const meta = document.querySelector<HTMLMetaElement>('meta[name=color-scheme]')?.content;
  const declared = getComputedStyle(document.documentElement).colorScheme;
  const schemes = declared === 'normal' ? (meta ?? '') : declared;
  const dark =
    schemes.includes('dark') && (!schemes.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);
  return dark ? '#121212' : '#ffffff';
}

/** The colour of the page where nothing is drawn. */
export function pageColour(): string {
  const own = [document.documentElement, document.body]
    .map((element) => getComputedStyle(element).backgroundColor)
    .find(isVisibleColour);
  return own ? over(hexOf(own), canvasColour()) : canvasColour();
}

/** The colour that an element's ancestors paint behind it. */
export function colourBehind(element: Element): string {
  const ancestors = [...lineage(element)].slice(1, -1).reverse();
  return ancestors.reduce(
    (under, ancestor) => over(hexOf(getComputedStyle(ancestor).backgroundColor), under),
    pageColour(),
  );
}
