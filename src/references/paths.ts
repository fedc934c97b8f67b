import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { System } from '../model/config';
import { groupBy } from '../model/group';
import type { Rung } from '../model/rung';
import { fileNameOf } from '../project/names';
import type { Project } from '../project/project';

export interface FileSet {
  image: string;
  record: string;
  styles: string;
}

const fileSet = (stem: string): FileSet => ({
  image: `${stem}.png`,
  record: `${stem}.json`,
  styles: `${stem}.styles.json`,
});

/** A native screen is drawn by its device, so it has one baseline whichever system runs the gate. */
export function baselineFiles(project: Project, { id, source }: Pick<Rung, 'id' | 'source'>, system: System): FileSet {
  const folder = system === project.config.platform || source === 'native' ? '' : system;
  return fileSet(join(project.baselines, folder, fileNameOf(id)));
}

/** The picture that the first two releases stored for a divergence. `refresh` turns it into known differences. */
export const divergenceFiles = (project: Project, id: string): FileSet =>
  fileSet(join(project.references, 'divergences', fileNameOf(id)));

export const syncStateFile = (project: Project, file: string): string =>
  join(project.references, 'figma', file, 'file.json');

export const frameNotesFile = (project: Project, id: string): string =>
  join(project.references, 'frames', `${fileNameOf(id)}.md`);

/** Of several exports of one rung, the first of these is taken. Any other scale comes after them. */
const USUAL_SUFFIXES = ['', '@1x', '@2x', '@3x', '@4x', '@1.5x'];
const SUFFIX = /@(\d+(\.\d+)?x|\d+[wh])(?=\.png$)/;

/** The scale, width or height that Figma put in a file's name. */
export const suffixOf = (name: string): string => SUFFIX.exec(name.toLowerCase())?.[0] ?? '';

let listing: { folder: string; changedAt: bigint; files: Map<string, string[]> } | undefined;

/** The exports in design-ref/ with an unusual suffix, by their name without it. */
function unusualExports(folder: string): Map<string, string[]> {
  const changedAt = statSync(folder, { throwIfNoEntry: false, bigint: true })?.mtimeNs;
  if (changedAt === undefined) return new Map();
  if (listing?.folder !== folder || listing.changedAt !== changedAt) {
    const names = readdirSync(folder).filter((name) => !USUAL_SUFFIXES.includes(suffixOf(name)));
    listing = { folder, changedAt, files: groupBy(names.sort(), (name) => [name.replace(SUFFIX, '')]) };
  }
  return listing.files;
}

/** The exports that are named after a rung. */
export function namedExports(project: Project, id: string): string[] {
  const unusual = unusualExports(project.references).get(`${fileNameOf(id)}.png`) ?? [];
  return [
    ...USUAL_SUFFIXES.map((suffix) => namedExportFile(project, id, suffix)).filter((file) => existsSync(file)),
    ...unusual.map((name) => join(project.references, name)),
  ];
}

export const namedExportFile = (project: Project, id: string, suffix: string): string =>
  join(project.references, `${fileNameOf(id)}${suffix}.png`);

/** A `ref` may have been typed on Windows. */
export const refFile = (project: Project, ref: string): string =>
  resolve(project.root, ref.trim().replaceAll('\\', '/'));
