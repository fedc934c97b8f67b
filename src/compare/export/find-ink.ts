import { area, bottom, intersect, move, right, type Box, type Point } from '../../model/geometry';
import { Correlation, likeness, profileOf, smoothed, type EdgeMap } from './edge-map';

/** Where a line of text or an icon lies in the design, from where it lies in the capture, in image pixels. */
export interface Match extends Point {
  /** How much wider it is there. */
  growth: number;
  /** The correlation of the two, up to 1. */
  likeness: number;
}

export interface Search {
  built: EdgeMap;
  design: EdgeMap;
  scale: number;
  /** Parts of the design that something else has been matched with. */
  taken: Box[];
  /** How many things it has no match for. */
  unmatched: number;
}

/** How far to look from the expected place, in CSS pixels, and by what share a text's width may differ. */
interface Reach extends Point {
  stretch: number;
  rows: number;
}

/** Each is tried only if those before it found nothing like the capture. */
const REACHES: Reach[] = [
  { x: 5, y: 3, stretch: 0.06, rows: 1 },
  { x: 24, y: 32, stretch: 0.22, rows: 3 },
  { x: 1200, y: 120, stretch: 0.02, rows: 6 },
];
/** The widest search costs a hundred times the first, so it is given up once it has failed this often. */
const MAX_UNMATCHED = 8;
/** Pixels. In smaller cells, half a pixel's shift would make a line unlike itself. */
const LEAST_CELL = 2;
/** From this likeness on, no better match is looked for. */
export const ALIKE = 0.85;
/** Below this, it is something else. */
export const UNLIKE = 0.6;

function sumOf({ data, width, height }: EdgeMap, left: number, top: number, cell: number): number {
  let total = 0;
  for (let y = Math.max(0, top); y < Math.min(height, top + cell); y++)
    for (let x = Math.max(0, left); x < Math.min(width, left + cell); x++) total += data[y * width + x] ?? 0;
  return total;
}

/** Compared in cells, so that a glyph may lie a little off its place. */
function likenessAt(
  { built, design }: Search,
  box: Box,
  { x, y, growth }: Omit<Match, 'likeness'>,
  cell: number,
): number {
  const pairs = new Correlation();
  const stretch = 1 + growth / box.width;
  for (let top = box.y; top + cell <= bottom(box); top += cell)
    for (let column = 0; column + cell <= box.width; column += cell)
      pairs.add(
        sumOf(built, box.x + column, top, cell),
        sumOf(design, Math.round(box.x + x + (column + cell / 2) * stretch - cell / 2), Math.round(top + y), cell),
      );
  return pairs.value;
}

/** Climbs from `start` to the best value nearby, in ever smaller steps. */
function refine<Value extends number[]>(
  start: Value,
  firstStep: number,
  moves: number[][],
  score: (value: Value) => number,
): Value {
  let [best, highest] = [start, score(start)];
  for (let step = firstStep, tries = 0; step >= 0.125 && tries < 40; tries++) {
    const before = highest;
    for (const move of moves) {
      const next = best.map((value, at) => value + (move[at] ?? 0) * step) as Value;
      const value = score(next);
      if (value > highest) [best, highest] = [next, value];
    }
    if (highest === before) step /= 2;
  }
  return best;
}

/** The `count` shifts down the design at which its rows are most like those of `box`. */
function likelyRows({ built, design }: Search, box: Box, columns: Box, reach: number, count: number): number[] {
  const pattern = profileOf(built, box, 'y');
  const signal = profileOf(design, { ...columns, y: columns.y - reach, height: box.height + 2 * reach }, 'y');
  const scores = Array.from(
    { length: 2 * reach + 1 },
    (_, at) => likeness(pattern, signal, at) - (0.1 * Math.abs(at - reach)) / reach,
  );
  return [...scores.keys()]
    .filter((at) => (scores[at] ?? 0) >= Math.max(scores[at - 1] ?? -1, scores[at + 1] ?? -1))
    .sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0))
    .slice(0, count)
    .map((at) => at - reach + columns.y - box.y);
}

