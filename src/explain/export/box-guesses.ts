import { bandsOf, isRing, reachOf, softShadows, type Band } from '../../compare/bands';
import type { Deviation } from '../../compare/export/deviations';
import { readStrokes } from '../../compare/export/find-edges';
import { outlineFor, type Located } from '../../compare/export/locate';
import type { Survey } from '../../compare/export/survey';
import { EXPORT, SCENE } from '../../compare/limits';
import type { Side } from '../../compare/spacing';
import { blend, distance, fromHex, toHex } from '../../model/colour';
import { describeShadows, describeStroke, inPx } from '../../model/css';
import { ancestry } from '../../model/element-tree';
import { apart, grow, holds, intersect, overlaps, round, type Box } from '../../model/geometry';
import { mapEdges } from '../../model/edges';
import type { Shadow, Shape, Stroke } from '../../model/shape';
import { styleGuess, type Context, type Guess } from './guess';

const SIDE_NAMES = ['left', 'top', 'right', 'bottom'] as const;

/** The shapes that are painted like this one, and differ in the same way. */
function alike(deviation: Deviation & { located: Located }, all: Deviation[]): Shape[] {
  const paint = JSON.stringify(deviation.located.shape.paint);
  return all.flatMap((other) =>
    other.kind === deviation.kind && 'located' in other && JSON.stringify(other.located.shape.paint) === paint
      ? [other.located.shape]
      : [],
  );
}

export function radiusGuesses(
  context: Context,
  deviation: Extract<Deviation, { kind: 'corners' }>,
  all: Deviation[],
): Guess[] {
  const { box, paint } = deviation.located.shape;
  const largest = Math.min(box.width, box.height) / 2;
  const radii = (paint?.radii ?? []).map((radius) => Math.min(radius, largest));
  const measured = radii.map((radius, at) =>
    deviation.larger[at] === undefined ? undefined : Math.max(0, radius + deviation.larger[at]),
  );
  const known = measured.filter((value) => value !== undefined);
  const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
  const built = context.nodes[deviation.located.shape.element]?.styles['border-radius'] ?? '0px';
  const guess = (value: string, spoken = value): Guess =>
    styleGuess(context, alike(deviation, all), 'border-radius', [spoken, built], { 'border-radius': value });
  // Radii come from a scale, so an even value is likelier than an odd one that is a little nearer.
  const cost = (radius: number): number => Math.abs(radius - mean) + (radius % 2) * 0.6 + (radius % 4 ? 0.2 : 0);
  const whole = [-2, -1, 0, 1, 2]
    .map((step) => Math.round(mean) + step)
    .filter((radius) => radius >= 0)
    .sort((a, b) => cost(a) - cost(b))
    .slice(0, 4);
  const perCorner = guess(measured.map((value, at) => inPx(Math.round((value ?? radii[at] ?? 0) / 2) * 2)).join(' '));
  if (Math.max(...known) - Math.min(...known) > 4) return [perCorner];
  return [
    ...(mean > largest * 0.9 ? [guess(inPx(largest), `${inPx(largest)} (fully round)`)] : []),
    ...whole.map((radius) => guess(inPx(radius))),
  ];
}

