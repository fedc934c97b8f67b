import { contrast, distance, fromHex, type Rgb } from '../../model/colour';
import { bottom, fromEdges, right, snap, union, type Box } from '../../model/geometry';
import { widthLeeway } from '../../model/edges';
import { EXPORT, TEXT } from '../limits';
import { coverageOf, inkOf, rowSums, strayInk, sumOf, type Coverage, type Ink } from './coverage';
import type { Pair } from './find-edges';
import { edgeInk, spacingDifference, underlineRows } from './letters';
import { fitGlyphs } from './glyphs';
import type { Located } from './locate';

/** How a line of the capture compares with its counterpart in the design. */
export interface LineReading {
  /** The design's amount of ink, width and height of letters, each over the capture's. */
  ink: number;
  width: number;
  height: number;
  colours: { design: Rgb; built: Rgb };
  /** Where a glyph is another one. */
  otherGlyphs?: Box;
  /** For each column, how far its glyph lies off its place in the design's line. */
  drifts: Float32Array;
  /** How far the first and the last glyph do. */
  ends: [number, number];
  /** The most that a glyph's shape differs. */
  unlike: number;
  /** The pixels by which most letters lie further apart in the design. */
  spacing: number;
  /** The design has a line under it. */
  hasUnderline: boolean;
  wrong: ('words' | 'colour' | 'ink' | 'width' | 'size' | 'spacing' | 'underline' | 'tint')[];
}

/** A line from the top of its letters to their baseline. The edge of its box and its underline lie beyond. */
const core = (line: Box): Box =>
  snap({ ...line, y: line.y + line.height / 10, height: line.height * (TEXT.baseline - 0.1) });

const total = ({ data }: Coverage): number => sumOf(data);

/** A column that is inked from top to bottom is not a glyph, but the edge of something beside the text. */
function clearBars(coverages: readonly Coverage[]): void {
  for (const { data, width } of coverages)
    for (let x = 0; x < width; x++)
      if ((data[x] ?? 0) > TEXT.inked && (data[data.length - width + x] ?? 0) > TEXT.inked)
        for (const other of coverages) for (let at = x; at < data.length; at += width) other.data[at] = 0;
}

function clearRows(coverages: readonly Coverage[], from: number, to: number): void {
  for (const { data, width } of coverages) data.fill(0, Math.max(0, from) * width, to * width);
}

/** The share of a row's pixels that are inked. */
const inkedShare = ({ data, width }: Coverage, y: number): number =>
  data.subarray(y * width, (y + 1) * width).filter((value) => value > TEXT.inked).length / width;

/** A row that is inked from margin to margin is the edge of the box that the line nearly fills. */
function clearEdges(coverages: readonly Coverage[]): void {
  for (const coverage of coverages)
    for (let y = 0; y < coverage.height; y++)
      if ((coverage.data[y * coverage.width] ?? 0) > TEXT.inked && inkedShare(coverage, y) === 1)
        clearRows(coverages, y - 1, y + 2);
}

/** Whether one side lacks a stretch of the other's letters, as when something covers them. */
function lacksStretch(a: Coverage, b: Coverage, fontSize: number): boolean {
  const width = Math.min(a.width, Math.ceil(fontSize * TEXT.hidden.width));
  const usual = (Math.max(total(a), total(b)) * width) / a.width;
  for (let x = 0; x + width <= a.width; x += Math.ceil(width / 3)) {
    const inks = [a, b].map((coverage) => total(columnsOf(coverage, x, width)));
    if (Math.max(...inks) > usual / 2 && Math.min(...inks) < Math.max(...inks) * TEXT.hidden.ink) return true;
  }
  return false;
}

function columnsOf({ data, width, height }: Coverage, from: number, count: number): Coverage {
  const part = new Float32Array(count * height);
  for (let y = 0; y < height; y++) part.set(data.subarray(y * width + from, y * width + from + count), y * count);
  return { data: part, width: count, height };
}

/** The spread of the ink's rows, which grows with the font's size and hardly with its weight. */
function spreadOf(coverage: Coverage): number {
  const rows = rowSums(coverage).data;
  const mean = (value: (y: number) => number): number =>
    rows.reduce((sum, ink, y) => sum + ink * value(y), 0) / Math.max(1e-6, sumOf(rows));
  const middle = mean((y) => y);
  return Math.sqrt(mean((y) => (y - middle) ** 2));
}

/** Both images have some such pixels where a picture or a neighbour lies in the line, and one alone may have a few. */
const STRAY = { factor: 4, area: 12 };

const hasOtherTints = (counts: number[], scale: number): boolean =>
  Math.max(...counts) > Math.min(...counts) * STRAY.factor + STRAY.area * scale ** 2;

