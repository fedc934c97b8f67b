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

/** Says so if the captures of one rung differ. */
export async function findFlakiness(shown: Screenshot, others: Capture[]): Promise<Decided | undefined> {
  const differing = others.filter((other) => other.fatal ?? !other.png.equals(shown.png));
  if (!differing.length) return undefined;
  const culprits = new Set<string>();
  for (const other of differing)
    if (!other.fatal) for (const name of await flakyElements(shown, other)) culprits.add(name);
  return { code: 'flaky', differing: differing.length, times: others.length + 1, elements: [...culprits] };
}
