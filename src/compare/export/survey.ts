import { colourAt, crop, eachPixel, type Pixels } from '../../image/pixels';
import type { CaptureFacts } from '../../model/capture';
import { fromHex } from '../../model/colour';
import {
  area,
  boxOf,
  grow,
  holds,
  intersect,
  move,
  overlaps,
  scaleBox,
  snap,
  toImage,
  type Box,
  type Point,
  type Size,
} from '../../model/geometry';
import { NO_LEEWAY, widthLeeway } from '../../model/edges';
import type { Settled } from '../layers/compare-layers';
import { EXPORT, TEXT } from '../limits';
import { exactChanges, type Marks } from '../marks';
import { withMasks } from '../masks';
import { regionsOf } from '../regions';
import { extentOf, gapsAmong, stripOf, type Placed } from '../spacing';
import { align } from './align';
import {
  cornerDeviations,
  dropSmall,
  fillDeviations,
  markPixels,
  shadowDeviations,
  strokeDeviations,
  strokeStrips,
  textDeviations,
  unmeasuredIn,
  type Deviation,
  type PlacedShape,
  type Unmeasured,
} from './deviations';
import { edgeMapOf } from './edge-map';
import type { Pair } from './find-edges';
import { locateShapes, outlineFor, type Located } from './locate';
import { hiddenLines, ignoredPieces, isFontsDoing, isPastIgnored, slackOf, sparedPieces } from './spared';
import { compareLine } from './text';

/** All that was measured between a capture and an export. Both are padded, and boxes are in the padded capture's pixels. */
export interface Survey extends Pair {
  pad: number;
  /** Where the padded capture's top left corner is on the page. */
  origin: Point;
  aligned: Pixels;
  located: Located[];
  frame: Located;
  deviations: Deviation[];
  marks: Marks;
  /** The sizes differ by more than Figma's layout explains. */
  resized: boolean;
  /** The room between all neighbours, whether or not it deviates. */
  gaps: Extract<Deviation, { kind: 'gap' }>[];
  /** What no rule could judge. */
  unmeasured: Unmeasured[];
  /** The export shows something else, so nothing was looked for to the end. */
  isUnlike?: boolean;
}

export type SurveyFacts = Pick<CaptureFacts, 'framing' | 'origin' | 'backdrop' | 'masks' | 'shapes' | 'leeway'>;

export interface SurveyOptions {
  /** The export shows what masks hide. */
  unmasked: boolean;
  /** What the layers have found equal. A block's `design` is in pixels of the export. */
  settled?: Settled;
}

/** In CSS pixels on the page, as the spacing rule takes it. */
export function placedOf(
  located: Located,
  { scale, origin }: Pick<Survey, 'scale' | 'origin'>,
  kind: Placed['kind'] = located.shape.kind,
): PlacedShape {
  const { shape, box, offsets, found, reading } = located;
  const ends = [reading?.ends[0], 0, reading?.ends[1], 0];
  return {
    located,
    kind,
    box: move(scaleBox(box, 1 / scale), origin.x, origin.y),
    leeway: shape.leeway,
    offsets: offsets.map((offset, side) =>
      found[side] && !shape.estimated && !(side === 2 && shape.tail !== undefined)
        ? (offset + (ends[side] ?? 0)) / scale
        : undefined,
    ),
    precision: Math.max(
      EXPORT.spacing,
      EXPORT.spacing / scale,
      shape.kind === 'text' ? 1 + (shape.font?.size ?? 0) * TEXT.place : 0,
    ),
    letterSpacing: shape.font?.letterSpacing,
    label: shape.kind === 'text' ? shape.text : undefined,
    identity: shape.kind === 'text' ? shape.text : String(shape.element),
  };
}

/** The images' own edges, as a piece that holds all others. */
function frameOf(built: Size, design: Size, pad: number, { leeway = NO_LEEWAY, framing }: SurveyFacts): Located {
  const box = move(boxOf(built), pad, pad);
  const isTight = !framing.margin && framing.rule !== 'ink';
  return {
    box,
    shape: { kind: 'box', element: -1, box, opacity: 1, leeway },
    offsets: [0, 0, design.width - built.width, design.height - built.height],
    found: [isTight, isTight, isTight, isTight],
  };
}

function leftOverDeviations(leftOver: Marks, built: Pixels, masks: Box[], scale: number): Deviation[] {
  dropSmall(leftOver, (_, pixels) => pixels >= 3 * Math.max(1, scale) ** 2);
  const within = (size: number, at: number, length: number): number => Math.max(0, Math.min(at, size - length));
  return regionsOf(leftOver, scale)
    .filter((region) => !masks.some((mask) => overlaps(grow(mask, EXPORT.aroundMask * scale), region)))
    .map((region) => ({
      kind: 'left-over',
      region: {
        ...region,
        x: within(built.width, region.x, region.width),
        y: within(built.height, region.y, region.height),
      },
    }));
}

/** A box that shares a side with the one around it sees that one's shadow. */
const outermost = (shadows: Deviation[]): Deviation[] =>
  shadows.filter((one, at) => !shadows.slice(0, at).some(({ region }) => holds(region, one.region)));

function isResized(
  frame: Located,
  view: Pick<Survey, 'scale' | 'origin'>,
  { framing, shapes = [] }: SurveyFacts,
  slack: Point,
): boolean {
  const { scale } = view;
  // An export that is trimmed to its letters has their width, and not their box's.
  const letters =
    framing.rule === 'ink' ? shapes.map(({ box, font }) => (font ? widthLeeway(box.width, font.size) : 0)) : [];
  const whole = {
    ...placedOf(frame, view, 'frame'),
    offsets: frame.offsets.map((offset) => offset / scale),
    precision: Math.max(EXPORT.size, 1 / scale, ...letters),
  };
  return (['x', 'y'] as const).some((axis) => (extentOf(whole, axis)?.beyond ?? 0) > slack[axis]);
}

