import { crop, sameSize } from '../../image/pixels';
import { decode, sizeOfPng } from '../../image/png';
import type { Rgb } from '../../model/colour';
import type { DesignChange } from '../../model/design-change';
import { area, boxOf, formatSize, grow, holds, join, move, overlaps, roundOut, scaleBox } from '../../model/geometry';
import type { Box } from '../../model/geometry';
import { layersIn, type LayerTree } from '../../model/layer';
import { exactChanges } from '../marks';
import { regionsOf } from '../regions';
import { diffLayers } from './diff-layers';

/** One version of a design. */
export interface DesignVersion {
  png: Buffer;
  scale?: number;
  layers?: LayerTree;
}

/** What transparency is laid on, as no design is likely to have this colour. */
const GROUND: Rgb = [251, 3, 127];
/** More places say only that much has changed, and become one. */
const MAX_PLACES = 4;
/** CSS pixels around a layer in which its stroke or its shadow shows. */
const REACH = 24;

/** Where two images of one scale differ, in CSS pixels. Nothing can be said of two scales. */
export async function changedRegions(before: DesignVersion, after: DesignVersion): Promise<Box[] | undefined> {
  const { scale = 1 } = after;
  if (scale !== (before.scale ?? 1)) return undefined;
  const [old, now] = await Promise.all([decode(before.png, GROUND), decode(after.png, GROUND)]);
  const canvas = join(boxOf(old), boxOf(now));
  const regions = regionsOf(exactChanges(crop(old, canvas, GROUND), crop(now, canvas, GROUND)), scale);
  return (regions.length || sameSize(old, now) ? regions : [canvas]).map((one) => roundOut(scaleBox(one, 1 / scale)));
}

const fewOf = (regions: Box[]): Box[] => (regions.length > MAX_PLACES ? [regions.reduce(join)] : regions);

/** Two designs come from one rasteriser, so every difference is one that a designer made. */
export async function diffDesigns(before: DesignVersion, after: DesignVersion): Promise<DesignChange[]> {
  const regions = await changedRegions(before, after);
  if (!before.layers || !after.layers) {
    const [from, to] = [before, after].map(({ png, scale = 1 }) =>
      formatSize(scaleBox(boxOf(sizeOfPng(png)), 1 / scale)),
    );
    if (from !== to) return [{ kind: 'size', from, to }];
    return regions ? fewOf(regions).map((region) => ({ kind: 'pixels', region })) : [{ kind: 'pixels' }];
  }
  const { root, origin } = after.layers;
  const { changes, rebound, hasMoved } = diffLayers(before.layers.root, root);
  if (regions?.length === 0) return rebound;

  // Layers hold neither an icon's shape nor a picture.
  const drawings = layersIn(root).filter(({ kind }) => kind === 'icon' || kind === 'image' || kind === 'other');
  const isTold = (place: Box): boolean => {
    const drawing = drawings.find(({ box }) => holds(grow(box, 1), place));
    return changes.some(({ region, property }) => {
      if (!region || !overlaps(grow(region, REACH), place)) return false;
      return !drawing || region === drawing.box || property === undefined || /^(background|opacity)/.test(property);
    });
  };
  const places = hasMoved && changes.length ? [] : (regions ?? []).map((one) => move(one, origin.x, origin.y));
  const untold = fewOf(places.filter((place) => !isTold(place))).map((region): DesignChange => {
    const [holder] = layersIn(root)
      .filter(({ box }) => holds(grow(box, 1), region))
      .sort((a, b) => area(a.box) - area(b.box));
    return { kind: 'pixels', layer: holder === root ? undefined : holder?.name, region };
  });
  return [...changes, ...untold, ...rebound];
}
