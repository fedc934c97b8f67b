import { EXPORT } from '../../compare/limits';
import { inImage, published, type Found } from '../../explain/element-names';
import { foundInLayers } from '../../explain/layer-changes';
import { changeOf, type Change } from '../../model/change';
import { area, boxOf, formatSize, grow, holds, intersect, join, overlaps, union, type Box } from '../../model/geometry';
import type { ListedDifference, Mark } from '../../model/known';
import type { Export } from '../../references/exports';
import type { Baseline } from '../../references/find';
import type { Reading, Subject } from '../reading';
import { cropOf, lengthMarks, paintRegions } from './marks';
import type { Names } from './patches';
import { placeOf } from './place';

/** With more places than this, a record would be no list that anyone reads, and they become one. */
const MAX_CROPS = 60;

function merged(regions: Box[]): Box[] {
  const kept: Box[] = [];
  for (const region of regions.toSorted((a, b) => area(b) - area(a))) {
    const at = kept.findIndex((other) => overlaps(other, region));
    if (at < 0) kept.push(region);
    else kept[at] = join(kept[at] ?? region, region);
    if (kept.length > MAX_CROPS) return [regions.reduce(join)];
  }
  return kept;
}

/** The change that a region is part of. A value excuses only what lies inside its own box. */
function ownerOf(region: Box, changes: Found[], scale: number): Found | undefined {
  const reach = (change: Found): Box => grow(change.region, EXPORT.around * scale);
  const likeness = (change: Found): number =>
    area(intersect(reach(change), region)) / area(join(reach(change), region));
  return changes
    .filter((change) => (change.isOfLayers ? holds(reach(change), region) : overlaps(reach(change), region)))
    .sort((a, b) => likeness(b) - likeness(a))[0];
}

function describeMark({ measured: { misfit, resized } }: Reading, mark: Mark, region: Box): Change {
  const [from, to] = [misfit?.design ?? resized?.from, misfit?.ui ?? resized?.to];
  return mark.kind === 'size' && from && to
    ? changeOf({ kind: 'size', from: formatSize(from), to: formatSize(to), region })
    : changeOf({ kind: 'pixels', region });
}

/** The values that differ in a reading, beside those that are `told`. */
function untoldValues(subject: Subject, reading: Reading, reference: Baseline | Export, told: Found[]): Found[] {
  const [{ repainted, moved }, region] = [reading.measured, boxOf(subject.pixels)];
  if (reference.kind === 'baseline')
    return [
      repainted && changeOf({ kind: 'style', element: 'html', property: 'background-color', ...repainted, region }),
      moved && changeOf({ kind: 'move', offset: moved, region }),
    ].filter((change) => change !== undefined);
  const keyOf = ({ kind, layer, owner, property, from, to }: Found): string =>
    JSON.stringify([kind, layer, owner, property, from, to]);
  const keys = new Set(told.map(keyOf));
  return foundInLayers(reading.layers?.changes ?? [], reference.layers, subject.facts)
    .filter((change) => !keys.has(keyOf(change)))
    .map((change) => inImage(change, subject));
}

/** All that differs in a reading that no style undoes. `described` are the changes that the critic has for it. */
export async function leftoversOf(
  { subject, reading }: { subject: Subject; reading: Reading },
  reference: Baseline | Export,
  names: Names,
  described: Found[],
): Promise<ListedDifference[]> {
  const { scale } = subject.facts.framing;
  const untold = untoldValues(subject, reading, reference, described);
  const lengths = lengthMarks(subject, reading, names);
  const seen = paintRegions(subject, reading);
  // The ratio alone can fail, with nothing to point at.
  const isDiffuse = !seen.length && !lengths.length && !untold.length && !reading.layers?.changes.length;
  const regions = merged(isDiffuse ? [boxOf(subject.pixels)] : seen);
  const owners = [...described, ...untold];
  const ownerAt = new Map(regions.map((region) => [region, ownerOf(region, owners, scale)]));

  const listed: ListedDifference[] = [];
  for (const change of owners) {
    // With no pixels to compare, nothing else would hold a new element to the look that was agreed.
    const isUnseen = reading.measured.layersOnly && change.kind === 'extra';
    const own = isUnseen ? change.region : union(regions.filter((region) => ownerAt.get(region) === change));
    listed.push({
      change: published(change),
      place: placeOf(change, subject),
      hasValues: !!change.isOfLayers || untold.includes(change),
      patches: [],
      marks: own ? [await cropOf(subject, reading, own)] : [],
      follows: untold.includes(change) || undefined,
    });
  }
  const rest = [...lengths];
  for (const region of regions.filter((one) => !ownerAt.get(one)))
    rest.push({ region, mark: await cropOf(subject, reading, region) });
  return [
    ...listed,
    ...rest.map(({ mark, region }) => ({
      change: describeMark(reading, mark, region),
      hasValues: false,
      patches: [],
      marks: [mark],
      follows: true,
    })),
  ];
}
