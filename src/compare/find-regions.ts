import { colourAt, commonColour, eachPixel, type Pixels } from '../image/pixels';
import { distance } from '../model/colour';
import { area, boxOf, grow, intersect, roundOut, type Box } from '../model/geometry';
import { EXPORT, REGION_GAP, TEXT } from './limits';
import { changesBeyondEdges, exactChanges, type Marks } from './marks';
import { regionsOf } from './regions';
import { compareLine, type Line, type TextDifference } from './text';

export interface Scope {
  /** The reference was drawn by another rasteriser. */
  foreign: boolean;
  scale: number;
  lines: Line[];
}

export interface Changes {
  marks: Marks;
  regions: Box[];
  text: TextDifference[];
}

/** The reference as it is compared: under a mask it shows what the candidate shows, unless something is drawn on top. */
export function withMasks(reference: Pixels, candidate: Pixels, masks: Box[]): Pixels {
  if (!masks.length) return reference;
  const data = Buffer.from(reference.data);
  for (const mask of masks) {
    const behind = commonColour(candidate, roundOut(mask));
    eachPixel(reference, grow(roundOut(mask), 1), (x, y) => {
      const shown = colourAt(candidate, x, y);
      if (distance(shown, behind) <= EXPORT.strong / 2) data.set(shown, (y * reference.width + x) * 3);
    });
  }
  return { ...reference, data };
}

function differsIn(a: Pixels, b: Pixels, { x, y, width, height }: Box): boolean {
  for (let row = y; row < y + height; row++) {
    const from = (row * a.width + x) * 3;
    if (a.data.compare(b.data, from, from + width * 3, from, from + width * 3)) return true;
  }
  return false;
}

/** The share of a line that is marked where neither image has an edge, which glyphs cannot explain. */
function markedOffGlyphs(reference: Pixels, candidate: Pixels, marks: Marks, box: Box): number {
  const [wanted, found] = [commonColour(reference, box), commonColour(candidate, box)];
  let marked = 0;
  eachPixel(marks, box, (x, y) => {
    if (
      marks.data[y * marks.width + x] &&
      distance(colourAt(reference, x, y), wanted) <= 2 &&
      distance(colourAt(candidate, x, y), found) <= 2
    )
      marked++;
  });
  return marked / area(box);
}

/** Inside lines of text, replaces the marks of the edge rule, which drifting glyphs set off, with those of the text rule. */
function applyTextRule(reference: Pixels, candidate: Pixels, marks: Marks, { lines, scale }: Scope): TextDifference[] {
  const paint = (box: Box, value: number): void =>
    eachPixel(marks, box, (x, y) => (marks.data[y * marks.width + x] = value));
  const differing = lines
    .map((line) => ({ ...line, box: intersect(roundOut(line.box), boxOf(candidate)) }))
    .filter(({ box }) => area(box) && differsIn(reference, candidate, box))
    // On a changed background the edge rule has it right.
    .filter(({ box }) => markedOffGlyphs(reference, candidate, marks, box) < 0.02);
  const differences = differing.flatMap((line) => compareLine(reference, candidate, line, scale) ?? []);
  for (const { box } of differing) paint(grow(box, Math.ceil(TEXT.drift * scale)), 0);
  for (const { kind, box } of differences) if (kind !== 'shape') paint(box, 1);
  return differences;
}

/** The region rule, on two images of one size. */
export function findRegions(reference: Pixels, candidate: Pixels, scope: Scope): Changes {
  const marks = (scope.foreign ? changesBeyondEdges : exactChanges)(reference, candidate);
  const text = scope.foreign ? applyTextRule(reference, candidate, marks, scope) : [];
  return { marks, text, regions: regionsOf(marks, Math.ceil(REGION_GAP * Math.min(4, scope.scale))) };
}
