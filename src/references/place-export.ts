import { existsSync, readFileSync } from 'node:fs';
import { decodeWithAlpha } from '../image/png';
import { GateError } from '../model/errors';
import { isLink, type Rung } from '../model/rung';
import { discard, isInside, store } from '../project/bounds';
import { posixPath, type Project } from '../project/project';
import { locateExport, scaleInName } from './exports';
import { nodeFilesOf, parseNodeFile } from './figma/node-file';
import { checkPng, decoding } from './image-file';
import { namedExportFile, namedExports, refFile, suffixOf } from './paths';

/** Where an export of this file name must go for the rung to use it. */
export function exportDestination(project: Project, { id, rules: { ref } }: Rung, name: string): string {
  const scale = scaleInName(name);
  if (!ref) return namedExportFile(project, id, scale ? `@${scale}x` : suffixOf(name));
  const file = refFile(project, ref);
  if (isLink(ref) || !isInside(project.references, file))
    throw new GateError('ref-wins', `${id} takes its export from ${ref}. Replace that, or remove the ref.`);
  if (scale && (scaleInName(ref) ?? scale) !== scale)
    throw new GateError(
      'ref-wins',
      `${name} is at ${scale}x, and the ref of ${id} is ${ref}. Export at that scale, or change the ref.`,
    );
  return file;
}

/** Makes a PNG the rung's export, with the JSON of its node if there is one. Returns its path from the project root. */
export async function placeExport(
  project: Project,
  rung: Rung,
  name: string,
  png: Buffer,
  node?: string,
): Promise<string> {
  await decoding(name, decodeWithAlpha(checkPng(png, name)));
  const destination = exportDestination(project, rung, name);
  if (node !== undefined) parseNodeFile(node, nodeFilesOf(name)[0]);
  const isSameImage = existsSync(destination) && readFileSync(destination).equals(png);
  store(project, destination, png);
  // Another design's layers must not judge this one.
  if (node !== undefined || !isSameImage)
    for (const file of nodeFilesOf(destination)) if (existsSync(file)) discard(project, file);
  if (node !== undefined) store(project, nodeFilesOf(destination)[0], node);
  // The same design at another scale would be found first.
  const others = rung.rules.ref ? [] : namedExports(project, rung.id);
  for (const other of others) if (other !== destination) discard(project, other);
  return posixPath(project.root, destination);
}

/** Gives the rung's hand export the layers of a node. */
export function placeLayers(project: Project, rung: Rung, name: string, node: string): void {
  const located = locateExport(project, rung);
  if (!located || located.record)
    throw new GateError(
      'no-reference',
      `${rung.id} has no hand export for ${name} to describe. Drop it together with the PNG.`,
    );
  parseNodeFile(node, name);
  store(project, nodeFilesOf(located.image)[0], node);
}
