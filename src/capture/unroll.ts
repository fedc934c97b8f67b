import type { Point } from '../model/geometry';
import type { Scroller } from '../page/measure/scrollers';
import type { Tile } from '../page/unroll';
import type { Tab } from './browser/tab';
import { settle, type SettleOptions } from './settle';
import { stableScreenshot, type Take } from './stable-screenshot';
import { unlessFrozen } from './timeouts';

/** CSS pixels of content, as a virtual list or an endless feed has no end that is worth reaching: 20 screens, and 60. */
export const MAX_LENGTH = { scroller: 14_400, rung: 43_200 };
/** CSS pixels that a stop counts for at least, so that a tiny window costs no more than 200 screenshots. */
const LEAST_STOP = 72;

const lengthOfStop = ({ port }: Scroller): number => Math.max(LEAST_STOP, port.height);

export const stopsFor = (scroller: Scroller, left = MAX_LENGTH.rung): number =>
  Math.ceil(Math.min(left, MAX_LENGTH.scroller) / lengthOfStop(scroller));

/** The content of one scroller, a screenshot for each stop. */
export interface ScrollContent extends Scroller {
  /** How far it was scrolled in the rung's own picture. */
  offset: Point;
  tiles: (Tile & Take)[];
  complete: boolean;
}

/** The document that a scroller is in: the page's own, or an iframe's. */
export type View = Pick<Tab, 'call' | 'screenshot'>;

async function takeTile(
  tab: Tab,
  view: View,
  options: SettleOptions,
  point: Point,
): Promise<(Tile & Take) | undefined> {
  await view.call('reveal', point);
  await settle(tab, options);
  return stableScreenshot(
    tab,
    options,
    async () => {
      const tile = await view.call('readTile', { point, mask: options.mask });
      return tile ? { ...tile, screenshot: await view.screenshot(tile.area, tile.viewport, 1) } : undefined;
    },
    view,
  );
}

async function walk(
  tab: Tab,
  view: View,
  options: SettleOptions,
  index: number,
  maxStops: number,
): Promise<Omit<ScrollContent, keyof Scroller>> {
  const bounded = <Result>(work: Promise<Result>): Promise<Result> => unlessFrozen(options.timeout * 2, work);
  const offset = await bounded(view.call('openScroller', index));
  const tiles: ScrollContent['tiles'] = [];
  let stop: Point | undefined = { x: 0, y: 0 };
  if (!offset) return { offset: stop, tiles, complete: false };
  while (stop && tiles.length < maxStops) {
    const tile: (Tile & Take) | undefined = await bounded(takeTile(tab, view, options, stop));
    if (tile) tiles.push(tile);
    stop = tile?.next;
  }
  await bounded(view.call('closeScroller'));
  await settle(tab, options);
  return { offset, tiles, complete: !stop };
}

/** Walks through each scroller, the last first, since a menu closes when the page under it scrolls. */
export async function unroll(
  tab: Tab,
  options: SettleOptions,
  scrollers: Scroller[],
  view: View = tab,
): Promise<ScrollContent[]> {
  const contents: ScrollContent[] = [];
  let left = MAX_LENGTH.rung;
  for (const [index, scroller] of [...scrollers.entries()].reverse()) {
    const walked = await walk(tab, view, options, index, stopsFor(scroller, left));
    left -= walked.tiles.length * lengthOfStop(scroller);
    contents.unshift({ ...scroller, ...walked });
  }
  return contents;
}
