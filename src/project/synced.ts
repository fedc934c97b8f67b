import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { FigmaNode } from '../model/figma-link';
import { linkRecord, type LinkRecord } from '../model/stored';
import { readable } from './bounds';
import { fileNameOf } from './names';
import type { Project } from './project';
import { readRecord } from './read';

export interface SyncedFiles {
  image: string;
  record: string;
  layers: string;
  /** In place of the others, for a component set or a page. */
  link: string;
}

export function syncedFiles(project: Project, { file, node }: FigmaNode): SyncedFiles {
  const stem = join(project.references, 'figma', file, fileNameOf(node.replaceAll(':', '-').replaceAll(';', '_')));
  return { image: `${stem}.png`, record: `${stem}.json`, layers: `${stem}.layers.json`, link: `${stem}.link.json` };
}

export function readLinkRecord(project: Project, node: FigmaNode): LinkRecord | undefined {
  const file = syncedFiles(project, node).link;
  return existsSync(file) ? readRecord(readable(project, file), linkRecord, 'reference-unreadable') : undefined;
}
