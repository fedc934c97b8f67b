import { crop, type Pixels } from '../../image/pixels';
import type { CaptureFacts } from '../../model/capture';
import { fromHex } from '../../model/colour';
import {
  area,
  boxOf,
  grow,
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
import { NO_LEEWAY } from '../../model/shape';
import { EXPORT } from '../limits';
import type { Marks } from '../marks';
import { withMasks } from '../masks';
import { regionsOf } from '../regions';
import { extentOf, gapsAmong, stripOf, type Placed } from '../spacing';
import { align } from './align';
import {
  cornerDeviations,
  dropSmall,
  fillDeviations,
  markPixels,
  strokeDeviations,
  textDeviations,
  type Deviation,
  type PlacedShape,
} from './deviations';
import { edgeMapOf } from './edge-map';
import type { Pair } from './find-edges';
import { locateShapes, type Located } from './locate';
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
}

export type SurveyFacts = Pick<CaptureFacts, 'framing' | 'origin' | 'backdrop' | 'masks' | 'shapes' | 'leeway'>;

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
      found[side] && !shape.estimated ? (offset + (ends[side] ?? 0)) / scale : undefined,
    ),
    // A glyph's side bearing and its baseline differ a little between versions of a font.
    precision: Math.max(EXPORT.spacing, 1.3 / scale, shape.kind === 'text' ? 1 + (shape.font?.size ?? 0) * 0.04 : 0),
    letterSpacing: shape.font?.letterSpacing,
  };
}

/** The images' own edges, as a piece that holds all others. */
function frameOf(built: Size, design: Size, pad: number, { leeway = NO_LEEWAY, framing }: SurveyFacts): Located {
  const box = move(boxOf(built), pad, pad);
  const isTight = !framing.margin;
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
    .filter((region) => !masks.some((mask) => overlaps(grow(mask, 8 * scale), region)))
    .map((region) => ({
      kind: 'left-over',
      region: {
        ...region,
        x: within(built.width, region.x, region.width),
        y: within(built.height, region.y, region.height),
      },
    }));
}

/** Finds each shape of the capture in the export, and measures how it differs there. `unmasked`: the export shows what masks hide. */
export function surveyExport(exported: Pixels, captured: Pixels, facts: SurveyFacts, unmasked = true): Survey {
  const { scale } = facts.framing;
  const pad = Math.ceil(3 * scale) + 2;
  const padded = (image: Pixels): Pixels => crop(image, grow(boxOf(image), pad), fromHex(facts.backdrop));
  const pair = { built: padded(captured), design: padded(exported), scale };
  const view = { scale, origin: { x: facts.origin.x - pad / scale, y: facts.origin.y - pad / scale } };
  const frame = frameOf(captured, exported, pad, facts);
  const shapes = (facts.shapes ?? [])
    .map((shape) => ({ shape, box: intersect(toImage(shape.box, view), frame.box) }))
    .filter(({ box }) => area(snap(box)) > 0);

  const search = { built: edgeMapOf(pair.built), design: edgeMapOf(pair.design), scale, taken: [], unmatched: 0 };
  const located = locateShapes(pair, search, shapes, frame).map((one) =>
    one.shape.kind === 'text' ? { ...one, reading: compareLine(pair, one) } : one,
  );
  const { image, leftOver } = align(pair, search.design, [frame, ...located]);
  const masks = unmasked ? facts.masks.map((mask) => toImage(mask, view)) : [];
  const aligned = withMasks(image, pair.built, masks);

  const placedFrame = placedOf(frame, view, 'frame');
  const gaps = gapsAmong([placedFrame, ...located.map((one) => placedOf(one, view))]).filter(
    ({ wrong, from, to }) => wrong && (from.item !== placedFrame || to.item !== placedFrame),
  );
  const lines = located.filter(({ reading }) => reading);
  const boxes = located.filter(
    ({ shape }) => shape.kind !== 'text' && shape.paint && !shape.estimated && !shape.colours,
  );
  const inked = [...lines, ...located.filter(({ shape }) => shape.kind === 'graphic' && shape.font)];
  const around = ({ box }: Located): Box => grow(snap(box), Math.ceil(scale));
  const marks = markPixels(
    aligned,
    pair.built,
    { lines: inked.map(around), drawings: located.filter(({ shape }) => shape.kind === 'graphic').map(around) },
    scale,
  );
  const deviations: Deviation[] = [
    ...lines.flatMap(textDeviations),
    ...gaps.map((gap): Deviation => ({ kind: 'gap', gap, region: snap(toImage(stripOf(gap), view)) })),
    ...boxes.flatMap((box) => [
      ...cornerDeviations(pair, box),
      ...strokeDeviations(pair, box),
      ...fillDeviations(pair, aligned, box),
    ]),
    ...leftOverDeviations(leftOver, pair.built, masks, scale),
    ...regionsOf(marks, scale).map((region): Deviation => ({ kind: 'pixels', region })),
  ];
  const whole = {
    ...placedFrame,
    offsets: frame.offsets.map((offset) => offset / scale),
    precision: Math.max(EXPORT.size, 1 / scale),
  };
  const resized = (['x', 'y'] as const).some((axis) => extentOf(whole, axis)?.wrong);
  return { ...pair, ...view, pad, aligned, located, frame, deviations, marks, resized };
}
