import type { Size } from '../model/geometry';

export const USUAL_SCALES = [1, 2, 3, 4, 1.5, 0.5, 0.75];
const ASPECT_TOLERANCE = 0.01;

/** How far `size`, in CSS pixels, is from an export at `scale`. One pixel each way is rounding. */
export const misfitOf = (size: Size, exported: Size, scale: number): number =>
  Math.max(Math.abs(size.width - exported.width / scale), Math.abs(size.height - exported.height / scale));

export const fits = (size: Size, exported: Size, scale: number): boolean => misfitOf(size, exported, scale) <= 1.001;

/** Whether the aspect ratios agree, once each side has been allowed its pixel of rounding. */
export function sameShape({ width, height }: Size, exported: Size): boolean {
  const aspect = exported.width / exported.height;
  return (
    aspect >= ((width - 1) / (height + 1)) * (1 - ASPECT_TOLERANCE) &&
    (height <= 1 || aspect <= ((width + 1) / (height - 1)) * (1 + ASPECT_TOLERANCE))
  );
}

/** The scale at which one of `sizes` has the export's size: a usual one if there is any. */
export function guessScale(sizes: Size[], exported: Size): number | undefined {
  const usual = USUAL_SCALES.find((scale) => sizes.some((size) => fits(size, exported, scale)));
  const skew = (size: Size): number =>
    Math.abs(Math.log(size.width / size.height / (exported.width / exported.height)));
  const [size] = sizes.filter((candidate) => sameShape(candidate, exported)).sort((a, b) => skew(a) - skew(b));
  if (usual || !size) return usual;
  const scales = [exported.width / size.width, exported.height / size.height];
  return size.width >= size.height ? scales[0] : scales[1];
}

/** The device pixel ratio that the page sees. A larger one would make the whole viewport costly to draw. */
export const densityFor = (scale: number): number =>
  Number.isInteger(scale) && scale <= 4 ? scale : Math.min(2, Math.ceil(scale));

/** A fractional scale is captured larger and resized. */
export const shotScaleFor = (scale: number): number =>
  Number.isInteger(scale) ? scale : Math.ceil(scale < 4 ? scale * 2 : scale);
