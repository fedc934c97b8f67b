import { existsSync } from 'node:fs';
import { escapePath, globSync } from 'tinyglobby';
import { system } from '../model/config';
import { isUnplanned, type Rung } from '../model/rung';
import { fileNameOf } from '../project/names';
import type { Project } from '../project/project';
import { readDesign } from './design';
import { locateExport } from './exports';
import { baselineFiles } from './paths';

/** What a rung has to be compared with, on any system, without reading an image. */
export function referenceKind(project: Project, rung: Rung): 'export' | 'baseline' | 'hint' | undefined {
  if (system.options.some((owner) => existsSync(baselineFiles(project, rung, owner).image))) return 'baseline';
  const exported = locateExport(project, rung);
  if (!exported || !existsSync(exported.image)) return undefined;
  return rung.rules.hint ? 'hint' : 'export';
}

/** Whether a rung has a reference or names one. One that could not be planned may have had modes. */
export function isReferenced(project: Project, rung: Rung): boolean {
  if (rung.rules.ref ?? rung.figmaUrl ?? referenceKind(project, rung)) return true;
  return (
    isUnplanned(rung) &&
    globSync(`**/${escapePath(fileNameOf(rung.id))}--*.png`, { cwd: project.references }).length > 0
  );
}

/** The kind of its first mode's export, if Figma's variables let that serve it. */
export const themedKind = async (project: Project, rung: Rung): Promise<'export' | 'hint' | undefined> =>
  rung.rules.first && (await readDesign(project, rung)).exported?.kind;
