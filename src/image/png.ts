import sharp, { type Sharp } from 'sharp';
import type { Rgb } from '../model/colour';
import { area, type Size } from '../model/geometry';
import { LIMITS } from '../model/limits';
import { tooManyPixels, type ImageSubject } from '../wording/errors/project';
import { sameSize, type Pixels } from './pixels';

// No image is read twice, and the cores are shared with the browser.
sharp.cache(false);
sharp.concurrency(1);

export const PNG_SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
/** The signature and the IHDR chunk. */
export const PNG_HEADER_BYTES = 33;

export const isPng = (bytes: Buffer): boolean =>
  bytes.length > PNG_HEADER_BYTES && bytes.subarray(0, 8).equals(PNG_SIGNATURE);

export const sizeOfPng = (png: Buffer): Size => ({ width: png.readUInt32BE(16), height: png.readUInt32BE(20) });

export function checkPixelLimit(size: Size, subject: ImageSubject): void {
  if (area(size) > LIMITS.pixels) throw tooManyPixels(subject, size);
}

// A damaged colour profile is only a warning, and leaves the pixels usable.
const open = (png: Buffer): Sharp => sharp(png, { failOn: 'error', limitInputPixels: LIMITS.pixels });
const fromPixels = ({ data, width, height }: Pixels): Sharp =>
  sharp(data, { raw: { width, height, channels: 3 }, limitInputPixels: false });

async function toPixels(image: Sharp): Promise<Pixels> {
  const { data, info } = await image.raw({ depth: 'uchar' }).toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

/** Any PNG as sRGB, with its transparency flattened onto `backdrop`. */
export function decode(png: Buffer, [r, g, b]: Rgb = [255, 255, 255]): Promise<Pixels> {
  return toPixels(open(png).pipelineColourspace('srgb').flatten({ background: { r, g, b } }).toColourspace('srgb'));
}

/** Any PNG with its transparency flattened onto a picture, which is stretched if it has another size. */
export async function decodeOnto(png: Buffer, behind: Buffer): Promise<Pixels> {
  const [rgba, under] = await Promise.all([
    decodeWithAlpha(png),
    decode(behind).then((image) => resize(image, sizeOfPng(png))),
  ]);
  const { data } = under;
  for (let from = 0, to = 0; to < data.length; from += 4)
    for (let channel = 0, alpha = (rgba[from + 3] ?? 0) / 255; channel < 3; channel++, to++)
      data[to] = Math.round((rgba[from + channel] ?? 0) * alpha + (data[to] ?? 0) * (1 - alpha));
  return under;
}

/** The pixels with their transparency, which are the same however the file was encoded. */
export const decodeWithAlpha = (png: Buffer): Promise<Buffer> =>
  open(png).pipelineColourspace('srgb').ensureAlpha().raw({ depth: 'uchar' }).toBuffer();

/** A PNG with a transparent margin of this many pixels on its left, top, right and bottom. */
export const extend = (png: Buffer, [left, top, right, bottom]: number[]): Promise<Buffer> =>
  open(png)
    .pipelineColourspace('srgb')
    .ensureAlpha()
    .extend({ left, top, right, bottom, background: '#0000' })
    .png({ compressionLevel: 1 })
    .toBuffer();

export const densityOf = async (png: Buffer): Promise<number | undefined> => (await open(png).metadata()).density;

/** Captures are compared by their bytes first, so only an image that is not one may take another `compressionLevel`. */
export const encode = (image: Pixels, compressionLevel = 6): Promise<Buffer> =>
  fromPixels(image).png({ compressionLevel }).toBuffer();

export async function resize(image: Pixels, size: Size): Promise<Pixels> {
  // Lanczos would ring, and a ring is a colour that neither image has.
  return sameSize(image, size)
    ? image
    : toPixels(fromPixels(image).resize(size.width, size.height, { fit: 'fill', kernel: 'cubic' }));
}
