import type { Framing } from '../model/capture';
import type { System } from '../model/config';
import type { Box, Size } from '../model/geometry';
import { EDITION } from '../model/edition';
import type { Screen } from './browser/tab';
import { densityFor } from './scale';

export interface DesignImage {
  png: Buffer;
  size: Size;
  /** The box around what it shows, if it has a margin on every side. */
  content?: Box;
  /** The colour of its four corners, if they are opaque and alike. */
  matte?: string;
  transparent: boolean;
  /** What it shows reaches all four edges. */
  isTight?: boolean;
  scale?: number;
  /** A name or a sync is certain, metadata is likely, and the size alone is a guess. */
  scaleFrom?: 'name' | 'sync' | 'metadata' | 'size';
  /** What its layers say, if it has them. */
  layers?: {
    /** They paint beyond the export, which was cut to their box. */
    areCut: boolean;
    /** Under `match: 'styles'`, whether the component is as wide as its own words make it. */
    ownWords?: { hugs: boolean };
  };
}

/** What a capture will be compared with, which decides how it is cut. */
export interface CaptureTarget {
  framing?: Framing;
  design?: DesignImage;
  /** It may also be compared with the capture that a divergence excused, by the rule for exports. */
  hasDivergence?: boolean;
  /** The edition that made that capture, where the reference is an export. */
  edition?: number;
  /** An earlier attempt has shown that scrolling the page closes something. */
  closesOnScroll?: boolean;
}

export const scaleOf = ({ framing, design }: CaptureTarget): number => framing?.scale ?? design?.scale ?? 1;

/** A baseline that was signed off against an export is still cut as the export was. */
export const isForExport = ({ framing, design }: CaptureTarget): boolean => !!(design ?? framing?.forExport);

export const editionOf = ({ framing, edition = EDITION }: CaptureTarget): number =>
  framing ? (framing.edition ?? 1) : edition;

export function densitiesFor(target: CaptureTarget): Pick<Screen, 'density' | 'layoutDensity'> {
  const density = densityFor(scaleOf(target));
  return { density, layoutDensity: editionOf(target) > 1 ? density : 1 };
}

/** A design has no scrollbars. Those of macOS fade by the real clock, so no two captures of them would be alike. */
export const showsScrollbars = (target: CaptureTarget, system: System): boolean =>
  editionOf(target) > 1 && !isForExport(target) && system !== 'darwin';
