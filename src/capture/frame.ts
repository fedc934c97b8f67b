import { inkBox } from '../image/pixels';
import { decode } from '../image/png';
import type { CaptureFacts, Framing } from '../model/capture';
import { fromHex } from '../model/colour';
import { area, grow, intersect, move, roundOut, scaleBox, snap, union, type Box } from '../model/geometry';
import type { Measurement } from '../page/measure';
import { clip, clipToFit, type Clip, type View } from './clip';
import { fits, misfitOf, sameShape } from './scale';
import { scaleOf, type CaptureTarget, type DesignImage } from './target';

export interface Framed extends Clip {
  framing: Framing;
  misfit?: CaptureFacts['misfit'];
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
  return request.crop && (!target.framing || target.framing.rule === 'paint' || target.framing.rule === 'page')
    ? 'box'
    : (target.framing?.rule ?? 'paint');
}

/** The part of the page that the screenshot must hold. */
export function areaFor(
  rule: Framing['rule'] | 'export',
  { page, bounds, masks, subject, viewport }: Measurement,
): Box {
  const wanted =
    rule === 'page'
      ? page
      : rule === 'paint' || !subject
        ? (union([bounds, ...masks]) ?? bounds)
        : grow(subject.extent, MARGIN);
  const onPage = intersect(roundOut(wanted), page);
  return area(onPage) ? onPage : roundOut(viewport);
}

function inkOnPage(view: View): Box | undefined {
  const ink = inkBox(view.pixels, view.padding);
  return ink && move(scaleBox(ink, 1 / view.scale), view.origin.x, view.origin.y);
}

export function boxesOf({ box, extent }: NonNullable<Measurement['subject']>): { rule: Framing['rule']; box: Box }[] {
  return [
    { rule: 'box', box: snap(box) },
    { rule: 'extent', box: snap(extent) },
  ];
}

/** Cuts whichever of `choices` has the export's size. If none has, the first is cut as it is. */
export async function frameForExport(
  view: View,
  choices: { rule: Framing['rule']; box: Box }[],
  design: DesignImage,
): Promise<Framed> {
  const scale = design.scale ?? 1;
  const fitting = choices.filter(
    ({ box }) =>
      fits(box, design.size, scale) ||
      (design.scaleFrom === 'size' &&
        sameShape(box, design.size) &&
        misfitOf(box, design.size, scale) <= Math.max(box.width, box.height) / 100 + 1),
  );
  const [choice] = fitting;
  if (choice) {
    const { fit, pixels, origin } = await clipToFit(view, choice.box, scale, await decode(design.png, view.padding));
    return { pixels, origin, framing: { rule: choice.rule, scale, fit } };
  }
  const { rule, box } = choices[0] ?? { rule: 'page', box: { ...view.origin, ...design.size } };
  const misfit = {
    width: box.width,
    height: box.height,
    sameShape: choices.slice(0, 2).some((other) => sameShape(other.box, design.size)),
  };
  return { ...(await clip(view, box, scale)), framing: { rule, scale }, misfit };
}

export async function frame(
  view: View,
  rule: Framing['rule'] | 'export',
  target: CaptureTarget,
  measured: Measurement,
): Promise<Framed> {
  const { subject, page, viewport, masks, background } = measured;
  const scale = scaleOf(target);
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

  const choices = [...boxesOf(subject), { rule: 'ink' as const, box: inkOnPage(view) ?? snap(subject.box) }];
  if (target.design) return frameForExport(view, choices, target.design);
  const chosen = choices.find((choice) => choice.rule === rule) ?? { rule: 'box' as const, box: snap(subject.box) };
  return {
    ...(await clip(view, chosen.box, scale, target.framing?.fit)),
    framing: { rule: chosen.rule, scale, fit: target.framing?.fit },
  };
}
