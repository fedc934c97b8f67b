import { EXPORT } from '../../compare/limits';
import type { Found } from '../../explain/element-names';
import { colourAt, eachPixel, pack, unpack, type Pixels } from '../../image/pixels';
import { distance, type Rgb } from '../../model/colour';
import { area, bottom, fromEdges, grow, right, snap, toImage, type Box } from '../../model/geometry';
import type { Subject } from '../reading';

/** Square CSS pixels of one colour that are paint, and not the edge of a glyph. */
const LEAST_PAINT = 16;

function coloursIn(image: Pixels, box: Box, least: number): Rgb[] {
  const counts = new Map<number, number>();
  eachPixel(image, box, (x, y) => {
    const colour = pack(colourAt(image, x, y));
    counts.set(colour, (counts.get(colour) ?? 0) + 1);
  });
  return [...counts].flatMap(([colour, count]) => (count >= least ? [unpack(colour)] : []));
}

const boxIn = ({ facts }: Subject, element: number): Box | undefined => {
  const box = facts.elements?.[element]?.box;
  return box && snap(toImage(box, { origin: facts.origin, scale: facts.framing.scale }));
};

/**
 * Giving a box the reference's size cuts a part off it, which is then not compared. Returns each such part of `own` that
 * has a colour which the rest of the box has not.
 */
export function cutOffParts(own: Subject, patched: Subject, changes: Found[]): Box[] {
  const { scale } = own.facts.framing;
  const resized = changes.flatMap(({ undo = [] }) => undo.filter(({ styles }) => styles.width ?? styles.height));
  return [...new Set(resized.map(({ element }) => element))].flatMap((element) => {
    const [whole, kept] = [boxIn(own, element), boxIn(patched, element)];
    if (!whole || !kept) return [];
    const stays = { ...whole, width: Math.min(whole.width, kept.width), height: Math.min(whole.height, kept.height) };
    const around = Math.ceil(EXPORT.around * scale);
    const known = [...coloursIn(own.pixels, stays, 1), ...coloursIn(patched.pixels, grow(kept, around), 1)];
    const isNew = (colour: Rgb): boolean => !known.some((other) => distance(colour, other) <= EXPORT.thick);
    return [
      fromEdges(whole.x, bottom(stays), right(whole), bottom(whole)),
      fromEdges(right(stays), whole.y, right(whole), bottom(stays)),
    ].filter((part) => area(part) && coloursIn(own.pixels, part, LEAST_PAINT * scale ** 2).some(isNew));
  });
}