export function strokeGuesses(
  context: Context,
  deviation: Extract<Deviation, { kind: 'stroke' }>,
  all: Deviation[],
  scale: number,
): Guess[] {
  const { shape } = deviation.located;
  const own = all.flatMap((other) => (other.kind === 'stroke' && other.located === deviation.located ? [other] : []));
  const sideOf = (side: Side): Band | undefined => bandsOf(shape.paint ?? {})[(side + 3) % 4]?.[0];
  const [built, measured] = [sideOf(deviation.side), deviation.design];
  const design = measured && { ...measured, width: Math.max(1, Math.round(measured.width * scale)) / scale };
  const isAllRound = own.length > 2 || (own.length === 2 && own.some(({ side }) => side % 2 !== deviation.side % 2));
  const property = isAllRound || own.length > 1 ? 'border' : `border-${SIDE_NAMES[deviation.side]}`;

  // Drawn as inset shadows, which take no room, in place of whatever drew the strokes before.
  const strokes = ([0, 1, 2, 3] as const).map((side) =>
    isAllRound || own.some((one) => one.side === side) ? design : sideOf(side),
  );
  const ring = (stroke: Stroke | null | undefined, side: number): Shadow[] => {
    const along = (side < 2 ? 1 : -1) * (stroke?.width ?? 0);
    return stroke
      ? [
          {
            x: isAllRound || side % 2 ? 0 : along,
            y: isAllRound || !(side % 2) ? 0 : along,
            blur: 0,
            spread: isAllRound ? stroke.width : 0,
            colour: stroke.colour,
            inset: true,
          },
        ]
      : [];
  };
  const hasBorder = !!shape.paint?.strokes;
  const styles: Record<string, string> =
    built?.via === 'outline' && design
      ? { 'outline-color': design.colour, 'outline-width': inPx(design.width) }
      : hasBorder && design
        ? Object.fromEntries(
            SIDE_NAMES.flatMap((name, side) =>
              strokes[side] === design
                ? [
                    [`border-${name}-color`, design.colour],
                    [`border-${name}-width`, inPx(design.width)],
                    [`border-${name}-style`, design.dashed ? 'dashed' : 'solid'],
                  ]
                : [],
            ),
          )
        : {
            'border-color': 'transparent',
            'outline-color': 'transparent',
            'box-shadow': describeShadows([
              ...(isAllRound ? strokes.slice(0, 1) : strokes).flatMap(ring),
              ...softShadows(shape.paint),
            ]),
          };
  const [name, values]: [string, [string, string]] =
    built && design && built.dashed !== design.dashed
      ? [`${property}-style`, ['solid', 'dashed']]
      : built && design && built.width === design.width
        ? [`${property}-color`, [design.colour, built.colour]]
        : built && design && distance(fromHex(built.colour), fromHex(design.colour)) <= 4
          ? [`${property}-width`, [inPx(design.width), inPx(built.width)]]
          : [property, [describeStroke(design), describeStroke(built)]];
  // A clear border may show a gradient, whose colours are right as they are.
  const clear = shape.paint?.strokes?.[(deviation.side + 3) % 4];
  const widthOnly =
    clear && design && !built && clear.width !== design.width
      ? [styleGuess(context, [shape], 'border-width', [inPx(design.width), inPx(clear.width)])]
      : [];
  return [...widthOnly, styleGuess(context, alike(deviation, all), name, values, styles)];
}

/** For each solid border that is dashed in the design. Its edges are then found in the wrong places, if at all. */
export function dashGuesses(context: Context, survey: Survey): Guess[] {
  const isDashedThere = (located: Located): boolean => {
    const outline = { ...outlineFor(located, survey.scale), isDashed: true };
    const [built, design] = readStrokes(
      survey,
      outline,
      1,
      mapEdges(() => 0),
    );
    return design.ink > built.ink / 2 && (design.share ?? 1) <= EXPORT.dashes;
  };
  const solid = survey.located.filter(
    ({ shape, box }) =>
      shape.paint?.strokes?.every((stroke) => stroke && !stroke.dashed) &&
      survey.deviations.some(({ region }) => overlaps(region, box)),
  );
  const shapes = solid.filter(isDashedThere).map(({ shape }) => shape);
  return shapes.length ? [styleGuess(context, shapes, 'border-style', ['dashed', 'solid'])] : [];
}

/** Each costs a trial. */
const MAX_STACKINGS = 2;

/** For two boxes that overlap where the images differ: that the design has the other one on top. */
export function stackingGuesses(context: Context, { located, deviations }: Survey): Guess[] {
  const boxes = located.filter(({ shape }) => shape.kind !== 'text' && (shape.paint?.fill ?? shape.fit));
  const differsIn = (shared: Box): boolean =>
    Math.min(shared.width, shared.height) > SCENE.thin && deviations.some(({ region }) => overlaps(region, shared));
  const crossing = boxes.filter((one) =>
    boxes.some(({ box }) => !holds(box, one.box) && !holds(one.box, box) && differsIn(intersect(box, one.box))),
  );
  return crossing
    .slice(0, MAX_STACKINGS)
    .map(({ shape }) =>
      styleGuess(context, [shape], 'stacking order', ['above', 'below'], { 'z-index': String(2 ** 30) }),
    );
}

export function fillGuesses(
  context: Context,
  deviation: Extract<Deviation, { kind: 'fill' }>,
  all: Deviation[],
): Guess[] {
  const { shape } = deviation.located;
  const built = shape.paint?.fill;
  const seen = alike(deviation, all);
  // A box that is mostly covered shows too little of its fill to be found wrong by itself.
  const sameFill = context.shapes.filter(({ paint }) => built && paint?.fill === built);
  const fills = [seen, ...(sameFill.length > seen.length ? [sameFill] : [])].map((shapes) =>
    styleGuess(context, shapes, 'background-color', [toHex(deviation.design), built ?? 'transparent']),
  );
  return [...opacityGuesses(context, shape, all), ...fills];
}

/** Levels by which a fill may miss the colour that an opacity would give it. */
const FADED = 3;

