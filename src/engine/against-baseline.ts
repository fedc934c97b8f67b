import { compareExactly, IDENTICAL } from '../compare/compare';
import { RATIO_LIMIT } from '../compare/limits';
import { crop, inkBox, type Pixels } from '../image/pixels';
import { decode } from '../image/png';
import type { CaptureFacts, ElementFacts, Screenshot } from '../model/capture';
import { fromHex } from '../model/colour';
import type { Config } from '../model/config';
import type { Measured } from '../model/decision';
import { toNodes } from '../model/element-tree';
import { union, type Point } from '../model/geometry';
import { rootShift, type CaptureRecord } from '../model/stored';
import type { Baseline } from '../references/find';
import { decoding } from '../references/image-file';
import { seenInPixels, type Reading, type Subject } from './reading';

/** The corner of the innermost elements, which tells a place where no record does. */
function cornerOf(elements: ElementFacts[] = []): Point | undefined {
  return union(toNodes(elements).flatMap(({ children, box }) => (children.length ? [] : [box])));
}

/** What differs from a baseline that a tight crop does not show. */
function unseenInCrop({ record, readElements }: Baseline, facts: CaptureFacts): Pick<Measured, 'repainted' | 'moved'> {
  const [then, now] = !record
    ? [cornerOf(readElements()), cornerOf(facts.elements)]
    : record.place
      ? [record.place, facts.place]
      : [record.origin, facts.origin];
  const shift = record ? rootShift(record, facts) : 0;
  const moved = facts.place && then && now && { x: Math.trunc(now.x - then.x), y: Math.trunc(now.y - then.y) + shift };
  const background = record?.background ?? facts.background;
  return {
    repainted: background === facts.background ? undefined : { from: background, to: facts.background },
    moved: moved?.x || moved?.y ? moved : undefined,
  };
}

export const equalsBaseline = ({ png, facts }: Screenshot, baseline: Baseline): boolean =>
  png.equals(baseline.png) && !!baseline.record && !Object.values(unseenInCrop(baseline, facts)).some(Boolean);

/** A baseline that names no kind of browser was most likely made by the headless shell, which is looked for first. */
function otherBrowser(record: CaptureRecord, { browser, browserKind }: CaptureFacts): Measured['browsers'] {
  if (browserKind && browserKind !== (record.browserKind ?? 'headless shell'))
    return {
      then: `${record.browser} (${record.browserKind ?? 'probably the headless shell'})`,
      now: `${browser} (${browserKind})`,
      isOtherKind: true,
    };
  return record.browser === browser ? undefined : { then: record.browser, now: browser };
}

/** Whether a record lacks what every capture has today, as one of an earlier release does. */
export const isOlderRecord = (record: CaptureRecord, { place, browserKind }: CaptureFacts): boolean =>
  (!!place && !record.place) || (!!browserKind && !record.browserKind);

/** A baseline that was stored in an export's frame is cut to what it paints, as its captures are. */
async function opened(baseline: Baseline, { backdrop, framing }: CaptureFacts): Promise<[Baseline, Pixels]> {
  const { path, png, record } = baseline;
  const pixels = await decoding(path, decode(png, fromHex(backdrop)));
  const ink =
    record && framing.rule === 'paint' && record.framing.rule !== 'paint' && inkBox(pixels, fromHex(record.background));
  if (!ink) return [baseline, pixels];
  const origin = { x: record.origin.x + ink.x / framing.scale, y: record.origin.y + ink.y / framing.scale };
  return [{ ...baseline, record: { ...record, origin } }, crop(pixels, ink, fromHex(backdrop))];
}

export async function againstBaseline(
  { rung, png, pixels, facts }: Subject,
  stored: Baseline,
  config: Config,
): Promise<Reading> {
  const [baseline, reference] = png?.equals(stored.png) ? [stored] : await opened(stored, facts);
  const { record } = baseline;
  const comparison = reference ? await compareExactly(reference, pixels, facts, !record?.masked) : IDENTICAL;
  const measured: Measured = {
    kind: 'baseline',
    ratio: comparison.ratio,
    threshold: rung.rules.threshold ?? RATIO_LIMIT.baseline,
    changes: seenInPixels(comparison, config),
    resized: comparison.resized,
    ...(config.regions && unseenInCrop(baseline, facts)),
    browsers: record && otherBrowser(record, facts),
  };
  return { measured, comparison };
}
