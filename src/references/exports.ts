import { existsSync } from 'node:fs';
import type { DesignImage } from '../capture/target';
import { decodeWithAlpha, densityOf, sizeOfPng } from '../image/png';
import { GateError } from '../model/errors';
import { parseFigmaLink } from '../model/figma-link';
import { isLink, type Rung } from '../model/rung';
import { syncRecord, type DesignValues } from '../model/stored';
import { readable } from '../project/bounds';
import { digest } from '../project/names';
import type { Project } from '../project/project';
import { readRecord } from '../project/read';
import { decoding, readReference, type ReferenceFile } from './image-file';
import { outlineOf } from './outline';
import { namedExports, refFile, syncedFiles, type FileSet } from './paths';

export interface Export extends ReferenceFile {
  kind: 'export' | 'hint';
  image: DesignImage;
  pixelHash: string;
  values?: DesignValues;
  /** It has changed since a baseline was accepted in its place. */
  changed?: boolean;
}

export function syncedCopyOf(project: Project, link: string | undefined): FileSet | undefined {
  try {
    return link ? syncedFiles(project, parseFigmaLink(link)) : undefined;
  } catch (error) {
    if (error instanceof GateError) return undefined;
    throw error;
  }
}

/** Where a rung's export is. A `ref` is returned even if there is no such file. */
export function locateExport(
  project: Project,
  { id, rules: { ref }, figmaUrl }: Rung,
): { image: string; record?: string } | undefined {
  if (ref && !isLink(ref)) return { image: refFile(project, ref) };
  const named = namedExports(project, id).map((image) => ({ image }));
  const synced = syncedCopyOf(project, figmaUrl);
  return (ref ? [synced, ...named] : [...named, synced]).find((files) => files && existsSync(files.image));
}

/** Figma marks 2x and 3x exports with these densities; 72 proves nothing. */
const SCALE_BY_DENSITY: Record<number, number> = { 144: 2, 216: 3, 288: 4 };

export const scaleInName = (name: string): number | undefined =>
  Number(/@(\d+(?:\.\d+)?)x\b[^/\\]*$/i.exec(name)?.[1]) || undefined;

export async function readExport(project: Project, rung: Rung): Promise<Export | undefined> {
  const located = locateExport(project, rung);
  if (!located) return undefined;
  const file = readReference(project, located.image);
  const rgba = await decoding(file.path, decodeWithAlpha(file.png));
  const size = sizeOfPng(file.png);
  const synced = located.record
    ? readRecord(readable(project, located.record), syncRecord, 'reference-unreadable')
    : undefined;
  const scales = [
    ['sync', synced?.scale],
    ['name', scaleInName(file.path)],
    ['metadata', SCALE_BY_DENSITY[(await densityOf(file.png)) ?? 0]],
  ] as const;
  const [scaleFrom, scale] = scales.find(([, found]) => found) ?? [];
  return {
    ...file,
    pixelHash: digest(rgba),
    kind: rung.rules.hint ? 'hint' : 'export',
    madeAt: synced?.syncedAt ?? file.madeAt,
    values: synced?.values,
    image: { png: file.png, size, scale, scaleFrom, ...outlineOf(rgba, size) },
  };
}
