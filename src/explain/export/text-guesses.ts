import { inkOf } from '../../compare/export/coverage';
import type { Deviation } from '../../compare/export/deviations';
import type { Located } from '../../compare/export/locate';
import type { Survey } from '../../compare/export/survey';
import type { LineReading } from '../../compare/export/text';
import { EXPORT } from '../../compare/limits';
import { distance, fromHex, toHex, type Rgb } from '../../model/colour';
import { inPx, PLAIN_LETTERS } from '../../model/css';
import { snap } from '../../model/geometry';
import type { Shape } from '../../model/shape';
import { coloursNear, tokensAt, type Found } from '../element-names';
import { changeOfShape, styleGuess, type Context, type Guess } from './guess';

type TextDeviation = Extract<Deviation, { kind: 'text' }>;

/** How much more ink each step of 100 in weight gives, about. */
const INK_PER_STEP = 1.16;

/** Each family costs a trial. */
const MAX_FAMILIES = 6;

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 1;

/** The lines that differ and are set like this one, which most likely have the same cause. */
export const linesLike = ({ located }: TextDeviation, all: Deviation[]): TextDeviation[] =>
  all.filter(
    (other): other is TextDeviation =>
      other.kind === 'text' && JSON.stringify(other.located.shape.font) === JSON.stringify(located.shape.font),
  );

/** Values that could make a line look as it does in the design, the likeliest first. */
export function textGuesses(context: Context, lines: TextDeviation[], scale: number): Guess[] {
  const shapes = lines.map(({ located }) => located.shape);
  const font = shapes[0]?.font;
  if (!font) return [];
  const found = lines.filter(({ located }) => located.found[0]);
  const typical = (measure: 'ink' | 'width' | 'height'): number =>
    median((found.length ? found : lines).map(({ reading }) => reading[measure]));
  const [ink, width, height] = [typical('ink'), typical('width'), typical('height')];
  const guess = (property: string, from: string, to: string, styles?: Record<string, string>): Guess =>
    styleGuess(context, shapes, property, [from, to], styles);
  const wrong = (check: LineReading['wrong'][number]): boolean =>
    lines.some(({ reading }) => reading.wrong.includes(check));

  // Each is ranked by how far the measures that it predicts are from those that were taken.
  const ranked: [error: number, guess: Guess][] = [];
  const add = (one: Guess, [inkRatio, widthRatio, heightRatio]: [number, number, number], doubt = 0): void => {
    const error =
      Math.abs(Math.log(ink / inkRatio)) / 3 +
      Math.abs(Math.log(width / widthRatio)) +
      Math.abs(Math.log(height / heightRatio));
    ranked.push([doubt + (found.length ? error : error / 10), one]);
  };
  const sizes = new Set(
    [-2, -1, 1, 2]
      .map((step) => Math.round(font.size) + step)
      .concat(
        Math.round(font.size * width),
        Math.round(font.size * height),
        Math.round(font.size * 0.8),
        Math.round(font.size * 1.25),
      ),
  );
  for (const size of [...sizes].filter((one) => one > 0 && one !== font.size)) {
    const ratio = size / font.size;
    add(
      guess('font-size', inPx(size), inPx(font.size)),
      [ratio ** 2, ratio, ratio],
      0.005 * Math.abs(size - font.size) * Number(!found.length),
    );
  }
  for (const step of [-1, 1, -2, 2, -3, 3]) {
    const weight = Math.round(font.weight / 100 + step) * 100;
    if (weight >= 100 && weight <= 900)
      add(guess('font-weight', String(weight), String(font.weight)), [INK_PER_STEP ** step, 1.015 ** step, 1]);
  }
  const run = lines.find(
    ({ located }) =>
      located.found[0] &&
      located.shape.text &&
      context.shapes.filter(({ element, kind }) => kind === 'text' && element === located.shape.element).length === 1,
  );
  const advance = run ? run.located.box.width / scale / (run.located.shape.text?.length ?? 1) : font.size / 2;
  const apart = lines.find(({ reading }) => reading.wrong.includes('spacing'));
  const spacing = font.letterSpacing + (apart ? apart.reading.spacing / scale : (width - 1) * advance);
  // Designers space letters by whole percents of the size.
  for (const value of new Set([0, (Math.round((spacing / font.size) * 100) * font.size) / 100]))
    if (Math.abs(value - font.letterSpacing) > 0.05)
      add(
        guess('letter-spacing', inPx(value), inPx(font.letterSpacing)),
        [1, 1 + (value - font.letterSpacing) / advance, 1],
        wrong('spacing') && !wrong('ink') ? -0.05 : value ? 0.02 : 0,
      );

  const [first] = found;
  if (
    first &&
    (wrong('colour') || wrong('ink')) &&
    font.colour &&
    distance(first.reading.colours.design, first.reading.colours.built) > 2
  ) {
    const colours = found.map(({ reading }) => reading.colours);
    const strongest = colours.reduce((a, b) =>
      distance(b.built, fromHex(font.colour ?? '')) < distance(a.built, fromHex(font.colour ?? '')) ? b : a,
    );
    ranked.push([
      wrong('colour') ? -1 : 0.03,
      guess('color', knownColour(context, shapes[0], strongest.design), font.colour),
    ]);
  }
  const unranked = [
    ...[...new Set([...context.shapes.flatMap((shape) => shape.font?.family ?? []), ...context.families])]
      .filter((family) => family !== font.family)
      .slice(0, MAX_FAMILIES)
      .map((family) => guess('font-family', family, font.family, { 'font-family': JSON.stringify(family) })),
    guess('font-style', font.italic ? 'normal' : 'italic', font.italic ? 'italic' : 'normal'),
    guess('text-transform', font.transform === 'none' ? 'uppercase' : 'none', font.transform),
    guess('text-decoration-line', font.decoration === 'none' ? 'underline' : 'none', font.decoration),
  ];
  // What the page sets and its neighbours do not is likelier wrong than what it leaves out.
  const isSet = [font.italic, font.transform !== 'none', font.decoration !== 'none'];
  const families = context.shapes.flatMap((shape) => shape.font?.family ?? []);
  const usual = families.filter((family) => family === font.family).length > families.length / 2;
  unranked.forEach((one, at) =>
    ranked.push([(isSet[at - unranked.length + 3] ?? !usual) ? -0.5 + at / 100 : 0.06 + at / 100, one]),
  );
  for (const [property, value] of Object.entries(font.extras ?? {}))
    ranked.push([-2, guess(property, PLAIN_LETTERS[property] ?? '', value)]);
  // Capitals are other glyphs, which no size or weight gives.
  if (wrong('words') && font.transform === 'none') ranked.push([-0.1, guess('text-transform', 'uppercase', 'none')]);
  // An underline adds ink, and other glyphs wherever it runs.
  if (lines.some(({ reading }) => reading.hasUnderline) && font.decoration === 'none')
    ranked.push([-2, guess('text-decoration-line', 'underline', 'none')]);
  const likeliest = ranked.sort(([a], [b]) => a - b).map(([, one]) => one);
  return [...new Map(likeliest.map((one) => [JSON.stringify(one.overrides), one])).values()];
}

