import { inkBox } from '../image/pixels';
import { decode } from '../image/png';
import type { CaptureFacts, Framing } from '../model/capture';
import { fromHex } from '../model/colour';
import { area, grow, intersect, move, roundOut, scaleBox, snap, union, type Box } from '../model/geometry';
import type { Measurement } from '../page/measure';
import { scaleOf, type Aim, type ExportTarget } from './aim';
import { cut, cutToFit, type Cut, type View } from './cut';
import { fits, misfitOf, sameShape } from './scale';

export interface Framed extends Cut {
  framing: Framing;
  misfit?: CaptureFacts['misfit'];
}

/** Room for rounding, and for shadows that are drawn a little further than their blur radius. */
const MARGIN = 4;

/** The crop rule, or `export` where it is still to be chosen by the export's size. */
export function ruleFor(
  aim: Aim,
  measured: Measurement,
  request: { crop?: string; fullPage?: boolean },
): Framing['rule'] | 'export' {
  if (request.fullPage && !request.crop) return 'page';
  if (!measured.subject) return 'paint';
  if (aim.target) return 'export';
  return request.crop && (!aim.framing || aim.framing.rule === 'paint' || aim.framing.rule === 'page')
    ? 'box'
    : (aim.framing?.rule ?? 'paint');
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
  target: ExportTarget,
): Promise<Framed> {
  const scale = target.scale ?? 1;
  const fitting = choices.filter(
    ({ box }) =>
      fits(box, target.size, scale) ||
      (target.scaleFrom === 'size' &&
        sameShape(box, target.size) &&
        misfitOf(box, target.size, scale) <= Math.max(box.width, box.height) / 100 + 1),
  );
  const [choice] = fitting;
  if (choice) {
    const { fit, pixels, origin } = await cutToFit(view, choice.box, scale, await decode(target.png, view.padding));
    return { pixels, origin, framing: { rule: choice.rule, scale, fit } };
  }
  const { rule, box } = choices[0] ?? { rule: 'page', box: { ...view.origin, ...target.size } };
  const misfit = {
    width: box.width,
    height: box.height,
    sameShape: choices.slice(0, 2).some((other) => sameShape(other.box, target.size)),
  };
  return { ...(await cut(view, box, scale)), framing: { rule, scale }, misfit };
}

export async function frame(
  view: View,
  rule: Framing['rule'] | 'export',
  aim: Aim,
  measured: Measurement,
): Promise<Framed> {
  const { subject, page, viewport, masks, background } = measured;
  const scale = scaleOf(aim);
  if (rule === 'page' && aim.target) return frameForExport(view, [{ rule, box: page }], aim.target);
  if (rule === 'page')
    return { ...(await cut(view, page, scale, aim.framing?.fit)), framing: { rule, scale, fit: aim.framing?.fit } };

  if (rule === 'paint' || !subject) {
    const onPage = { ...view, padding: fromHex(background) };
    const painted = union([inkOnPage(onPage), ...masks.map((mask) => intersect(snap(mask), page))]);
    return { ...(await cut(onPage, painted ?? roundOut(viewport), scale)), framing: { rule: 'paint', scale } };
  }

  const choices = [...boxesOf(subject), { rule: 'ink' as const, box: inkOnPage(view) ?? snap(subject.box) }];
  if (aim.target) return frameForExport(view, choices, aim.target);
  const chosen = choices.find((choice) => choice.rule === rule) ?? { rule: 'box' as const, box: snap(subject.box) };
  return {
    ...(await cut(view, chosen.box, scale, aim.framing?.fit)),
    framing: { rule: chosen.rule, scale, fit: aim.framing?.fit },
  };
}
