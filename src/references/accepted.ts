import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { decode } from '../image/png';
import { acceptance, type Acceptance } from '../model/base';
import type { Screenshot } from '../model/capture';
import { shortHash } from '../model/selection';
import { readable } from '../project/bounds';
import { gitPaths } from '../project/git';
import { digest, fileNameOf } from '../project/names';
import { posixPath, type Project } from '../project/project';
import { readRecord } from '../project/read';
import { knownFolder } from './known';

export type StoredAcceptance = Acceptance & { path: string };

/** Each acceptance is a file of its own, so branches never conflict. */
export const acceptedFolder = ({ references }: Project, id?: string): string =>
  join(references, 'accepted', id === undefined ? '' : fileNameOf(id));

export const newAcceptanceFile = (project: Project, record: Acceptance): string =>
  join(acceptedFolder(project, record.id), `${record.at.slice(0, 10)}-${shortHash(record, 8)}.json`);

/** Whether a path from the root is that of one of a rung's sign-offs. */
export function isOf(project: Project, id: string): (path: string) => boolean {
  const folders = [acceptedFolder(project, id), knownFolder(project, id)].map(
    (one) => `${posixPath(project.root, one)}/`,
  );
  return (path) => folders.some((folder) => path.startsWith(folder));
}

function readFile(project: Project, file: string): StoredAcceptance[] {
  const record = readRecord(readable(project, file), acceptance, 'reference-unreadable');
  return record ? [{ ...record, path: posixPath(project.root, file) }] : [];
}

export function readAcceptances(project: Project, id: string): StoredAcceptance[] {
  const folder = acceptedFolder(project, id);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^[^.].*\.json$/.test(name)) : [];
  return names.sort().flatMap((name) => readFile(project, join(folder, name)));
}

export const readAllAcceptances = (project: Project): StoredAcceptance[] =>
  globSync('*/*.json', { cwd: acceptedFolder(project), absolute: true, followSymbolicLinks: false })
    .sort()
    .flatMap((file) => readFile(project, file));

const heldIn = ({ root }: Project, commit: string, folder: string): string[] =>
  existsSync(folder) ? (gitPaths(root, 'ls-tree', '-r', '--name-only', commit, '--', folder) ?? []) : [];

/** The acceptances that a commit holds. They are spent: else a change that was reverted could come back unseen. */
export const acceptancesIn = (project: Project, commit: string): string[] =>
  heldIn(project, commit, acceptedFolder(project));

export const knownIn = (project: Project, commit: string): string[] =>
  heldIn(project, commit, join(project.references, 'known'));

/** Names all that a baseline's rule looks at. It is of the pixels, as another encoder writes other bytes. */
export async function imageHash({ png, facts: { background, place } }: Screenshot): Promise<string> {
  const { width, data } = await decode(png);
  return digest(JSON.stringify([digest(data), width, background, place?.x ?? 0, place?.y ?? 0]));
}

/** The acceptances that lead on from an image, also through each other, as those of stacked branches do. */
export function leadingFrom<One extends Pick<Acceptance, 'from' | 'to'>>(from: string | null, all: One[]): One[] {
  const images = new Set([from]);
  for (const image of images) for (const one of all) if (one.from === image) images.add(one.to);
  return all.filter((one) => images.has(one.from));
}
