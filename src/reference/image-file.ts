import { readFileSync, statSync } from 'node:fs';
import { checkPixelLimit, isPng, sizeOfPng } from '../image/png';
import { firstLine, GateError } from '../model/errors';
import { readable } from '../project/bounds';
import { digest } from '../project/names';
import { posixPath, type Project } from '../project/project';

const EXPORT_AGAIN = 'Export the frame as PNG and replace the file.';

/** What people have in place of a PNG, known by how the file starts. */
const IMPOSTORS: [RegExp, string][] = [
  [
    /^version https:\/\/git-lfs/,
    'is a Git LFS pointer, not the image. Run `git lfs pull`, and in CI check out with LFS.',
  ],
  [/^\xff\xd8\xff/, `is a JPEG, whose compression changes pixels. ${EXPORT_AGAIN}`],
  [/^%PDF/, `is a PDF. ${EXPORT_AGAIN}`],
  [/<svg[\s>]|^\W*<\?xml/, `is an SVG. ${EXPORT_AGAIN}`],
  [/^RIFF.{4}WEBP/s, `is a WebP image. ${EXPORT_AGAIN}`],
  [/^GIF8/, `is a GIF. ${EXPORT_AGAIN}`],
  [/^$/, `is empty. ${EXPORT_AGAIN}`],
  [/^\x89PNG(\n|\r\r)/, 'had its line endings converted. Add `*.png binary` to .gitattributes and restore the file.'],
];

export function checkPng(bytes: Buffer, name: string): Buffer {
  if (isPng(bytes)) {
    checkPixelLimit(sizeOfPng(bytes), name, 'Export it at a smaller scale.');
    return bytes;
  }
  const start = bytes.toString('latin1', 0, 512);
  throw new GateError(
    'reference-unreadable',
    `${name} ${IMPOSTORS.find(([pattern]) => pattern.test(start))?.[1] ?? `is not a PNG. ${EXPORT_AGAIN}`}`,
  );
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
  if (!stats?.isFile())
    throw new GateError(
      'reference-missing',
      `${path} does not exist. Put the export there, or mend the ref; its path starts at the project root.`,
    );
  const png = checkPng(readFileSync(file), path);
  return { path, png, hash: digest(png), madeAt: stats.mtime.toISOString() };
}

/** Names the file when its decoding fails. */
export async function decoding<Result>(name: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (cause) {
    throw new GateError(
      'reference-unreadable',
      `${name} is a damaged PNG (${firstLine(cause)}). Restore it from git, or export it again.`,
      { cause },
    );
  }
}
