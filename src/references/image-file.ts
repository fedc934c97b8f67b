import { readFileSync, statSync } from 'node:fs';
import { checkPixelLimit, isPng, sizeOfPng } from '../image/png';
import { readable } from '../project/bounds';
import { digest } from '../project/names';
import { posixPath, type Project } from '../project/project';
import { damagedPng, notAPng, referenceMissing, type OtherFormat } from '../wording/errors/project';

/** What people have in place of a PNG, known by how the file starts. */
const SIGNATURES: [RegExp, OtherFormat][] = [
  [/^version https:\/\/git-lfs/, 'lfs'],
  [/^\xff\xd8\xff/, 'jpeg'],
  [/^%PDF/, 'pdf'],
  [/<svg[\s>]|^\W*<\?xml/, 'svg'],
  [/^RIFF.{4}WEBP/s, 'webp'],
  [/^GIF8/, 'gif'],
  [/^$/, 'empty'],
  [/^\x89PNG(\n|\r\r)/, 'converted'],
];

export function checkPng(bytes: Buffer, name: string): Buffer {
  if (isPng(bytes)) {
    checkPixelLimit(sizeOfPng(bytes), { file: name });
    return bytes;
  }
  const start = bytes.toString('latin1', 0, 512);
  throw notAPng(name, SIGNATURES.find(([pattern]) => pattern.test(start))?.[1] ?? 'unknown');
}

export interface ReferenceFile {
  path: string;
  png: Buffer;
  hash: string;
  madeAt: string;
}

export function readReference(project: Project, file: string): ReferenceFile {
  const path = posixPath(project.root, file);
  const stats = statSync(readable(project, file), { throwIfNoEntry: false });
  if (!stats?.isFile()) throw referenceMissing(path);
  const png = checkPng(readFileSync(file), path);
  return { path, png, hash: digest(png), madeAt: stats.mtime.toISOString() };
}

/** Names the file when its decoding fails. */
export async function decoding<Result>(name: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (cause) {
    throw damagedPng(name, cause);
  }
}