/** Thin strokes fall a little short of their colour, so a token that is all but equal is the one that was meant. */
function knownColour({ nodes }: Context, shape: Shape | undefined, measured: Rgb): string {
  return coloursNear(tokensAt(nodes[shape?.element ?? -1]), measured)[0] ?? toHex(measured);
}

/** The share of a line that other words can take, while the rest shows that its font is right. */
const OTHER_WORDS = 0.6;
/** The share by which other words change the height of a line's ink at most, through their descenders. */
const SAME_HEIGHT = 0.2;

/** Whether the font is known to be right, so that only the words can differ. */
function hasOtherWords({ located, reading }: TextDeviation, all: Located[]): boolean {
  const { shape, box, found } = located;
  if (!reading.wrong.includes('words') || reading.wrong.includes('colour') || !shape.font?.colour) return false;
  if (found[0]) return (reading.otherGlyphs?.width ?? Infinity) <= box.width * OTHER_WORDS && reading.wrong.length <= 2;
  const isRight = (other: Located): boolean =>
    other.reading?.wrong.length === 0 && JSON.stringify(other.shape.font) === JSON.stringify(shape.font);
  return Math.abs(reading.height - 1) <= SAME_HEIGHT && all.some(isRight);
}

/** Of a line with a gradient, the colours at whichever end differs more, if one does. */
function otherShade({ box }: Located, { aligned, built }: Survey): { from: string; to: string } | undefined {
  const ends = [0, 0.75].map((share) => snap({ ...box, x: box.x + box.width * share, width: box.width / 4 }));
  const [end] = ends
    .map((part) => ({ from: inkOf(aligned, part).ink, to: inkOf(built, part).ink }))
    .filter(({ from, to }) => distance(from, to) > 2 * EXPORT.thick)
    .sort((a, b) => distance(b.from, b.to) - distance(a.from, a.to));
  return end && { from: toHex(end.from), to: toHex(end.to) };
}

/** What can be said of a line that no guess mended. */
export function describeLine(context: Context, deviation: TextDeviation, survey: Survey): Found {
  const {
    located: { shape, found },
    reading,
  } = deviation;
  const { colours, wrong } = reading;
  if (hasOtherWords(deviation, survey.located)) return changeOfShape(context, shape, { kind: 'text', guess: true });
  const shade = found[0] && shape.font?.gradient ? otherShade(deviation.located, survey) : undefined;
  if (shade) return changeOfShape(context, shape, { kind: 'pixels', ...shade, region: shape.box });
  // The colour that lies furthest from the paper may be a shadow's.
  const isOwnInk =
    !shape.font?.colour || distance(colours.built, fromHex(shape.font.colour)) <= EXPORT.strong || shape.opacity < 1;
  if (!found[0] || !wrong.includes('colour') || !isOwnInk)
    return changeOfShape(context, shape, { kind: 'shape', region: shape.box });
  const [from, to] = [toHex(colours.design), toHex(colours.built)];
  return changeOfShape(context, shape, { kind: 'pixels', from, to, region: shape.box });
}
