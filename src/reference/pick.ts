import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Aim, ExportTarget } from '../capture/aim';
import { decodeWithAlpha, densityOf, sizeOfPng } from '../image/png';
import { system as systems, type System } from '../model/config';
import { GateError } from '../model/errors';
import { parseFigmaLink } from '../model/figma-link';
import { isLink, type Rung } from '../model/rung';
import { signOff, syncRecord, type DesignValues, type SignOff } from '../model/stored';
import { readable } from '../project/bounds';
import { digest } from '../project/names';
import { posixPath, type Project } from '../project/project';
import { readRecord } from '../project/read';
import { decoding, readPng } from './image-file';
import { baselineFiles, divergenceFiles, EXPORT_SUFFIXES, namedExportFile, syncedFiles, type FileSet } from './paths';

interface ReferenceFile {
  path: string;
  png: Buffer;
  hash: string;
  madeAt: string;
}

export interface Export extends ReferenceFile {
  kind: 'export' | 'hint';
  target: ExportTarget;
  pixelHash: string;
  values?: DesignValues;
  why?: string;
}
export interface Signed extends ReferenceFile {
  record?: SignOff;
  files: FileSet;
}
export interface Baseline extends Signed {
  kind: 'baseline';
}

export interface References {
  /** What the rung is compared with. */
  chosen?: Baseline | Export;
  exported?: Export;
  divergence?: Signed;
  /** Why there is none, where there is more to say than that. */
  absence?: string;
}

function readReference(project: Project, file: string): ReferenceFile {
  const png = readPng(project, file);
  return { path: posixPath(project.root, file), png, hash: digest(png), madeAt: statSync(file).mtime.toISOString() };
}

export function readSigned(project: Project, files: FileSet): Signed | undefined {
  if (!existsSync(files.image)) return undefined;
  const file = readReference(project, files.image);
  const record = readRecord(readable(project, files.record), signOff, 'reference-unreadable');
  return { ...file, files, record, madeAt: record?.at ?? file.madeAt };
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
  if (ref && !isLink(ref)) return { image: resolve(project.root, ref.trim().replaceAll('\\', '/')) };
  const named = EXPORT_SUFFIXES.map((suffix) => ({ image: namedExportFile(project, id, suffix) }));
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
  const pixelHash = digest(await decoding(file.path, decodeWithAlpha(file.png)));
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
    pixelHash,
    kind: rung.rules.hint ? 'hint' : 'export',
    madeAt: synced?.syncedAt ?? file.madeAt,
    values: synced?.values,
    target: { png: file.png, size: sizeOfPng(file.png), scale, scaleFrom },
  };
}

function explainAbsence(project: Project, rung: Rung, system: System): string | undefined {
  const elsewhere = systems.options.filter(
    (other) => other !== system && existsSync(baselineFiles(project, rung, other).image),
  );
  if (elsewhere.length)
    return `only ${elsewhere.join(' and ')} has a baseline, and text is drawn differently on ${system}`;
  return rung.figmaUrl && 'its Figma link has no copy here yet (run `design-gate figma sync`)';
}

export async function pickReference(project: Project, rung: Rung, system: System): Promise<References> {
  const exported = await readExport(project, rung);
  const baseline = readSigned(project, baselineFiles(project, rung, system));
  const divergence = readSigned(project, divergenceFiles(project, rung.id));
  const outdated = exported?.kind === 'export' && baseline?.record && baseline.record.exportHash !== exported.pixelHash;
  if (baseline && !outdated) return { chosen: { ...baseline, kind: 'baseline' }, exported, divergence };
  if (!exported) return { absence: explainAbsence(project, rung, system) };
  const why = baseline && 'the export has changed since the baseline was accepted, so it is the reference again';
  return { chosen: { ...exported, why }, exported, divergence };
}

export function aimAt({ chosen }: References): Aim {
  if (!chosen) return {};
  return chosen.kind === 'baseline' ? { framing: chosen.record?.framing } : { target: chosen.target };
}
