import { colourAt, eachPixel, type Pixels } from '../../image/pixels';
import { distance } from '../../model/colour';
import { area, boxOf, fromEdges, grow, intersect, roundOut, snap, type Box } from '../../model/geometry';
import { edgesOf, mapEdges } from '../../model/edges';
import { bandsOf, reachOf } from '../bands';
import type { Marks } from '../marks';
import type { Axis } from '../spacing';
import type { EdgeMap } from './edge-map';
import type { Pair } from './find-edges';
import type { Located } from './locate';

export interface Aligned {
  /** The design, with each piece moved to where the capture has it. */
  image: Pixels;
  /** What the design shows that no piece of the capture accounts for, in the design's pixels. */
  leftOver: Marks;
}

const OPEN = 0;
const TENTATIVE = 1;
const DONE = 2;
/** Levels within which a pixel has found its place, and from which one that has none counts as ink. */
const [CLOSE, INKED] = [6, 24];

/** How far around a shape its paint can reach. */
function marginOf({ shape: { kind, paint, font } }: Located, scale: number): number {
  const shadows = (paint?.shadows ?? []).map(
    ({ x, y, blur, spread }) => Math.max(Math.abs(x), Math.abs(y)) + blur + spread,
  );
  return Math.ceil(
    (kind === 'text' ? (font?.size ?? 0) * 0.1 : Math.max(2, reachOf(bandsOf(paint ?? {})), ...shadows)) * scale,
  );
}

/** For each pixel along one axis of `patch`, where it lies in the design. A box keeps its edges, and gives way in its middle. */
function mapAlong({ box, offsets, shape, reading, found }: Located, patch: Box, axis: Axis): Float32Array {
  const [first, length, from, size] =
    axis === 'x' ? [patch.x, patch.width, box.x, box.width] : [patch.y, patch.height, box.y, box.height];
  const [start, end] = axis === 'x' ? [offsets[0], offsets[2]] : [offsets[1], offsets[3]];
  const rigid = shape.kind === 'text' ? 0 : Math.min(size * 0.45, 64);
  return Float32Array.from({ length }, (_, at) => {
    const share = Math.max(0, Math.min(1, (first + at + 0.5 - from - rigid) / (size - 2 * rigid)));
    const offset = start + (end - start) * share;
    const drift = (axis === 'x' && found[0] && reading?.drifts[first + at - Math.round(from)]) || 0;
    return first + at + (shape.kind === 'text' ? offset + drift : Math.round(offset));
  });
}

/** Of the colours that the design has within a pixel of a point, the nearest to `wanted`. */
function sampleNearest(
  { data, width }: Pixels,
  x: number,
  y: number,
  wanted: Buffer,
  from: number,
  into: Uint8Array,
): void {
  const first = (Math.floor(y) * width + Math.floor(x)) * 3;
  for (let channel = 0, at = first; channel < 3; channel++, at++) {
    const own = data[at] ?? 0;
    const [beside, below, across] = [data[at + 3] ?? own, data[at + width * 3] ?? own, data[at + width * 3 + 3] ?? own];
    into[channel] = Math.max(
      Math.min(own, beside, below, across),
      Math.min(Math.max(own, beside, below, across), wanted[from + channel] ?? 0),
    );
  }
}

function sample({ data, width }: Pixels, x: number, y: number, into: Uint8Array): void {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const [across, down] = [x - left, y - top];
  for (let channel = 0, at = (top * width + left) * 3; channel < 3; channel++, at++) {
    const own = data[at] ?? 0;
    const upper = across ? own + ((data[at + 3] ?? own) - own) * across : own;
    const below = data[at + width * 3] ?? own;
    into[channel] = Math.round(
      down ? upper + (below + ((data[at + width * 3 + 3] ?? below) - below) * across - upper) * down : upper,
    );
  }
}

/** For pixels that no piece took, asked for in order: the nearest that were taken, either way along a row or a column. */
function nearestTaken(owners: Uint16Array, step: number): (at: number) => [number, number] {
  // Each stretch is walked once, or a photo beside a small capture would take cubic time.
  const stretches = new Array<[number, number] | undefined>(step);
  return (at) => {
    const known = stretches[at % step];
    if (known && at < known[1]) return known;
    let [before, after] = [at, at];
    while (owners[before] === 0) before -= step;
    while (owners[after] === 0) after += step;
    return (stretches[at % step] = [before, after]);
  };
}

/** A pixel that no piece took counts if it is unlike the nearest that were taken, whichever way one looks. */
function findLeftOver(design: Pixels, edges: EdgeMap, owners: Uint16Array): Marks {
  const { width, height } = design;
  const data = new Uint8Array(width * height);
  const directions = [nearestTaken(owners, width), nearestTaken(owners, 1)];
  const differs = (at: number, other: number): boolean =>
    other < 0 || other >= owners.length || distance(colourAt(design, at, 0), colourAt(design, other, 0)) > INKED;
  for (let at = owners.indexOf(0); at >= 0; at = owners.indexOf(0, at + 1))
    if ((edges.data[at] ?? 0) > INKED / 2 && directions.every((ends) => ends(at).every((other) => differs(at, other))))
      data[at] = 1;
  return { data, width, height };
}

const isSameColour = (a: Buffer, from: number, b: Buffer, at: number): boolean =>
  a[from] === b[at] && a[from + 1] === b[at + 1] && a[from + 2] === b[at + 2];

