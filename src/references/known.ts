import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { jsonFile } from '../model/json';
import { knownRecord, type Known, type KnownRecord, type Mark } from '../model/known';
import { shortHash } from '../model/selection';
import { readable } from '../project/bounds';
import { digest, fileNameOf } from '../project/names';
import { posixPath, type Project } from '../project/project';
import { readRecord } from '../project/read';
import type { Edit } from '../project/transaction';
import { imageMissing } from '../wording/errors/project';
import { readReference } from './image-file';

/** With no id, the folder of the causes. Each `diverge` adds a file of its own, so branches never conflict. */
export const knownFolder = ({ references }: Project, id?: string): string =>
  join(references, 'known', ...(id === undefined ? ['causes'] : ['rungs', fileNameOf(id)]));

const mapCrops = <Record extends KnownRecord>(record: Record, image: (old: string) => string): Record => ({
  ...record,
  differences: record.differences.map((one) => ({
    ...one,
    marks: one.marks.map((mark): Mark => (mark.kind === 'crop' ? { ...mark, image: image(mark.image) } : mark)),
  })),
});

function readKnownFile(project: Project, file: string): Known[] {
  const [record, path] = [
    readRecord(readable(project, file), knownRecord, 'reference-unreadable'),
    posixPath(project.root, file),
  ];
  const bytesOf = (name: string): string => {
    const image = join(dirname(file), basename(name));
    if (!existsSync(image)) throw imageMissing(path);
    return readReference(project, image).png.toString('base64');
  };
  return record ? [mapCrops({ ...record, path }, bytesOf)] : [];
}

const newestFirst = (records: Known[]): Known[] => records.sort((a, b) => b.at.localeCompare(a.at));

/** The records of a rung, or with no id those of the causes, the newest first. */
export function readKnown(project: Project, id?: string): Known[] {
  const folder = knownFolder(project, id);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^[^.].*\.json$/.test(name)) : [];
  return newestFirst(names.flatMap((name) => readKnownFile(project, join(folder, name))));
}

export const readAllKnown = (project: Project): Known[] =>
  globSync('known/{causes,rungs/*}/*.json', { cwd: project.references, absolute: true, followSymbolicLinks: false })
    .sort()
    .flatMap((file) => readKnownFile(project, file));

export const newKnownPath = (project: Project, record: KnownRecord): string =>
  posixPath(
    project.root,
    join(knownFolder(project, record.rung), `${record.at.slice(0, 10)}-${shortHash(record, 8)}.json`),
  );

/** The edits that write a record with its crops. */
export function writingEdits(project: Project, { path, ...record }: Known): Edit[] {
  const [file, crops] = [join(project.root, path), new Map<string, Buffer>()];
  const stored = mapCrops(record, (image) => {
    const png = Buffer.from(image, 'base64');
    const name = `${basename(path, '.json')}-${digest(png).slice(0, 8)}.png`;
    crops.set(join(dirname(file), name), png);
    return name;
  });
  return [...crops, [file, jsonFile(stored)]];
}

/** The edits that remove a record with its crops. */
export function removingEdits(project: Project, { path }: Known): Edit[] {
  const file = join(project.root, path);
  const own = readdirSync(dirname(file)).filter(
    (name) => name.startsWith(`${basename(path, '.json')}-`) && name.endsWith('.png'),
  );
  return [file, ...own.map((name) => join(dirname(file), name))].map((one) => [one, undefined]);
}
