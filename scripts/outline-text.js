import { createRequire } from 'node:module';
import { openSync } from 'fontkit';

const require = createRequire(import.meta.url);
const fonts = new Map();

/** Figma's Inter is version 3, and the one that pages load is version 4. */
export const interFile = (weight, version = 4) =>
  require.resolve(
    `${version === 3 ? 'inter-3' : '@fontsource/inter'}/files/inter-latin-${weight}-normal.${version === 3 ? 'woff' : 'woff2'}`,
  );

function fontAt(weight) {
  if (!fonts.has(weight)) fonts.set(weight, openSync(interFile(weight, 3)));
  return fonts.get(weight);
}

/** The width of a text box that hugs its words, which Figma rounds up. */
export const textWidth = (text, size, weight = 400) =>
  Math.ceil((fontAt(weight).layout(text).advanceWidth * size) / fontAt(weight).unitsPerEm);

/**
 * One line of Inter 3 as SVG outlines, placed as Figma would: its line is `height` rounded to a whole pixel with its top
 * at `y`, and its width is rounded up.
 */
export function outlineText(text, { x, y, height, size, weight = 400, fill, align = 'start', letterSpacing = 0 }) {
  const font = fontAt(weight);
  const unit = size / font.unitsPerEm;
  const { glyphs, positions } = font.layout(text);
  const [ascent, descent] = [Math.round(font.ascent * unit), Math.round(-font.descent * unit)];
  const baseline = y + Math.floor((Math.round(height) - ascent - descent) / 2) + ascent;
  let pen = x - textWidth(text, size, weight) * { start: 0, middle: 0.5, end: 1 }[align];
  const paths = glyphs.map((glyph, at) => {
    const path = `<path transform="translate(${pen + letterSpacing * at} ${baseline}) scale(${unit} ${-unit})" d="${glyph.path.toSVG()}"/>`;
    pen += positions[at].xAdvance * unit;
    return path;
  });
  return `<g fill="${fill}">${paths.join('')}</g>`;
}
