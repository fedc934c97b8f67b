import { markPixels } from '../../compare/export/deviations';
import { pairsOf } from '../../explain/baseline-critic';
import { subjectOf } from '../../explain/element-names';
import { crop } from '../../image/pixels';
import { decode } from '../../image/png';
import type { Screenshot } from '../../model/capture';
import { fromHex } from '../../model/colour';
import type { ElementNode } from '../../model/element-tree';
import { area, boxOf, holds, move, snap, toImage, type Box } from '../../model/geometry';
import type { Baseline } from '../../references/find';
import { decoding } from '../../references/image-file';

/** These draw words that are no text nodes of theirs. */
const DRAWS_WORDS = /^(input|textarea|select|iframe|canvas)\b/;

const hasWords = ({ text, name }: ElementNode): boolean => !!text || DRAWS_WORDS.test(name);
const isDrawing = (node: ElementNode): boolean => !hasWords(node) && !node.children.length;

/**
 * Why a capture's icons, pictures and other shapes are not its baseline's. Stored styles do not hold what those show,
 * and a renderer changes only their anti-aliasing.
 */
export async function changeInDrawings(baseline: Baseline, { png, facts }: Screenshot): Promise<string | undefined> {
  const { record, path } = baseline;
  if (!record) return undefined;
  const [then, now] = [await decoding(path, decode(baseline.png)), await decode(png)];
  const { scale } = facts.framing;
  const pairs = pairsOf(baseline.readElements() ?? [], facts.elements ?? []).map(({ before, after }) => ({
    node: after,
    was: snap(toImage(before.box, { origin: record.origin, scale: record.framing.scale })),
    is: snap(toImage(after.box, { origin: facts.origin, scale })),
  }));
  const words = pairs.filter(({ node }) => hasWords(node));
  const redrawn = pairs.find(({ node, was, is }) => {
    const [width, height] = [Math.min(was.width, is.width), Math.min(was.height, is.height)];
    const [there, here] = [
      { ...was, width, height },
      { ...is, width, height },
    ];
    if (!isDrawing(node) || !area(here) || !holds(boxOf(then), there) || !holds(boxOf(now), here)) return false;
    // Words may lie over it, but those of the element around it lie beside it.
    const judged = words.filter((one) => !holds(one.is, is)).map((one): Box => move(one.is, -is.x, -is.y));
    const ground = fromHex(facts.background);
    const marks = markPixels(crop(then, there, ground), crop(now, here, ground), { judged, hairlines: [] }, scale);
    return marks.data.includes(1);
  });
  return redrawn && `its UI has changed since it was accepted: ${subjectOf(redrawn.node).element} is drawn differently`;
}
