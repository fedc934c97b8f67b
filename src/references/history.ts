// What a design was before sync or `import` replaced it, kept in design-ref/history/ until the code has caught up.
import { existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { DesignVersion } from '../compare/designs/diff-designs';
import { placedDesign } from '../model/stored';
import { earlierVariables, type Collection } from '../model/variables';
import { isInside, readable } from '../project/bounds';
import { digest } from '../project/names';
import type { Project } from '../project/project';
import { readRecord } from '../project/read';
import type { Edit } from '../project/transaction';
import { suffixOf } from './paths';

export interface EarlierVersion extends DesignVersion {
  replacedAt: string;
}

const PLACED = 'current.json';

/** The folder of one export, whatever its scale. A design outside design-ref/ is only ever replaced by hand. */
export function historyFolder({ references }: Project, image: string): string | undefined {
  const stem = relative(references, image).slice(0, -`${suffixOf(image)}.png`.length);
  return isInside(references, image) ? join(references, 'history', 'designs', stem) : undefined;
}

export const variablesFolder = ({ references }: Project): string => join(references, 'history', 'variables');

/** Each version has files of its own, so branches never conflict. */
const stemFor = (folder: string, time: string, content: string | Buffer): string =>
  join(folder, `${time.slice(0, 19).replaceAll(':', '')}-${digest(content).slice(0, 8)}`);

const filesIn = (folder: string | undefined): string[] =>
  folder && existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => /^\d{4}-.*\.(json|png)$/.test(name))
        .map((name) => join(folder, name))
    : [];

export const earlierFilesOf = (project: Project, image: string): string[] => filesIn(historyFolder(project, image));
export const earlierVariableFiles = (project: Project): string[] => filesIn(variablesFolder(project));

export const oldestFirst = <One extends { replacedAt: string }>(all: One[]): One[] =>
  all.sort((a, b) => a.replacedAt.localeCompare(b.replacedAt));

/** The edits that keep the version of an export that is about to be replaced. */
export function keepingEdits(project: Project, image: string, { png, scale, layers }: DesignVersion): Edit[] {
  const folder = historyFolder(project, image);
  if (!folder) return [];
  const replacedAt = new Date().toISOString();
  const record = `${JSON.stringify({ version: 1, replacedAt, scale, layers })}\n`;
  const stem = stemFor(folder, replacedAt, record + digest(png));
  return [
    [`${stem}.png`, png],
    [`${stem}.json`, record],
  ];
}

/** The edit that notes which image `import` has put in an export's place. */
export function placingEdits(project: Project, image: string, png: Buffer): Edit[] {
  const folder = historyFolder(project, image);
  return folder ? [[join(folder, PLACED), `${JSON.stringify({ version: 1, imageHash: digest(png) })}\n`]] : [];
}

export function placedHashOf(project: Project, image: string): string | undefined {
  const folder = historyFolder(project, image);
  return folder && readRecord(readable(project, join(folder, PLACED)), placedDesign, 'reference-unreadable')?.imageHash;
}

export function keepingVariables(project: Project, collections: Collection[]): Edit {
  const replacedAt = new Date().toISOString();
  const record = `${JSON.stringify({ version: 1, replacedAt, collections })}\n`;
  return [`${stemFor(variablesFolder(project), replacedAt, record)}.json`, record];
}

export const readEarlierVariables = (project: Project): { replacedAt: string; collections: Collection[] }[] =>
  oldestFirst(
    earlierVariableFiles(project).flatMap(
      (file) => readRecord(readable(project, file), earlierVariables, 'reference-unreadable') ?? [],
    ),
  );