/** Compares one line of text from two rasterisers, and perhaps two versions of its font. */
export function compareLine(
  { built, design, scale }: Pair,
  { shape, box: exact, offsets, found, isSettled }: Located,
): LineReading | undefined {
  const box = snap(exact);
  const there = fromEdges(box.x + offsets[0], box.y + offsets[1], right(box) + offsets[2], bottom(box) + offsets[1]);
  const colour = shape.font?.colour ? fromHex(shape.font.colour) : undefined;
  const [own, wanted] = [inkOf(built, core(box), colour), inkOf(design, core(there), colour)];
  // Text that cannot be seen, or is covered, is left to the other rules.
  if (distance(own.ink, own.paper) <= EXPORT.thick * 2) return undefined;
  const towards = ({ paper }: Ink): Rgb => [own.ink[0] - paper[0], own.ink[1] - paper[1], own.ink[2] - paper[2]];
  const paper = distance(own.ink, wanted.paper) > EXPORT.thick ? wanted : own;
  const fontSize = (shape.font?.size ?? 0) * scale;
  // With a margin, from which a glyph at either end can drift in.
  const margin = Math.ceil(fontSize * (TEXT.drift + TEXT.blur * 2));
  const widen = (line: Box): Box => ({
    ...line,
    x: line.x - (margin * line.width) / box.width,
    width: line.width * (1 + (2 * margin) / box.width),
  });
  const size = { ...box, width: box.width + 2 * margin };
  const wide = [
    coverageOf(built, widen(box), size, own.paper, towards(own)),
    coverageOf(design, widen(there), size, wanted.paper, towards(paper)),
  ] as const;
  clearEdges(wide);
  clearBars(wide);
  const underlines = wide.map((coverage) => underlineRows(columnsOf(coverage, margin, box.width), fontSize));
  const isUnderlined = shape.font?.decoration === 'underline';
  // Figma draws an underline thinner than a browser can, and at another height, so it only has to be there.
  if (isUnderlined && underlines.flat().length) clearRows(wide, Math.min(...underlines.flat()) - 1, box.height);
  const [candidate, reference] = [columnsOf(wide[0], margin, box.width), columnsOf(wide[1], margin, box.width)];

  const density = total(reference) / Math.max(1, total(candidate));
  const isSolid = fontSize >= TEXT.solidFrom;
  const isOtherColour =
    distance(own.ink, wanted.ink) >
    (isSolid ? TEXT.colour : TEXT.colour + TEXT.thinColour * distance(own.ink, own.paper));
  // With all its values equal, a line only has to be there.
  const isSame = isSettled && found[0] && !isOtherColour && !lacksStretch(candidate, reference, fontSize);
  const none = new Float32Array(size.width);
  const fit = isSame
    ? { drifts: none, unlike: none }
    : fitGlyphs(wide[1], wide[0], margin, fontSize, Math.min(3, Math.max(1 / 3, density)));
  const [drifts, unlike] = [fit.drifts.subarray(margin, -margin), fit.unlike.subarray(margin, -margin)];
  const otherGlyphs = union(
    [...unlike].map((value, x) => (value > TEXT.unlike ? { ...box, x: box.x + x, width: 1 } : undefined)),
  );
  const inset = Math.min(box.width >> 1, Math.round(fontSize * 0.2));
  const ends: [number, number] = [drifts[inset] ?? 0, drifts.at(-1 - inset) ?? 0];
  const growth = there.width - box.width + ends[1] - ends[0];
  const width = 1 + growth / box.width;
  const ink = (density * there.width) / box.width;
  const { most, bolder } = TEXT.ink[contrast(own.ink, [0, 0, 0]) > contrast(own.paper, [0, 0, 0]) ? 'light' : 'dark'];
  const least = TEXT.ink.least - (bolder * edgeInk(candidate)) / total(candidate);
  const noise = TEXT.inkNoise / Math.sqrt(total(candidate));
  const hasInk = total(candidate) >= TEXT.leastInk * fontSize ** 2;
  const height = spreadOf(reference) / Math.max(1e-6, spreadOf(candidate));
  const grown = Math.min(Math.abs(width - 1), Math.abs(height - 1));
  // A line's ends may reach out of the box that it lies on.
  const inner = (line: Box): Box => core({ ...line, x: line.x + inset / 2, width: line.width - inset });
  const spacing = spacingDifference(wide[1], wide[0], there.width / box.width);
  const checks = {
    size: hasInk && !shape.clipped && width > 1 === height > 1 && grown > TEXT.size + TEXT.sizeNoise / fontSize,
    words: !!otherGlyphs || (!found[0] && !hasInk),
    colour: isOtherColour,
    tint:
      !isSame &&
      found[0] &&
      !isOtherColour &&
      hasOtherTints([strayInk(built, inner(box), own), strayInk(design, inner(there), wanted)], scale),
    ink: hasInk && (ink < least - noise || ink > most + noise),
    width: Math.abs(growth) > widthLeeway(box.width, fontSize) + scale / 2,
    spacing: isSolid && spacing.least > TEXT.spacingNoise + TEXT.spacing * fontSize,
    underline: isUnderlined && !!underlines[0]?.length && !underlines[1]?.length,
  };
  return {
    width,
    spacing: spacing.usual,
    hasUnderline: !!underlines[1]?.length,
    otherGlyphs,
    drifts,
    ends,
    ink,
    height,
    colours: { design: wanted.ink, built: own.ink },
    unlike: unlike.reduce((most, value) => Math.max(most, value), 0),
    wrong: (['words', 'colour', 'ink', 'width', 'size', 'spacing', 'underline', 'tint'] as const).filter(
      (check) => !isSame && checks[check],
    ),
  };
}
