import { inkBox } from '../image/pixels';
import { decode } from '../image/png';
import type { Framing } from '../model/capture';
import { fromHex } from '../model/colour';
import {
  area,
  boxOf,
  grow,
  intersect,
  move,
  roundOut,
  scaleBox,
  snap,
  toImage,
  union,
  type Box,
} from '../model/geometry';
import type { Measurement } from '../page/measure';
import type { Arrangement } from './arrange';
import { clip, clipToFit, snapTo, type Clip, type View } from './clip';
import { fits, misfitOf, sameShape } from './scale';
import { densityOf, scaleOf, type CaptureTarget, type DesignImage } from './target';

export interface Framed extends Clip {
  framing: Framing;
}

/** Room for rounding, and for shadows that are drawn a little further than their blur radius. */
const MARGIN = 4;

/** The crop rule, or `export` where it is still to be chosen by the export's size. */
export function ruleFor(
  target: CaptureTarget,
  measured: Measurement,
  request: { crop?: string; fullPage?: boolean },
): Framing['rule'] | 'export' {
  if (request.fullPage && !request.crop) return 'page';
  if (!measured.subject) return 'paint';
  if (target.design) return 'export';
  return 'box';
}

/** The part of the page that the screenshot must hold. */
export function areaFor(
  rule: Framing['rule'] | 'export',
  { page, bounds, masks, subject, viewport }: Measurement,
  { window }: Arrangement,
): Box {
  const wanted =
    rule === 'page'
      ? page
      : rule === 'paint' || !subject
        ? (union([bounds, ...masks]) ?? bounds)
        : grow(
            union([subject.extent, window && move(window, subject.extent.x, subject.extent.y)]) ?? subject.extent,
            MARGIN,
          );
  const onPage = intersect(roundOut(wanted), page);
  return area(onPage) ? onPage : roundOut(viewport);
}

function inkOnPage(view: View): Box | undefined {
  const ink = inkBox(view.pixels, view.padding);
  return ink && move(scaleBox(ink, 1 / view.scale), view.origin.x, view.origin.y);
}

export function boxesOf(
  { box, extent }: NonNullable<Measurement['subject']>,
  density = 1,
): { rule: Framing['rule']; box: Box }[] {
  return [
    { rule: 'box', box: snapTo(box, density) },
    { rule: 'extent', box: snapTo(extent, density) },
  ];
}

/** Clips whichever of `choices` is nearest to the export's size. What is resized anyway is given exactly that size. */
export async function frameForExport(
  view: View,
  choices: { rule: Framing['rule']; box: Box }[],
  design: DesignImage,
): Promise<Framed> {
  const scale = design.scale ?? 1;
  const misfit = ({ box }: { box: Box }): number => misfitOf(box, design.size, scale);
  const isGuessed = (box: Box): boolean =>
    design.scaleFrom === 'size' &&
    sameShape(box, design.size) &&
    misfit({ box }) <= Math.max(box.width, box.height) / 100 + 1;
  const fitting = choices.find(({ box }) => fits(box, design.size, scale) || isGuessed(box));
  // The ink alone counts only where it fits, or it would hide a wrong padding.
  const [nearest] = choices.filter(({ rule }) => rule !== 'ink').sort((a, b) => misfit(a) - misfit(b));
  const { rule, box } = fitting ?? nearest ?? { rule: 'page', box: { ...view.origin, ...design.size } };
  if (!fitting || scale === view.scale) return { ...(await clip(view, box, scale)), framing: { rule, scale } };
  const { fit, pixels, origin } = await clipToFit(view, box, scale, await decode(design.png, view.padding));
  return { pixels, origin, framing: { rule, scale, fit } };
}

async function frameWithMargin(
  view: View,
  extent: Box,
  window: Box,
  { size, scale = 1 }: DesignImage,
): Promise<Framed> {
  const [own, shift] = [snap(toImage(extent, view)), snap(scaleBox(window, view.scale))];
  const natural = snap(scaleBox(boxOf(own), scale / view.scale));
  const fit = {
    cut: { x: shift.x, y: shift.y, width: shift.width - own.width, height: shift.height - own.height },
    size: { width: size.width - natural.width, height: size.height - natural.height },
  };
  return { ...(await clip(view, extent, scale, fit)), framing: { rule: 'extent', scale, fit, margin: true } };
}

export async function frame(
  view: View,
  rule: Framing['rule'] | 'export',
  { target, window, isTrimmed }: Arrangement,
  measured: Measurement,
): Promise<Framed> {
  const { subject, page, viewport, masks, background } = measured;
  const [scale, density] = [scaleOf(target), densityOf(target)];
  if (rule === 'page' && target.design) return frameForExport(view, [{ rule, box: page }], target.design);
  if (rule === 'page')
    return {
      ...(await clip(view, page, scale, target.framing?.fit)),
      framing: { rule, scale, fit: target.framing?.fit },
    };

  if (rule === 'paint' || !subject) {
    const onPage = { ...view, padding: fromHex(background) };
    const painted = union([inkOnPage(onPage), ...masks.map((mask) => intersect(snap(mask), page))]);
    return { ...(await clip(onPage, painted ?? roundOut(viewport), scale)), framing: { rule: 'paint', scale } };
  }

  const box = snapTo(subject.box, density);
  if (!target.design) return { ...(await clip(view, box, scale)), framing: { rule: 'box', scale } };
  if (window) return frameWithMargin(view, snapTo(subject.extent, density), window, target.design);
  const ink = { rule: 'ink', box: inkOnPage(view) ?? box } as const;
  return isTrimmed
    ? { ...(await clip(view, ink.box, scale)), framing: { rule: ink.rule, scale } }
    : frameForExport(view, [...boxesOf(subject, density), ink], target.design);
}
