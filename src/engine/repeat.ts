import type { Capture } from '../capture/capturer';
import { exactChanges } from '../compare/marks';
import { regionsOf } from '../compare/regions';
import { nameOf } from '../explain/element-names';
import { crop } from '../image/pixels';
import { decode } from '../image/png';
import type { Screenshot } from '../model/capture';
import { fromHex } from '../model/colour';
import type { Decided } from '../model/decision';
import { toNodes } from '../model/element-tree';
import { area, boxOf, grow, intersect, join, toImage } from '../model/geometry';

/** Selectors for the smallest elements that hold what differs between two captures. */
async function flakyElements(first: Screenshot, other: Screenshot): Promise<string[]> {
  const {
    elements = [],
    origin,
    framing: { scale },
    backdrop,
  } = first.facts;
  const [a, b] = await Promise.all([decode(first.png), decode(other.png)]);
  const canvas = join(boxOf(a), boxOf(b));
  const regions = regionsOf(
    exactChanges(crop(a, canvas, fromHex(backdrop)), crop(b, canvas, fromHex(backdrop))),
    scale,
  );
  const smallestFirst = toNodes(elements)
    .reverse()
    .sort((one, another) => area(one.box) - area(another.box));
  return regions.slice(0, 50).flatMap((region) => {
    const holder = smallestFirst.find(
      ({ box }) => area(intersect(grow(toImage(box, { origin, scale }), 2), region)) >= area(region) / 2,
    );
    return holder ? [nameOf(holder)] : [];
  });
}

/** Captures a rung `times` in all, and says so if it differs from itself. */
export async function findFlakiness(
  first: Screenshot,
  times: number,
  capture: () => Promise<Capture>,
): Promise<Decided | undefined> {
  const culprits = new Set<string>();
  let differing = 0;
  for (let taken = 1; taken < times; taken++) {
    const other = await capture();
    if (!other.fatal && other.png.equals(first.png)) continue;
    differing++;
    if (!other.fatal) for (const name of await flakyElements(first, other)) culprits.add(name);
  }
  return differing ? { code: 'flaky', differing, times, elements: [...culprits] } : undefined;
}
