const WEIGHTS: [RegExp, number][] = [
  [/(extra|ultra)[ _-]?light/i, 200],
  [/(semi|demi)[ _-]?bold/i, 600],
  [/(extra|ultra)[ _-]?bold/i, 800],
  [/thin|hairline/i, 100],
  [/light/i, 300],
  [/regular|normal|book/i, 400],
  [/medium/i, 500],
  [/bold/i, 700],
  [/black|heavy/i, 900],
];

/** The weight that the end of a name such as `Inter-SemiBold` gives. */
export const weightInName = (name: string): number | undefined =>
  WEIGHTS.find(([word]) => word.test(/[ _-]([^-]*)$/.exec(name)?.[1] ?? ''))?.[1];

const STYLE_WORDS =
  /([ _-]+((extra|ultra|semi|demi)[ _-]?)?(thin|hairline|light|regular|book|medium|bold|heavy|italic|\d+pt))+$/;

/** What is left of a family's name without what loaders and font files add: `__Inter_1a2b3c`, `Inter Variable`, `Inter SemiBold`. */
export const familyKey = (family: string): string =>
  family
    .toLowerCase()
    .replace(/^_+|_[\da-f]{6}$|variable|\bvar\b|\bvf\b/g, '')
    .trim()
    .replace(STYLE_WORDS, '')
    .replace(/[^\p{L}\p{N}]/gu, '');

/** An icon font draws a picture for a private character, or for a ligature such as `arrow_back`. */
export const isIconGlyph = (text: string, family: string): boolean =>
  /^[\p{Co}\s]+$/u.test(text) || (/icon|symbols|awesome/i.test(family) && !/\s/.test(text.trim()));
