import type { Tab } from '../browser/tab';
import type { Point } from '../model/geometry';
import type { Scroller } from '../page/measure/scrollers';
import type { Tile } from '../page/unroll';
import { unlessFrozen } from './fault';
import { settle, type Patience } from './settle';
import { steadily, type Take } from './steady';

/** A virtual list or an endless feed has no end that is worth reaching. */
export const MAX_STOPS = { scroller: 20, rung: 60 };

/** The content of one scroller, a screenshot for each stop. */
export interface Roll extends Scroller {
  /** How far it was scrolled in the rung's own picture. */
  offset: Point;
  tiles: (Tile & Take)[];
  complete: boolean;
}

async function takeTile(tab: Tab, patience: Patience, point: Point): Promise<(Tile & Take) | undefined> {
  await tab.call('reveal', point);
  await settle(tab, patience);
  return steadily(tab, patience, async () => {
    const tile = await tab.call('readTile', { point, mask: patience.mask });
    return tile ? { ...tile, screenshot: await tab.screenshot(tile.area, tile.viewport, 1) } : undefined;
  });
}

async function walk(
  tab: Tab,
  patience: Patience,
  index: number,
  maxStops: number,
): Promise<Omit<Roll, keyof Scroller>> {
  const bounded = <Result>(work: Promise<Result>): Promise<Result> => unlessFrozen(patience.timeout * 2, work);
  const offset = await bounded(tab.call('openScroller', index));
  const tiles: Roll['tiles'] = [];
  let stop: Point | undefined = { x: 0, y: 0 };
  if (!offset) return { offset: stop, tiles, complete: false };
  while (stop && tiles.length < maxStops) {
    const tile: (Tile & Take) | undefined = await bounded(takeTile(tab, patience, stop));
    if (tile) tiles.push(tile);
    stop = tile?.next;
  }
  await bounded(tab.call('closeScroller'));
  await settle(tab, patience);
  return { offset, tiles, complete: !stop };
}

/** Walks through each scroller, the last first, since a menu closes when the page under it scrolls. */
export async function unroll(tab: Tab, patience: Patience, scrollers: Scroller[]): Promise<Roll[]> {
  const rolls: Roll[] = [];
  let left = MAX_STOPS.rung;
  for (const [index, scroller] of [...scrollers.entries()].reverse()) {
    const walked = await walk(tab, patience, index, Math.min(left, MAX_STOPS.scroller));
    left -= walked.tiles.length;
    rolls.unshift({ ...scroller, ...walked });
  }
  return rolls;
}
