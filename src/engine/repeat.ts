import { findChanges } from '../compare/find-changes';
import { failure } from '../decide/decide';
import { nameOf, toNodes } from '../explain/element-tree';
import { crop } from '../image/pixels';
import { decode } from '../image/png';
import type { Capture, Shot } from '../model/capture';
import { fromHex } from '../model/colour';
import { area, boxOf, grow, intersect, join, toImage } from '../model/geometry';
import type { RungResult } from '../model/verdict';

/** Selectors for the smallest elements that hold what differs between two captures. */
async function restlessElements(first: Shot, other: Shot): Promise<string[]> {
  const {
    elements = [],
    origin,
    framing: { scale },
    backdrop,
  } = first.facts;
  const [a, b] = await Promise.all([decode(first.png), decode(other.png)]);
  const canvas = join(boxOf(a), boxOf(b));
  const { regions } = findChanges(crop(a, canvas, fromHex(backdrop)), crop(b, canvas, fromHex(backdrop)), {
    foreign: false,
    scale,
    lines: [],
  });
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

/** Captures a rung `times` in all, and fails it if it differs from itself. */
export async function checkSteadiness(
  result: RungResult,
  first: Shot,
  times: number,
  shoot: () => Promise<Capture>,
): Promise<RungResult> {
  const culprits = new Set<string>();
  let differing = 0;
  for (let taken = 1; taken < times; taken++) {
    const other = await shoot();
    if (!other.fatal && other.png.equals(first.png)) continue;
    differing++;
    if (!other.fatal) for (const name of await restlessElements(first, other)) culprits.add(name);
  }
  if (!differing) return result;
  const step = culprits.size
    ? `Make these steady, or add mask: ${JSON.stringify([...culprits].slice(0, 8))}`
    : 'Open the story and look for what varies.';
  return {
    ...result,
    ...failure({ code: 'flaky', text: `${differing} of ${times} captures differ from the first. ${step}` }),
    judgedWith: undefined,
  };
}