/** The two images with room around them, so that an edge of the component is an edge in the image too. */
export function padPair(
  exported: Pixels,
  captured: Pixels,
  { framing: { scale }, backdrop }: SurveyFacts,
): Pair & { pad: number } {
  const pad = Math.ceil(EXPORT.around * scale) + 2;
  const padded = (image: Pixels): Pixels => crop(image, grow(boxOf(image), pad), fromHex(backdrop));
  return { built: padded(captured), design: padded(exported), scale, pad };
}

/** Finds each shape of the capture in the export, and measures how it differs there. */
export function surveyExport(
  { pad, ...pair }: ReturnType<typeof padPair>,
  facts: SurveyFacts,
  { unmasked, settled }: SurveyOptions,
): Survey {
  const { scale } = facts.framing;
  const { blocks = [], ignored = [], slack = { x: 0, y: 0 } } = settled ?? {};
  const more = slackOf(ignored);
  const view = { scale, pad, origin: { x: facts.origin.x - pad / scale, y: facts.origin.y - pad / scale } };
  const frame = frameOf(grow(boxOf(pair.built), -pad), grow(boxOf(pair.design), -pad), pad, facts);
  const base = {
    ...pair,
    ...view,
    frame,
    resized: isResized(frame, view, facts, { x: slack.x + more.x, y: slack.y + more.y }),
  };
  const [same, inBlocks] = [
    new Set(settled?.shapes),
    new Set([...blocks.flatMap(({ lines }) => lines), ...ignored.flatMap((one) => one.shapes)]),
  ];
  const shapes = (facts.shapes ?? [])
    .map((shape) => ({ shape, box: intersect(toImage(shape.box, view), frame.box) }))
    .filter(({ shape, box }) => area(snap(box)) > 0 && !inBlocks.has(shape));

  const search = { built: edgeMapOf(pair.built), design: edgeMapOf(pair.design), scale, taken: [], unmatched: 0 };
  const located = locateShapes(pair, search, shapes, frame)
    ?.map((one) => ({ ...one, isSettled: same.has(one.shape) }))
    .map((one): Located => (one.shape.font && !one.shape.colours ? { ...one, reading: compareLine(pair, one) } : one));
  if (!located) {
    const aligned = crop(pair.design, boxOf(pair.built), fromHex(facts.backdrop));
    const deviations = [{ kind: 'pixels', region: frame.box } as const];
    return {
      ...base,
      aligned,
      deviations,
      marks: exactChanges(aligned, pair.built),
      located: [],
      gaps: [],
      unmeasured: [],
      isUnlike: true,
    };
  }
  const spared = sparedPieces(located, blocks, view);
  const { image, leftOver } = align(pair, search.design, [
    frame,
    ...located,
    ...spared,
    ...ignoredPieces(ignored, view),
  ]);
  const masks = unmasked ? facts.masks.map((mask) => toImage(mask, view)) : [];

  const placedFrame = placedOf(frame, view, 'frame');
  const gaps = gapsAmong([placedFrame, ...located.map((one) => placedOf(one, view))])
    .filter(({ from, to }) => from.item !== placedFrame || to.item !== placedFrame)
    .map((gap) => ({ kind: 'gap' as const, gap, region: snap(toImage(stripOf(gap), view)) }));
  const wrongGaps = gaps.filter(
    ({ gap, region }) =>
      gap.wrong && !isFontsDoing(gap, region, spared, slack) && !isPastIgnored(gap, region, ignored, view),
  );
  const lines = located.filter(({ reading }) => reading);
  const boxes = located.filter(
    ({ shape }) => shape.kind !== 'text' && shape.paint && !shape.estimated && !shape.colours,
  );
  const around = ({ box }: Located): Box => grow(snap(box), Math.ceil(scale));
  const strips = (among: Located[]): Box[] => among.flatMap((box) => strokeStrips(box, scale));
  // Dashes fall elsewhere in the design, and the stroke rule judges them.
  const dashes = strips(boxes.filter((box) => outlineFor(box, scale).isDashed));
  const aligned = withMasks(image, pair.built, masks);
  for (const strip of dashes)
    eachPixel(aligned, strip, (x, y) => aligned.data.set(colourAt(pair.built, x, y), (y * aligned.width + x) * 3));
  const judged = [...lines.map(around), ...dashes];
  const hairlines = [
    ...located.filter(({ shape }) => shape.kind === 'graphic').map(around),
    ...strips(
      boxes.filter(
        ({ isSettled, shape }) => isSettled || shape.paint?.strokes?.some((stroke) => stroke && stroke.width % 1),
      ),
    ),
  ];
  const marks = markPixels(aligned, pair.built, { judged, hairlines }, scale);
  const deviations: Deviation[] = [
    ...lines.flatMap(textDeviations),
    ...blocks.flatMap((block) => hiddenLines(pair, block, view)),
    ...wrongGaps,
    ...boxes.flatMap((box) => [
      ...cornerDeviations(pair, box),
      ...strokeDeviations(pair, box),
      ...fillDeviations(pair, aligned, box),
    ]),
    ...outermost(boxes.flatMap((box) => shadowDeviations(pair, box))),
    ...leftOverDeviations(leftOver, pair.built, masks, scale),
    ...regionsOf(marks, scale).map((region): Deviation => ({ kind: 'pixels', region })),
  ];
  return {
    ...base,
    aligned,
    located,
    deviations,
    marks,
    gaps,
    unmeasured: located.flatMap((one) => unmeasuredIn(one, scale)),
  };
}
