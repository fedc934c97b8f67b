import type { Tab } from '../browser/tab';
import { checkPixelLimit } from '../image/png';
import { GateError } from '../model/errors';
import { boxOf, scaleBox, type Box } from '../model/geometry';
import type { InvariantRule } from '../model/parameters';
import type { Measurement, MeasureOptions } from '../page/measure';
import { act } from './actions';
import { isForExport, scaleOf, type Aim } from './aim';
import type { Direction } from './direction';
import { RenderFault } from './fault';
import { areaFor, boxesOf, ruleFor } from './frame';
import { densityFor, fits, guessScale, shotScaleFor } from './scale';
import { scrollThrough, settle } from './settle';
import { steadily, type Take } from './steady';

/** The export's scale has only now been found, and the page must be rendered for it. */
export class WrongDensity extends Error {
  constructor(readonly aim: Aim) {
    super('the page was rendered at another scale than its export');
  }
}

export interface Exposure extends Take {
  measured: Measurement;
  aim: Aim;
  area: Box;
  /** The width that the component was laid out in, if that came from its reference. */
  width?: number;
}

function measureOptions(
  { mask, crop, strict, detail, levels, fullPage, unroll = true }: Direction,
  aim: Aim,
): MeasureOptions {
  const { target, framing } = aim;
  const rules = (Object.keys(levels) as InvariantRule[]).filter(
    (rule) => levels[rule] !== 'off' && rule !== 'fake-theme',
  );
  return {
    mask,
    crop,
    strict,
    detail,
    rules,
    unroll: unroll && !isForExport(aim),
    component: !fullPage && (!!target || (framing?.rule ?? 'paint') !== 'paint'),
  };
}

/** Brings the page into the state that is to be captured. */
async function pose(tab: Tab, direction: Direction, aim: Aim): Promise<{ width?: number; measured?: Measurement }> {
  const { framing, target } = aim;
  const design =
    target?.scale && target.scaleFrom !== 'size' ? scaleBox(boxOf(target.size), 1 / target.scale) : undefined;
  const width =
    direction.width ?? (direction.fullPage || direction.crop ? undefined : (framing?.width ?? design?.width));
  const still = await settle(
    tab,
    direction,
    width || direction.actions.length ? undefined : measureOptions(direction, aim),
  );

  const laidOut = width && (await tab.call('layOutAt', { width, height: design?.height, always: !!direction.width }));
  if ((laidOut ? await settle(tab, direction) : still).scrolls) await scrollThrough(tab, direction);
  await act(tab, direction.actions, direction);
  return { width: laidOut && !direction.width ? laidOut : undefined, measured: still.measured };
}

/** Settles an export's scale by the size of what was rendered, where its name did not. */
function refineAim(aim: Aim, { subject, page }: Measurement, fullPage = false): Aim {
  const { target } = aim;
  if (!target || (target.scaleFrom && target.scaleFrom !== 'metadata')) return aim;
  const sizes: Box[] = subject ? boxesOf(subject).map(({ box }) => box) : fullPage ? [page] : [];
  if (sizes.some((size) => target.scale && fits(size, target.size, target.scale))) return aim;
  const scale = guessScale(sizes, target.size);
  if (!scale) return aim;
  const refined: Aim = { target: { ...target, scale, scaleFrom: 'size' } };
  if (densityFor(scale) !== densityFor(scaleOf(aim))) throw new WrongDensity(refined);
  return refined;
}

async function takeScreenshot(tab: Tab, direction: Direction, firstAim: Aim, measured: Measurement): Promise<Exposure> {
  if (measured.badSelector)
    throw new GateError('bad-selector', `"${measured.badSelector}" is not a CSS selector. Mend the mask or the crop.`);
  if (direction.crop && !measured.subject)
    throw new RenderFault(
      'crop-missing',
      `nothing visible matches the crop "${direction.crop}". Mend the UI or the selector.`,
    );
  const aim = refineAim(firstAim, measured, direction.fullPage);
  const area = areaFor(ruleFor(aim, measured, direction), measured);
  const scale = shotScaleFor(scaleOf(aim));
  checkPixelLimit(scaleBox(area, scale), 'the capture', 'Use "crop", or split the story.');
  const screenshot = await tab.screenshot(area, measured.viewport, scale);
  return { measured, aim, area, screenshot, changes: measured.changes };
}

export async function expose(tab: Tab, direction: Direction, aim: Aim): Promise<Exposure> {
  const { width, measured: early } = await pose(tab, direction, aim);
  const exposure = await steadily(tab, direction, async (isFirst) =>
    takeScreenshot(
      tab,
      direction,
      aim,
      (isFirst && early) || (await tab.call('measure', measureOptions(direction, aim))),
    ),
  );
  return { ...exposure, width };
}
