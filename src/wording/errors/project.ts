import { firstLine, GateError } from '../../model/errors';
import { formatSize, type Size } from '../../model/geometry';

export const readOutOfBounds = (file: string): GateError =>
  new GateError(
    'out-of-bounds',
    `${file} leads outside the repository. Move the file into design-ref/ and refer to it there.`,
  );

export const writeOutOfBounds = (path: string, real: string): GateError =>
  new GateError(
    'out-of-bounds',
    `${path} leads to ${real}, outside the output and design-ref folders. Remove the symbolic link on that path.`,
  );

export const referenceMissing = (path: string): GateError =>
  new GateError(
    'reference-missing',
    `${path} does not exist. Put the export there, or mend the ref; its path starts at the project root.`,
  );

export const damagedPng = (name: string, cause: unknown): GateError =>
  new GateError(
    'reference-unreadable',
    `${name} is a damaged PNG (${firstLine(cause)}). Restore it from git, or export it again.`,
    { cause },
  );

const EXPORT_AGAIN = 'Export the frame as PNG and replace the file.';
const OTHER_FORMATS = {
  lfs: 'is a Git LFS pointer, not the image. Run `git lfs pull`, and in CI check out with LFS.',
  jpeg: `is a JPEG, whose compression changes pixels. ${EXPORT_AGAIN}`,
  pdf: `is a PDF. ${EXPORT_AGAIN}`,
  svg: `is an SVG. ${EXPORT_AGAIN}`,
  webp: `is a WebP image. ${EXPORT_AGAIN}`,
  gif: `is a GIF. ${EXPORT_AGAIN}`,
  empty: `is empty. ${EXPORT_AGAIN}`,
  converted: 'had its line endings converted. Add `*.png binary` to .gitattributes and restore the file.',
  unknown: `is not a PNG. ${EXPORT_AGAIN}`,
};
export type OtherFormat = keyof typeof OTHER_FORMATS;

export const notAPng = (name: string, format: OtherFormat): GateError =>
  new GateError('reference-unreadable', `${name} ${OTHER_FORMATS[format]}`);

const LARGE_IMAGES = {
  capture: ['the capture', 'Use "crop", or split the story.'],
  scrolled: ['the capture with what scrolls inside it', 'Use "crop", split the story, or set "unroll": false.'],
  screen: ['the screenshot', 'Use a smaller screen.'],
};
export type ImageSubject = keyof typeof LARGE_IMAGES | { file: string };

export function tooManyPixels(subject: ImageSubject, size: Size): GateError {
  const [what, step] =
    typeof subject === 'string' ? LARGE_IMAGES[subject] : [subject.file, 'Export it at a smaller scale.'];
  return new GateError('too-large', `${what} is ${formatSize(size)} px, over the limit of 100 megapixels. ${step}`);
}

export const nodeFileTooLarge = (name: string): GateError =>
  new GateError(
    'too-large',
    `${name} is over 20 MiB, or nests too deeply. Save the one frame that the export shows, and not its page or file.`,
  );

export const notOneNode = (name: string, nodes: number): GateError =>
  new GateError(
    'reference-unreadable',
    `${name} holds ${nodes} frames or variants, and must hold one. Save the node that the export shows.`,
  );

export const noLayers = (path: string): GateError =>
  new GateError(
    'no-layers',
    `match: 'styles' compares layers alone, and ${path} has none, or they are switched off. Run \`design-gate figma sync\`, or put its .figma.json beside it.`,
  );

export const imageMissing = (record: string): GateError =>
  new GateError(
    'reference-missing',
    `${record} has no image beside it. Restore the PNG from git and check .gitignore, or delete that file.`,
  );
