import { existsSync, readFileSync } from 'node:fs';
import { diffDesigns, type DesignVersion } from '../compare/designs/diff-designs';
import { decodeWithAlpha } from '../image/png';
import type { DesignChange } from '../model/design-change';
import { GateError } from '../model/errors';
import { isLink, type Rung } from '../model/rung';
import { isInside, readable } from '../project/bounds';
import { posixPath, type Project } from '../project/project';
import type { Edit } from '../project/transaction';
import { locateExport, readLayers, readSyncRecord, scaleInName } from './exports';
import { nodeFilesOf, parseNodeFile } from './figma/node-file';
import { keepingEdits, placingEdits } from './history';
import { checkPng, decoding, readReference } from './image-file';
import { namedExportFile, namedExports, refFile, suffixOf } from './paths';

/** The ending of layers that were kept when their image was replaced. */
const SET_ASIDE = '.outdated';

/** What to tell of the layers that some edits set aside. */
export const describeSetAside = (project: Project, edits: Edit[]): string | undefined =>
  edits
    .filter(([file]) => file.endsWith(SET_ASIDE))
    .map(
      ([file]) =>
        `its old layers no longer judge it, and are kept as ${posixPath(project.root, file)}. Import the new .figma.json with it.`,
    )[0];

/** Where an export of this file name must go for the rung to use it. */
export function exportDestination(project: Project, { id, rules: { ref } }: Rung, name: string): string {
  const scale = scaleInName(name);
  if (!ref) return namedExportFile(project, id, scale ? `@${scale}x` : suffixOf(name));
  const file = refFile(project, ref);
  if (isLink(ref))
    throw new GateError(
      'ref-wins',
      `${id} takes its design from Figma. Change it there, and the next sync brings it: ${ref}`,
    );
  if (!isInside(project.references, file))
    throw new GateError('ref-wins', `${id} takes its design from the file ${ref}. Save the export over that file.`);
  if (scale && (scaleInName(ref) ?? scale) !== scale)
    throw new GateError(
      'ref-wins',
      `${name} is at ${scale}x, and the ref of ${id} is ${ref}. Export at that scale, or change the ref.`,
    );
  return file;
}

/** The export that a rung has now, synced or by hand. One that cannot be read is only replaced. */
async function versionOf(project: Project, rung: Rung): Promise<DesignVersion | undefined> {
  try {
    const located = locateExport(project, rung);
    if (!located || !existsSync(located.image)) return undefined;
    const { png, path } = readReference(project, located.image);
    await decoding(path, decodeWithAlpha(png));
    const scale = readSyncRecord(project, located)?.scale ?? scaleInName(located.image);
    return { png, scale, layers: readLayers(project, located) };
  } catch (error) {
    if (error instanceof GateError) return undefined;
    throw error;
  }
}

export interface Placing {
  edits: Edit[];
  /** How it differs from the export that it replaces. */
  changes: DesignChange[];
}

/** The edits that make a PNG the rung's export, with the JSON of its node if there is one. */
export async function placeExport(
  project: Project,
  rung: Rung,
  name: string,
  png: Buffer,
  node?: string,
): Promise<Placing> {
  await decoding(name, decodeWithAlpha(checkPng(png, name)));
  const destination = exportDestination(project, rung, name);
  const layers = node === undefined ? undefined : parseNodeFile(node, nodeFilesOf(name)[0]);
  const isSameImage = existsSync(destination) && readFileSync(destination).equals(png);
  const oldLayers = (node !== undefined || !isSameImage ? nodeFilesOf(destination) : []).filter((file) =>
    existsSync(file),
  );
  // The same design at another scale would be found first.
  const otherScales = rung.rules.ref ? [] : namedExports(project, rung.id);
  const edits = new Map<string, Edit[1]>(
    [...oldLayers, ...otherScales].filter((file) => existsSync(file)).map((file) => [file, undefined]),
  );
  // Another design's layers must not judge this one, and may be the only copy.
  for (const file of node === undefined ? oldLayers : [])
    edits.set(file + SET_ASIDE, readFileSync(readable(project, file)));
  edits.set(destination, png);
  if (node !== undefined) edits.set(nodeFilesOf(destination)[0], node);
  const before = await versionOf(project, rung);
  const changes = before ? await diffDesigns(before, { png, scale: scaleInName(destination), layers }) : [];
  const kept = before && changes.length ? keepingEdits(project, destination, before) : [];
  return { edits: [...kept, ...placingEdits(project, destination, png), ...edits], changes };
}

/** The edit that gives the rung's hand export the layers of a node. */
export function layerEdits(project: Project, rung: Rung, name: string, node: string): Edit[] {
  const located = locateExport(project, rung);
  if (!located || located.record)
    throw new GateError(
      'no-reference',
      `${rung.id} has no hand export for ${name} to describe. Drop it together with the PNG.`,
    );
  parseNodeFile(node, name);
  return [[nodeFilesOf(located.image)[0], node]];
}
