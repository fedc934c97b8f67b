import { join, resolve } from 'node:path';
import type { System } from '../model/config';
import type { FigmaNode } from '../model/figma-link';
import type { Rung } from '../model/rung';
import { fileNameOf } from '../project/names';
import type { Project } from '../project/project';

export interface FileSet {
  image: string;
  record: string;
  styles: string;
}

export const fileSet = (stem: string): FileSet => ({
  image: `${stem}.png`,
  record: `${stem}.json`,
  styles: `${stem}.styles.json`,
});

/** A native screen is drawn by its device, so it has one baseline whichever system runs the gate. */
export function baselineFiles(project: Project, { id, source }: Pick<Rung, 'id' | 'source'>, system: System): FileSet {
  const folder = system === project.config.platform || source === 'native' ? '' : system;
  return fileSet(join(project.baselines, folder, fileNameOf(id)));
}

export const divergenceFiles = (project: Project, id: string): FileSet =>
  fileSet(join(project.references, 'divergences', fileNameOf(id)));

export const syncedFiles = (project: Project, { file, node }: FigmaNode): FileSet =>
  fileSet(join(project.references, 'figma', file, fileNameOf(node.replaceAll(':', '-').replaceAll(';', '_'))));

export const syncStateFile = (project: Project, file: string): string =>
  join(project.references, 'figma', file, 'file.json');

export const frameNotesFile = (project: Project, id: string): string =>
  join(project.references, 'frames', `${fileNameOf(id)}.md`);

export const EXPORT_SUFFIXES = ['', '@1x', '@2x', '@3x', '@4x', '@1.5x'];

export const namedExportFile = (project: Project, id: string, suffix: string): string =>
  join(project.references, `${fileNameOf(id)}${suffix}.png`);

/** A `ref` may have been typed on Windows. */
export const refFile = (project: Project, ref: string): string =>
  resolve(project.root, ref.trim().replaceAll('\\', '/'));
