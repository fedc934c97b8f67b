import type { Framing } from '../model/capture';
import type { Box, Size } from '../model/geometry';

export interface DesignImage {
  png: Buffer;
  size: Size;
  /** The box around what it shows, if it has a margin on every side. */
  content?: Box;
  /** The colour of its four corners, if they are opaque and alike. */
  matte?: string;
  transparent: boolean;
  scale?: number;
  /** A name or a sync is certain, metadata is likely, and the size alone is a guess. */
  scaleFrom?: 'name' | 'sync' | 'metadata' | 'size';
}

/** What a capture will be compared with, which decides how it is cut. */
export interface CaptureTarget {
  framing?: Framing;
  design?: DesignImage;
  /** It may also be compared with the capture that a divergence excused, by the rule for exports. */
  hasDivergence?: boolean;
}

export const scaleOf = ({ framing, design }: CaptureTarget): number => framing?.scale ?? design?.scale ?? 1;

/** A baseline that was signed off against an export is still cut as the export was. */
export const isForExport = ({ framing, design }: CaptureTarget): boolean => !!(design ?? framing?.forExport);
