import { checkPixelLimit } from '../image/png';
import { area, intersect, scaleBox, type Box } from '../model/geometry';
import { LIMITS } from '../model/limits';
import type { Unchecked } from '../model/verdict';
import type { Measurement, MeasureOptions } from '../page/measure';
import { badMaskOrCrop, cropMissing } from '../wording/errors/capture';
import { act } from './actions';
import { arrange, type Arrangement } from './arrange';
import { Tab } from './browser/tab';
import type { Rescale } from './capturer';
import { areaFor, boxesOf, ruleFor } from './frame';
import type { CaptureOptions } from './options';
import { densityFor, guessScale, shotScaleFor } from './scale';
import { scrollThrough, type Scrolled } from './scroll-through';
import { settle } from './settle';
import { stableScreenshot, type Take } from './stable-screenshot';
import { isForExport, scaleOf, type CaptureTarget } from './target';
import { unlessFrozen } from './timeouts';

export interface PageShot extends Take {
  measured: Measurement;
  arrangement: Arrangement;
  area: Box;
  unchecked?: Unchecked[];
}

function measureOptions(
  { mask, crop, strict, detail, contents, rules, fullPage, unroll = true }: CaptureOptions,
  { target, component = 0 }: Arrangement,
): MeasureOptions {
  return {
    mask,
    crop,
    strict,
    detail,
    contents,
    rules,
    unroll: unroll && !target.design,
    component: !fullPage && target.design ? component : undefined,
    backdrop: !fullPage && !crop && !target.design,
  };
}

/** A page that needed nothing is measured on the way. */
async function prepare(
  tab: Tab,
  options: CaptureOptions,
  target: CaptureTarget,
): Promise<{ arrangement: Arrangement; measured?: Measurement; scrolled?: Scrolled }> {
  const { width, actions } = options;
  const needsOnlySettling = !width && !actions.length && !options.afterActions && !isForExport(target);
  const still = await settle(tab, options, needsOnlySettling ? measureOptions(options, { target }) : undefined);
  if (still.measured) return { arrangement: { target }, measured: still.measured };

  if (width) await tab.call('layOut', { width, always: true });
  // Before the actions, which may open something at a place; and after them, as that may be what the export shows.
  const early = await arrange(tab, options, target);
  const moved = width ?? early.width ?? early.room ?? early.canvas;
  const { scrolls, pageArea = 0 } = moved ? await settle(tab, options) : still;
  // Before the long way through a page that may be too large to capture.
  if (pageArea * shotScaleFor(scaleOf(early.target)) ** 2 > LIMITS.pixels)
    areaToShoot(
      options,
      early,
      await tab.call('measure', { ...measureOptions(options, early), detail: false, rules: [] }),
    );
  const scrolled = scrolls && !options.inViewport ? await scrollThrough(tab, options, target) : undefined;
  if (scrolled?.hasClosed) return { arrangement: early, scrolled };
  await act(tab, actions, options);
  await options.afterActions?.(tab);
  if (!target.design || !actions.some(({ type }) => type === 'click' || type === 'press'))
    return { arrangement: early, scrolled };
  const late = await arrange(tab, options, target);
  await settle(tab, options);
  return {
    scrolled,
    arrangement: {
      ...late,
      width: late.width ?? early.width,
      room: late.room ?? early.room,
      canvas: late.canvas ?? early.canvas,
    },
  };
}

/** Settles the scale of an export of a whole page or a crop by its size, where its name did not. */
function withGuessedScale(target: CaptureTarget, { subject, page }: Measurement): CaptureTarget {
  const { design } = target;
  if (!design || design.scale) return target;
  const sizes = subject ? boxesOf(subject).map(({ box }) => box) : [page];
  const scale = guessScale(sizes, design.size);
  return scale ? { ...target, design: { ...design, scale, scaleFrom: 'size' } } : target;
}

function clippedToViewport(measured: Measurement): Measurement {
  const { viewport, bounds, subject, masks } = measured;
  const clip = (box: Box): Box => intersect(box, viewport);
  return {
    ...measured,
    page: viewport,
    bounds: clip(bounds),
    masks: masks.map(clip).filter(area),
    subject: subject && { ...subject, box: clip(subject.box), extent: clip(subject.extent) },
    scrollers: [],
    iframes: [],
  };
}

/** Throws if the screenshot would be over the limit. */
function areaToShoot(options: CaptureOptions, arrangement: Arrangement, measured: Measurement): Box {
  const seen = options.inViewport ? clippedToViewport(measured) : measured;
  const box = areaFor(ruleFor(arrangement.target, seen, options), seen, arrangement);
  checkPixelLimit(scaleBox(box, shotScaleFor(scaleOf(arrangement.target))), 'capture');
  return box;
}

async function takeScreenshot(
  tab: Tab,
  options: CaptureOptions,
  arrangement: Arrangement,
  whole: Measurement,
): Promise<PageShot> {
  if (whole.badSelector) throw badMaskOrCrop(whole.badSelector);
  if (options.crop && !whole.subject) throw cropMissing(options.crop);
  const measured = options.inViewport ? clippedToViewport(whole) : whole;
  const area = areaToShoot(options, arrangement, whole);
  const screenshot = await tab.screenshot(area, measured.viewport, shotScaleFor(scaleOf(arrangement.target)));
  return { measured, arrangement, area, screenshot, changes: measured.changes };
}

/** A steady screenshot of the page as it is arranged now. */
export function retake(
  tab: Tab,
  options: CaptureOptions,
  arrangement: Arrangement,
  measured?: Measurement,
): Promise<PageShot> {
  return stableScreenshot(tab, options, async (isFirst) =>
    takeScreenshot(
      tab,
      options,
      arrangement,
      (isFirst && measured) || (await tab.call('measure', measureOptions(options, arrangement))),
    ),
  );
}

/** A page in the state that is to be captured. */
export interface Prepared {
  arrangement: Arrangement;
  measured: Measurement;
  scrolled?: Scrolled;
}

/** Brings the page into that state, and measures it. */
export function measurePage(tab: Tab, options: CaptureOptions, target: CaptureTarget): Promise<Prepared> {
  const measure = async (): Promise<Prepared> => {
    const { arrangement, measured, scrolled } = await prepare(tab, options, target);
    return {
      arrangement,
      scrolled,
      measured: measured ?? (await tab.call('measure', measureOptions(options, arrangement))),
    };
  };
  return unlessFrozen(options.timeout * (2 + 2 * options.actions.length), measure());
}

export async function screenshotPage(
  tab: Tab,
  options: CaptureOptions,
  first: CaptureTarget,
  { arrangement, measured, scrolled }: Prepared,
): Promise<PageShot | Rescale> {
  if (scrolled?.hasClosed) return { rescale: { ...first, closesOnScroll: true } };
  const target = options.fullPage || options.crop ? withGuessedScale(first, measured) : arrangement.target;
  if (densityFor(scaleOf(target)) !== densityFor(scaleOf(first))) return { rescale: target };
  const shot = await unlessFrozen(options.timeout, retake(tab, options, { ...arrangement, target }, measured));
  return { ...shot, unchecked: scrolled?.unchecked };
}
