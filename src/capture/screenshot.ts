import { checkPixelLimit } from '../image/png';
import { boxOf, scaleBox, type Box } from '../model/geometry';
import type { Measurement, MeasureOptions } from '../page/measure';
import { badMaskOrCrop, cropMissing } from '../wording/errors/capture';
import { act } from './actions';
import type { Tab } from './browser/tab';
import type { Rescale } from './capturer';
import { areaFor, boxesOf, ruleFor } from './frame';
import type { CaptureOptions } from './options';
import { densityFor, fits, guessScale, shotScaleFor } from './scale';
import { scrollThrough, settle } from './settle';
import { stableScreenshot, type Take } from './stable-screenshot';
import { isForExport, scaleOf, type CaptureTarget } from './target';

export interface PageShot extends Take {
  measured: Measurement;
  target: CaptureTarget;
  area: Box;
  /** The width that the component was laid out in, if that came from its reference. */
  width?: number;
}

function measureOptions(
  { mask, crop, strict, detail, rules, fullPage, unroll = true }: CaptureOptions,
  target: CaptureTarget,
): MeasureOptions {
  const { design, framing } = target;
  return {
    mask,
    crop,
    strict,
    detail,
    rules,
    unroll: unroll && !isForExport(target),
    component: !fullPage && (!!design || (framing?.rule ?? 'paint') !== 'paint'),
  };
}

/** Brings the page into the state that is to be captured. */
async function prepare(
  tab: Tab,
  options: CaptureOptions,
  target: CaptureTarget,
): Promise<{ width?: number; measured?: Measurement }> {
  const { framing, design } = target;
  const size =
    design?.scale && design.scaleFrom !== 'size' ? scaleBox(boxOf(design.size), 1 / design.scale) : undefined;
  const width = options.width ?? (options.fullPage || options.crop ? undefined : (framing?.width ?? size?.width));
  const still = await settle(
    tab,
    options,
    width || options.actions.length ? undefined : measureOptions(options, target),
  );

  const laidOut = width && (await tab.call('layOutAt', { width, height: size?.height, always: !!options.width }));
  if ((laidOut ? await settle(tab, options) : still).scrolls) await scrollThrough(tab, options);
  await act(tab, options.actions, options);
  return { width: laidOut && !options.width ? laidOut : undefined, measured: still.measured };
}

/** Settles an export's scale by the size of what was rendered, where its name did not. */
function refineTarget(target: CaptureTarget, { subject, page }: Measurement, fullPage = false): CaptureTarget {
  const { design } = target;
  if (!design || (design.scaleFrom && design.scaleFrom !== 'metadata')) return target;
  const sizes: Box[] = subject ? boxesOf(subject).map(({ box }) => box) : fullPage ? [page] : [];
  if (sizes.some((size) => design.scale && fits(size, design.size, design.scale))) return target;
  const scale = guessScale(sizes, design.size);
  if (!scale) return target;
  return { design: { ...design, scale, scaleFrom: 'size' } };
}

async function takeScreenshot(
  tab: Tab,
  options: CaptureOptions,
  target: CaptureTarget,
  measured: Measurement,
): Promise<PageShot> {
  if (measured.badSelector) throw badMaskOrCrop(measured.badSelector);
  if (options.crop && !measured.subject) throw cropMissing(options.crop);
  const area = areaFor(ruleFor(target, measured, options), measured);
  const scale = shotScaleFor(scaleOf(target));
  checkPixelLimit(scaleBox(area, scale), 'capture');
  const screenshot = await tab.screenshot(area, measured.viewport, scale);
  return { measured, target, area, screenshot, changes: measured.changes };
}

export async function screenshotPage(
  tab: Tab,
  options: CaptureOptions,
  first: CaptureTarget,
): Promise<PageShot | Rescale> {
  const { width, measured: early } = await prepare(tab, options, first);
  const measure = (): Promise<Measurement> => tab.call('measure', measureOptions(options, first));
  const measured = early ?? (await measure());
  const target = refineTarget(first, measured, options.fullPage);
  if (densityFor(scaleOf(target)) !== densityFor(scaleOf(first))) return { rescale: target };
  const shot = await stableScreenshot(tab, options, async (isFirst) =>
    takeScreenshot(tab, options, target, isFirst ? measured : await measure()),
  );
  return { ...shot, width };
}