/** The opacity at which a fill would have its colour in the design, as a share of the one that it has. */
function fadingOf({ design, built }: Extract<Deviation, { kind: 'fill' }>, backdrop: string): number | undefined {
  const ground = fromHex(backdrop);
  const share = distance(design, ground) / distance(built, ground);
  return distance(blend(built, ground, share), design) <= FADED ? share : undefined;
}

/** For a shape that is drawn see-through, or whose design is. Designers mostly fade in steps of 5%. */
export function opacityGuesses(context: Context, shape: Shape, all: Deviation[] = []): Guess[] {
  const node = ancestry(context.nodes[shape.element]).find(({ styles }) => styles.opacity);
  const built = Number(node?.styles.opacity ?? 1);
  const fill = all.find((one) => one.kind === 'fill' && one.located.shape === shape);
  const share = fill?.kind === 'fill' ? fadingOf(fill, context.backdrop) : undefined;
  // With nothing else on it, a paler fill is likelier than a see-through one.
  const isFaded = node ?? all.some((one) => one.kind === 'text' && holds(shape.box, one.located.shape.box));
  const measured = share && isFaded ? [Math.round(built * share * 20) / 20, round(built * share, 2)] : [];
  return [...new Set([...measured, ...(node ? [1] : [])])]
    .filter((opacity) => opacity <= 1 && opacity !== built)
    .map((opacity) =>
      styleGuess(context, [{ element: node?.index ?? shape.element }], 'opacity', [String(opacity), String(built)]),
    );
}

/** For pixels that differ around a box with a shadow, or inside a shape that is see-through. `region` is on the page. */
export function regionGuesses(context: Context, region: Box): Guess[] {
  const near = context.shapes
    .filter(({ box, paint }) =>
      overlaps(
        grow(
          box,
          Math.max(
            reachOf(bandsOf(paint ?? {})),
            ...(paint?.shadows ?? []).map(({ x, y, blur, spread }) => Math.abs(x) + Math.abs(y) + blur + spread),
          ),
        ),
        region,
      ),
    )
    .toReversed();
  // A ring outside the box goes with its shadows. One inside it is its stroke.
  const isOuter = (shadow: Shadow): boolean => !isRing(shadow) || !shadow.inset;
  const shadowed = near
    .filter(({ paint }) => paint?.shadows?.some(isOuter))
    .slice(0, 2)
    .flatMap(({ paint }) => {
      const like = context.shapes.filter((other) => JSON.stringify(other.paint) === JSON.stringify(paint));
      const all = paint?.shadows ?? [];
      return [softShadows(paint), all.filter(isOuter)]
        .filter((extra, at, both) => extra.length > (at ? (both[0]?.length ?? 0) : 0))
        .map((extra) =>
          styleGuess(context, like, 'box-shadow', ['none', describeShadows(extra)], {
            'box-shadow': describeShadows(all.filter((shadow) => !extra.includes(shadow))),
            filter: 'none',
          }),
        );
    });
  const outlined = near.flatMap((shape) =>
    shape.paint?.outline && !holds(shape.box, region)
      ? [styleGuess(context, [shape], 'outline', ['none', describeStroke(shape.paint.outline)])]
      : [],
  );
  return [...shadowed, ...outlined, ...near.slice(0, 1).flatMap((shape) => opacityGuesses(context, shape))];
}

/** CSS pixels, over its four edges, by which a region may miss the box that it is the stroke of. */
const AROUND_BOX = 8;

/** For pixels that differ all around a box: a stroke of the colour that the design has there. `region` is on the page. */
export function ringGuesses(context: Context, region: Box, colour: string): Guess[] {
  const stroked = context.shapes.findLast(
    ({ box, paint }) =>
      paint && bandsOf(paint).flat().length && apart(grow(box, reachOf(bandsOf(paint))), region) <= AROUND_BOX,
  );
  const [band] = bandsOf(stroked?.paint ?? {}).flat();
  if (stroked && band) {
    const shadows = stroked.paint?.shadows?.map((shadow) =>
      shadow.colour === band.colour ? { ...shadow, colour } : shadow,
    );
    const styles = band.via === 'box-shadow' ? { 'box-shadow': describeShadows(shadows) } : undefined;
    return [
      styleGuess(
        context,
        [stroked],
        `${band.via === 'outline' ? band.via : 'border'}-color`,
        [colour, band.colour],
        styles,
      ),
    ];
  }
  const node = context.nodes.findLast(
    ({ box, styles }) => !styles.fill && !styles.stroke && apart(box, region) <= AROUND_BOX,
  );
  return (node ? [1, 2] : []).map((width) =>
    styleGuess(context, [{ element: node?.index ?? -1 }], 'border', [describeStroke({ width, colour }), 'none'], {
      outline: `${inPx(width)} solid ${colour}`,
      'outline-offset': inPx(-width),
    }),
  );
}
