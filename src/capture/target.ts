import type { Framing } from '../model/capture';
import type { System } from '../model/config';
import type { Box, Size } from '../model/geometry';
import type { BoxInShadows } from '../page/measure/fit-export';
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
  /** Only one from the size alone is a guess. */
  scaleFrom?: 'name' | 'sync' | 'layers' | 'metadata' | 'size';
  /** What its layers say, if it has them. */
  layers?: {
    /** They paint beyond the export, which was cut to their box. */
    areCut: boolean;
    box?: BoxInShadows;
    /** Under `match: 'styles'`, whether the component is as wide as its own words make it. */
    ownWords?: { hugs: boolean };
  };
}

/** What a capture will be compared with, which decides how it is cut. */
export interface CaptureTarget {
  framing?: Framing;
  design?: DesignImage;
  /** An earlier attempt has shown that scrolling the page closes something. */
  closesOnScroll?: boolean;
}

export const scaleOf = ({ framing, design }: CaptureTarget): number => framing?.scale ?? design?.scale ?? 1;

/** A baseline that was signed off against an export is still laid out as for that export. */
export const isForExport = ({ framing, design }: CaptureTarget): boolean => !!(design ?? framing?.forExport);

export const densityOf = (target: CaptureTarget): number => densityFor(scaleOf(target));

/** A design has no scrollbars. Those of macOS fade by the real clock, so no two captures of them would be alike. */
export const showsScrollbars = (target: CaptureTarget, system: System): boolean =>
  !isForExport(target) && system !== 'darwin';