/** What `align` works on. */
interface Canvas {
  built: Buffer;
  design: Buffer;
  states: Uint8Array;
  owners: Uint16Array;
}

/**
 * Takes the pixels of a row that need no work, from `column` on, and returns the first that does. Nearly all are done
 * already, or have the design's colour. This loop stands alone, as V8 then keeps it in integers.
 */
function takeEqual(
  { built, design, states, owners }: Canvas,
  columns: Int32Array,
  column: number,
  row: number,
  sourceRow: number,
  owner: number,
): number {
  for (; column < columns.length; column++) {
    const pixel = row + column;
    const state = states[pixel];
    if (state === DONE) continue;
    const source = sourceRow + (columns[column] ?? 0);
    const taker = owners[source] ?? 0;
    if (state !== OPEN || taker > owner || !isSameColour(design, source * 3, built, pixel * 3)) break;
    if (!taker) owners[source] = owner;
    states[pixel] = DONE;
  }
  return column;
}

/** Builds the design again on the capture's layout. `pieces` are in paint order, and start with the whole frame. */
export function align({ built, design, scale }: Pair, edges: EdgeMap, pieces: Located[]): Aligned {
  const data = Buffer.from(built.data);
  const states = new Uint8Array(area(built));
  const owners = new Uint16Array(area(design));
  const canvas = { built: built.data, design: design.data, states, owners };
  const colour = new Uint8Array(3);
  const claim = (piece: Located, owner: number): void => {
    const [left, top, toX, toY] = mapEdges((side) => edgesOf(snap(piece.box))[side] + piece.offsets[side]);
    eachPixel(design, roundOut(fromEdges(left, top, toX, toY)), (x, y) => (owners[y * design.width + x] ||= owner));
  };
  const apart = (values: Uint8Array, from: number, at: number): number =>
    Math.max(
      Math.abs((values[from] ?? 0) - (built.data[at] ?? 0)),
      Math.abs((values[from + 1] ?? 0) - (built.data[at + 1] ?? 0)),
      Math.abs((values[from + 2] ?? 0) - (built.data[at + 2] ?? 0)),
    );

  for (const [index, piece] of [...pieces.entries()].reverse()) {
    // A stretched line skips columns, and its own rule has seen all of them.
    if ((piece.reading && piece.found[0]) || piece.isSpared) claim(piece, index + 1);
    if (piece.isSpared || (piece.isSettled && piece.reading?.wrong.length === 0))
      eachPixel(built, snap(piece.box), (x, y) => (states[y * built.width + x] = DONE));
    if (piece.isSpared) continue;
    const patch = index ? intersect(grow(snap(piece.box), marginOf(piece, scale)), boxOf(built)) : boxOf(built);
    // Around a box, and between glyphs, shows what lies behind, which may have drifted by another amount.
    const [left, top, toX, toY] = index
      ? piece.shape.kind === 'box'
        ? edgesOf(snap(piece.box))
        : [0, 0, 0, 0]
      : edgesOf(patch);
    // Where on the pixel grid a stem falls is the rasteriser's choice. Resampling would only blur it.
    const isSameText = piece.reading?.wrong.length === 0;
    const isText = piece.shape.kind === 'text';
    const [columns, rows] = [
      mapAlong(piece, patch, 'x').map((x) => Math.max(0, Math.min(design.width - 1, x))),
      mapAlong(piece, patch, 'y'),
    ];
    const nearest = Int32Array.from(columns, (x) => x + 0.5);
    const mayBeEqual = isSameText || !isText;
    for (let row = 0; row < patch.height; row++) {
      const y = patch.y + row;
      const fromY = Math.max(0, Math.min(design.height - 1, rows[row] ?? 0));
      const sourceRow = (Math.round(fromY) * design.width) | 0;
      const first = (y * built.width + patch.x) | 0;
      for (let column = 0; column < patch.width; column++) {
        if (mayBeEqual) column = takeEqual(canvas, nearest, column, first, sourceRow, index + 1);
        const pixel = first + column;
        if (column >= patch.width || states[pixel] === DONE) continue;
        const fromX = columns[column] ?? 0;
        const source = sourceRow + (nearest[column] ?? 0);
        // A piece above has taken this part of the design, so it says nothing about this one.
        // But a line takes the background between its letters along, which its box may put right again.
        const owner = owners[source] ?? 0;
        if (owner > index + 1 && !isText && !(states[pixel] === TENTATIVE && pieces[owner - 1]?.reading)) continue;
        owners[source] ||= index + 1;
        const at = pixel * 3;
        // The image starts as the capture, so a pixel that no piece has tried is already right.
        if (states[pixel] === OPEN && mayBeEqual && isSameColour(design.data, source * 3, built.data, at)) {
          states[pixel] = DONE;
          continue;
        }
        if (isSameText) sampleNearest(design, fromX, fromY, built.data, at, colour);
        else if (isText) sample(design, fromX, fromY, colour);
        else for (let channel = 0; channel < 3; channel++) colour[channel] = design.data[source * 3 + channel] ?? 0;
        const difference = apart(colour, 0, at);
        if (states[pixel] === OPEN || difference < apart(data, at, at))
          for (let channel = 0; channel < 3; channel++) data[at + channel] = colour[channel] ?? 0;
        const x = patch.x + column;
        states[pixel] = difference <= CLOSE || (x >= left && x < toX && y >= top && y < toY) ? DONE : TENTATIVE;
      }
    }
  }
  return { image: { ...built, data }, leftOver: findLeftOver(design, edges, owners) };
}
