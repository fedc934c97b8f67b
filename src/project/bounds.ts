import { rmSync } from 'node:fs';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import { jsonFile } from '../model/json';
import { readOutOfBounds, writeOutOfBounds } from '../wording/errors/project';
import { realPath, type Project } from './project';
import { writeWhole } from './write-whole';

export function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}

export function readable(project: Project, file: string): string {
  if (isInside(project.repository, realPath(file))) return file;
  throw readOutOfBounds(file);
}

export function writable(project: Project, path: string): string {
  const real = realPath(path);
  if (real === project.verdictFile || isInside(project.output, real) || isInside(project.references, real)) return path;
  throw writeOutOfBounds(path, real);
}

/** Writes whole or not at all, and only inside the project's own folders. */
export function store(project: Project, file: string, content: string | Buffer): void {
  // Outputs can be made again, so only references are worth the wait for the disk.
  writeWhole(writable(project, file), content, isInside(project.references, file));
}

export const storeJson = (project: Project, file: string, value: unknown): void =>
  store(project, file, jsonFile(value));

export function discard(project: Project, path: string): void {
  writable(project, dirname(path));
  rmSync(path, { force: true, recursive: true });
}
