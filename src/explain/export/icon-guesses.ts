import type { Located } from '../../compare/export/locate';
import type { Survey } from '../../compare/export/survey';
import { EXPORT } from '../../compare/limits';
import { colourAt, commonColour, eachPixel, type Pixels } from '../../image/pixels';
import { distance, toHex } from '../../model/colour';
import { inPx } from '../../model/css';
import {
  area,
  formatSize,
  grow,
  holds,
  intersect,
  join,
  move,
  overlaps,
  snap,
  type Box,
  type Size,
} from '../../model/geometry';
import { mainRecolouring, replacedShare } from '../infer';
import { changeOfShape, styleGuess, type Context, type Guess } from './guess';

/** Levels from which a pixel is a part of an icon. */
const INKED = 40;
/** The share of its size by which an icon is looked for around its place: one step of a scale of sizes. */
const REACH = 0.3;
/** The share by which its width and its height must both differ, and by which those two may differ from each other. */
const [LEAST_GROWTH, MAX_SKEW] = [0.06, 0.12];

/** The box around the ink in `window`, if none of it is cut by the window's edge. */
function inkIn(image: Pixels, window: Box): Box | undefined {
  const paper = commonColour(image, window);
  let ink: Box | undefined;
  eachPixel(image, window, (x, y) => {
    const pixel = { x, y, width: 1, height: 1 };
    if (distance(colourAt(image, x, y), paper) > INKED) ink = join(ink ?? pixel, pixel);
  });
  return ink && holds(window, ink, -1) ? ink : undefined;
}

/** The size that an icon has in the design, if its ink has the same proportions there and another size. */
function sizeInDesign({ built, design }: Survey, { box, offsets, shape }: Located): Size | undefined {
  const measure = (image: Pixels, place: Box): Box | undefined =>
    [REACH, REACH / 2, 0].map((share) => inkIn(image, snap(grow(place, box.width * share + 1)))).find(Boolean);
  const [own, wanted] = [measure(built, box), measure(design, move(box, offsets[0], offsets[1]))];
  if (!own || !wanted) return undefined;
  const [across, down] = [wanted.width / own.width, wanted.height / own.height];
  const by = (wanted.width + wanted.height) / (own.width + own.height);
  if (Math.abs(by - 1) < LEAST_GROWTH || Math.abs(across - down) > MAX_SKEW) return undefined;
  // Icons come in even sizes.
  const even = (length: number): number => Math.round((length * by) / 2) * 2;
  return { width: even(shape.box.width), height: even(shape.box.height) };
}

/** For the icons that differ, the size that would make them the design's: with their room, or within it. */
export function iconSizeGuesses(context: Context, survey: Survey): Guess[] {
  const icons = survey.located.filter(
    ({ shape, box, match }) =>
      shape.kind === 'graphic' &&
      match &&
      !shape.pseudo &&
      survey.deviations.some(({ kind, region }) => kind !== 'gap' && overlaps(region, box)),
  );
  const [first] = icons.flatMap((icon) => {
    const size = sizeInDesign(survey, icon);
    return size && size.width !== icon.shape.box.width ? [{ size, own: icon.shape.box }] : [];
  });
  if (!first) return [];
  const { size, own } = first;
  const like = icons.map(({ shape }) => shape).filter(({ box }) => formatSize(box) === formatSize(own));
  const [width, height] = [inPx(size.width), inPx(size.height)];
  const inPlace = { scale: String(size.width / own.width) };
  return [{ width, height }, inPlace].map((styles) => ({
    overrides: like.map(({ element }) => ({ element, styles })),
    changes: like.map((shape) =>
      changeOfShape(context, shape, { kind: 'size', from: formatSize(size), to: formatSize(own) }),
    ),
  }));
}

/** The share of a region that must lie on an icon for it to be that icon's. */
const ON_ICON = 0.6;
/** The likeness, and the share of its ink, from which an icon has the same shape in another colour. */
const RECOLOURED = 0.9;

export const iconAt = ({ located, scale }: Survey, region: Box): Located | undefined =>
  located.findLast(
    ({ shape, match, box }) =>
      shape.kind === 'graphic' &&
      match &&
      !shape.text &&
      area(intersect(grow(box, (EXPORT.around + 1) * scale), region)) >= area(region) * ON_ICON,
  );

/** The two colours of an icon that has its shape. */
export function iconRecolouring(
  survey: Survey,
  { box, found, match }: Located,
): { from: string; to: string } | undefined {
  const images = { reference: survey.aligned, candidate: survey.built };
  const change = found[0] && (match?.likeness ?? 0) > RECOLOURED ? mainRecolouring(images, snap(box)) : undefined;
  return change && replacedShare(images, snap(box), change.found) > RECOLOURED
    ? { from: toHex(change.wanted), to: toHex(change.found) }
    : undefined;
}

export function iconColourGuesses(context: Context, survey: Survey, region: Box): Guess[] {
  const icon = iconAt(survey, region);
  const colours = icon && iconRecolouring(survey, icon);
  if (!icon || !colours) return [];
  const like = context.shapes.filter(
    (shape) =>
      shape === icon.shape ||
      (shape.colours?.join() === colours.to &&
        survey.deviations.some((one) => iconAt(survey, one.region)?.shape === shape)),
  );
  return [styleGuess(context, like, 'icon-color', [colours.from, colours.to])];
}

/** For pixels that differ in a photograph, which may be fitted to its box in another way. `region` is on the page. */
export function pictureGuesses(context: Context, region: Box): Guess[] {
  const image = context.shapes.findLast(({ fit, box }) => fit && holds(box, region, EXPORT.around));
  if (!image?.fit) return [];
  const built = image.fit;
  return ['cover', 'contain', 'fill']
    .filter((fit) => fit !== built)
    .map((fit) => styleGuess(context, [image], 'object-fit', [fit, built]));
}
