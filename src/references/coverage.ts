import { existsSync } from 'node:fs';
import { system } from '../model/config';
import type { Rung } from '../model/rung';
import type { Project } from '../project/project';
import { locateExport } from './exports';
import { baselineFiles } from './paths';

/** What a rung has to be compared with, on any system, without reading an image. */
export function referenceKind(project: Project, rung: Rung): 'export' | 'baseline' | 'hint' | undefined {
  if (system.options.some((owner) => existsSync(baselineFiles(project, rung, owner).image))) return 'baseline';
  const exported = locateExport(project, rung);
  if (!exported || !existsSync(exported.image)) return undefined;
  return rung.rules.hint ? 'hint' : 'export';
}
