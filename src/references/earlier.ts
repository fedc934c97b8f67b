import { join } from 'node:path';
import type { Rung } from '../model/rung';
import { earlierDesign } from '../model/stored';
import { readable } from '../project/bounds';
import type { Project } from '../project/project';
import { readRecord } from '../project/read';
import { firstModeOf, readDesign } from './design';
import { locateSynced, type Export } from './exports';
import { pastInGit, type Past } from './git-history';
import { earlierFilesOf, oldestFirst, placedHashOf, readEarlierVariables, type EarlierVersion } from './history';
import { readReference } from './image-file';
import { Collections } from './variables/resolve';

/** Each costs a capture and its trials. The code most likely has the oldest, or one of the last. */
const MAX_COMPARED = 5;

export interface EarlierDesigns {
  /** The newest first, each with when it stopped being the design. */
  designs: { exported: Export; replacedAt: string }[];
  /** There were no others. */
  isWhole: boolean;
}

const readEarlierVersions = (project: Project, image: string): EarlierVersion[] =>
  oldestFirst(
    earlierFilesOf(project, image).flatMap((file) => {
      const record =
        file.endsWith('.json') && readRecord(readable(project, file), earlierDesign, 'reference-unreadable');
      return record ? [{ ...record, png: readReference(project, file.replace(/json$/, 'png')).png }] : [];
    }),
  );

function pastOf(project: Project, rung: Rung, { path, png, hash, madeAt, synced }: Export): Past {
  const image = join(project.root, path);
  const kept = readEarlierVersions(project, image);
  if ((synced ? synced.imageHash : placedHashOf(project, image)) === hash) return { versions: kept, isWhole: true };
  const { versions, isWhole } = pastInGit(project, path, png, madeAt);
  const older = kept.filter((one) => !versions.some((other) => other.png.equals(one.png)));
  // Git does not know whether the page was built for the synced design that this file hides.
  const hidesSynced = !synced && !!locateSynced(project, firstModeOf(rung) ?? rung);
  return { versions: oldestFirst([...older, ...versions]), isWhole: isWhole && !hidesSynced };
}

/** What a rung's design used to be. In a theme, that changes with the variables too. */
export async function earlierDesigns(project: Project, rung: Rung, current: Export): Promise<EarlierDesigns> {
  const { versions, isWhole } = pastOf(project, rung, current);
  const variables = current.theme ? readEarlierVariables(project) : [];
  const times = [...new Set([...versions, ...variables].map(({ replacedAt }) => replacedAt))].sort().reverse();
  const keyOf = ({ hash, layers }: Export): string => JSON.stringify([hash, layers?.root]);
  const seen = new Set([keyOf(current)]);
  const designs: EarlierDesigns['designs'] = [];
  let isLacking = false;
  for (const replacedAt of times) {
    const isInForce = (one: { replacedAt: string }): boolean => one.replacedAt >= replacedAt;
    const collections = variables.find(isInForce)?.collections;
    const { exported } = await readDesign(project, rung, {
      version: versions.find(isInForce),
      collections: collections && new Collections(collections),
    });
    const isComparable = exported && (exported.layers ?? !exported.stylesOnly);
    if (!isComparable) isLacking = true;
    else if (!seen.has(keyOf(exported))) {
      seen.add(keyOf(exported));
      designs.push({ exported, replacedAt });
    }
  }
  const left = designs.splice(MAX_COMPARED - 1, Math.max(0, designs.length - MAX_COMPARED));
  return { designs, isWhole: isWhole && !isLacking && !left.length };
}
