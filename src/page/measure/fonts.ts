import { sharedPen } from './colours';
import type { Part } from './scene';

/** Generic families, and the first entries of system stacks, which are meant to fall through. */
const NOT_A_FONT =
  /^(serif|sans-serif|monospace|cursive|fantasy|system-ui|ui-.*|-apple-system|BlinkMacSystemFont|Times New Roman|Arial)$/i;

const GENERIC = /^(serif|sans-serif|monospace|cursive|fantasy|system-ui)$/;

function isAvailable(family: string, { fontWeight, fontStyle }: CSSStyleDeclaration, sample: string): boolean {
  const pen = sharedPen();
  if (!pen) return true;
  const width = (families: string): number => {
    pen.font = `${fontStyle} ${fontWeight} 40px ${families}`;
    return pen.measureText(sample).width;
  };
  return ['monospace', 'serif'].some((generic) => width(`"${family}", ${generic}`) !== width(generic));
}

const familiesIn = ({ fontFamily }: CSSStyleDeclaration): string[] =>
  fontFamily.split(',').map((family) => family.replaceAll('"', '').trim());

/** The first word, or else the digits. Spaces and marks may come from another font of the stack than the letters. */
export const sampleOf = (text: string): string => (/\p{L}+/u.exec(text) ?? /\p{N}+/u.exec(text))?.[0] ?? text;

/** The first family of the stack that draws a text. `known` keeps the answers of one measurement. */
export function usedFamily(style: CSSStyleDeclaration, text: string, known: Map<string, string>): string {
  const sample = sampleOf(text);
  const key = `${style.fontFamily} ${sample[0]}`;
  const family =
    known.get(key) ??
    familiesIn(style).find((name) => GENERIC.test(name) || isAvailable(name, style, sample.slice(0, 40))) ??
    'serif';
  known.set(key, family);
  return family;
}

/** Storybook declares this one in every preview, for its own messages. */
const STORYBOOKS_FONT = 'Nunito Sans';

/** The families that the page declares or its body asks for. */
export const pageFamilies = (): string[] => [
  ...new Set([
    ...familiesIn(getComputedStyle(document.body)).slice(0, 1),
    ...[...document.fonts]
      .map(({ family }) => family.replaceAll('"', ''))
      .filter((family) => family !== STORYBOOKS_FONT),
  ]),
];

export function textWidth(
  text: string,
  { fontStyle, fontWeight, fontSize, fontFamily, letterSpacing }: CSSStyleDeclaration,
): number {
  const pen = sharedPen();
  if (!pen) return 0;
  pen.font = `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`;
  return pen.measureText(text).width + text.length * (parseFloat(letterSpacing) || 0);
}

/** Fonts that text asks for first and does not get. */
export function fallbackFonts(parts: Part[]): string[] {
  const checked = new Map<string, boolean>();
  for (const { style, texts, visible } of parts) {
    const family = texts[0] && visible ? familiesIn(style)[0] : undefined;
    if (family && !checked.get(family) && !NOT_A_FONT.test(family))
      checked.set(family, isAvailable(family, style, texts[0]?.data.slice(0, 40) ?? ''));
  }
  return [...checked].filter(([, available]) => !available).map(([family]) => family);
}
