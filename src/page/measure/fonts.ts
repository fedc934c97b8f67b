import { sharedPen } from './colours';
import type { Part } from './scene';

/** Generic families, and the first entries of system stacks, which are meant to fall through. */
const NOT_A_FONT =
  /^(serif|sans-serif|monospace|cursive|fantasy|system-ui|ui-.*|-apple-system|BlinkMacSystemFont|Times New Roman|Arial)$/i;

function isAvailable(family: string, { fontWeight, fontStyle }: CSSStyleDeclaration, sample: string): boolean {
  const pen = sharedPen();
  if (!pen) return true;
  const width = (families: string): number => {
    pen.font = `${fontStyle} ${fontWeight} 40px ${families}`;
    return pen.measureText(sample).width;
  };
  return ['monospace', 'serif'].some((generic) => width(`"${family}", ${generic}`) !== width(generic));
}

/** Fonts that text asks for first and does not get. */
export function fallbackFonts(parts: Part[]): string[] {
  const checked = new Map<string, boolean>();
  for (const { style, texts, visible } of parts) {
    const family = texts[0] && visible ? style.fontFamily.split(',')[0]?.replaceAll('"', '').trim() : undefined;
    if (family && !checked.get(family) && !NOT_A_FONT.test(family))
      checked.set(family, isAvailable(family, style, texts[0]?.data.slice(0, 40) ?? ''));
  }
  return [...checked].filter(([, available]) => !available).map(([family]) => family);
}