function matchInRow(search: Search, box: Box, y: number, expected: number, reach: Reach, fontSize: number): Match {
  const { built, design, scale } = search;
  const step = Math.max(1, Math.round(Math.min(fontSize || box.height, 80 * scale) / 14));
  const most = fontSize ? Math.ceil(box.width * reach.stretch + scale) : 0;
  const from = Math.max(-box.x - 4, Math.round(expected - reach.x * scale));
  const to = Math.min(design.width - right(box) + most + 4, Math.round(expected + reach.x * scale));
  const pad = 2 * step + 2;
  const span = {
    x: box.x + from - pad,
    y: box.y + y,
    width: Math.max(0, to - from) + box.width + most + 2 * pad,
    height: box.height,
  };
  const [pattern, signal] = [profileOf(built, box, 'x'), profileOf(design, span, 'x')];
  const [softPattern, softSignal] = [smoothed(pattern, step), smoothed(signal, step)];

  let best = { start: expected - from + pad, growth: 0, score: -Infinity };
  for (let x = from; x <= to; x += step)
    for (let growth = -Math.floor(most / step) * step; growth <= most; growth += step) {
      const distant = Math.min(1, Math.abs(x - expected) / (100 * scale));
      const score =
        likeness(softPattern, softSignal, x - from + pad, growth, step) -
        0.05 * distant -
        (0.3 * Math.abs(growth)) / box.width;
      if (score > best.score) best = { start: x - from + pad, growth, score };
    }
  const moves = fontSize
    ? [
        [1, 0],
        [-1, 0],
        [0, 1],
        [0, -1],
        [1, -1],
        [-1, 1],
      ]
    : [
        [1, 0],
        [-1, 0],
      ];
  const [start, growth] = refine<[number, number]>([best.start, best.growth], step, moves, (value) =>
    step > 2 ? likeness(softPattern, softSignal, ...value) : likeness(pattern, signal, ...value),
  );
  const x = start + from - pad;

  const rows = profileOf(
    design,
    {
      x: Math.round(box.x + x),
      y: box.y + y - 4,
      width: Math.max(1, Math.round(box.width + growth)),
      height: box.height + 8,
    },
    'y',
  );
  const ownRows = profileOf(built, box, 'y');
  const [down] = refine<[number]>([4], 1, [[1], [-1]], ([at]) => (at < 0 || at > 8 ? -1 : likeness(ownRows, rows, at)));
  const found = { x, y: y + down - 4, growth };
  return {
    ...found,
    likeness: likenessAt(
      search,
      box,
      found,
      Math.max(LEAST_CELL, Math.round(Math.min(fontSize || box.height, box.width) / 8)),
    ),
  };
}

/** Looks for what `box` of the capture shows, near `expected` first. A text, which has a `fontSize`, may be stretched. */
export function findInk(search: Search, box: Box, expected: Point, fontSize = 0): Match {
  const { design, scale, taken } = search;
  const isTaken = ({ x, y }: Match): boolean =>
    taken.some((other) => area(intersect(other, move(box, x, y))) > area(box) * 0.6);
  const worth = (match: Match): number =>
    match.likeness - 0.15 * Math.min(1, Math.hypot(match.x - expected.x, match.y - expected.y) / (60 * scale));
  let best: Match = { ...expected, growth: 0, likeness: 0 };
  const reaches = search.unmatched < MAX_UNMATCHED ? REACHES : REACHES.slice(0, -1);
  for (const [index, reach] of reaches.entries()) {
    const near = move(box, Math.round(expected.x), Math.round(expected.y));
    const bands = index < 2 ? [near] : [near, { ...near, x: 0, width: design.width }];
    for (const y of new Set(
      bands.flatMap((band) => likelyRows(search, box, band, Math.ceil(reach.y * scale + fontSize * 0.1), reach.rows)),
    )) {
      const match = matchInRow(search, box, y, expected.x, reach, fontSize);
      if (worth(match) > worth(best) && (!index || !isTaken(match))) best = match;
    }
    if (best.likeness >= ALIKE) break;
  }
  return best;
}
