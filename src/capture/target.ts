import type { Framing } from '../model/capture';
import type { Size } from '../model/geometry';

export interface DesignImage {
  png: Buffer;
  size: Size;
  scale?: number;
  /** A name or a sync is certain, metadata is likely, and the size alone is a guess. */
  scaleFrom?: 'name' | 'sync' | 'metadata' | 'size';
}

/** What a capture will be compared with, which decides how it is cut. */
export interface CaptureTarget {
  framing?: Framing;
  design?: DesignImage;
}

export const scaleOf = ({ framing, design }: CaptureTarget): number => framing?.scale ?? design?.scale ?? 1;

/** A baseline that was signed off against an export is still cut as the export was. */
export const isForExport = ({ framing, design }: CaptureTarget): boolean => !!(design ?? framing?.forExport);
