import { createRequire } from 'node:module';
import { openSync } from 'fontkit';

const require = createRequire(import.meta.url);
const fonts = new Map();

export const interFile = (weight, format = 'woff2') =>
  require.resolve(`@fontsource/inter/files/inter-latin-${weight}-normal.${format}`);

/**
 * One line of Inter as SVG outlines, placed as CSS would place it in a line box of `height` whose top is at `y`.
 * `drift` is how many pixels the advances gain along the line.
 */
export function outlineText(text, { x, y, height, size, weight = 400, fill, align = 'start', drift = 0 }) {
  if (!fonts.has(weight)) fonts.set(weight, openSync(interFile(weight, 'woff')));
  const font = fonts.get(weight);
  const unit = size / font.unitsPerEm;
  const { glyphs, positions, advanceWidth } = font.layout(text);
  const [ascent, descent] = [Math.round(font.ascent * unit), Math.round(-font.descent * unit)];
  const baseline = y + Math.floor((height - ascent - descent) / 2) + ascent;
  let pen = x - advanceWidth * unit * { start: 0, middle: 0.5, end: 1 }[align];
  const paths = glyphs.map((glyph, at) => {
    const path = `<path transform="translate(${pen + (drift * at) / glyphs.length} ${baseline}) scale(${unit} ${-unit})" d="${glyph.path.toSVG()}"/>`;
    pen += positions[at].xAdvance * unit;
    return path;
  });
  return `<g fill="${fill}">${paths.join('')}</g>`;
}
