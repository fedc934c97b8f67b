import type { Framing } from '../model/capture';
import type { Size } from '../model/geometry';

export interface ExportTarget {
  png: Buffer;
  size: Size;
  scale?: number;
  /** A name or a sync is certain, metadata is likely, and the size alone is a guess. */
  scaleFrom?: 'name' | 'sync' | 'metadata' | 'size';
}

/** What a capture will be compared with, which decides how it is cut. */
export interface Aim {
  framing?: Framing;
  target?: ExportTarget;
}

export const scaleOf = ({ framing, target }: Aim): number => framing?.scale ?? target?.scale ?? 1;

/** A baseline that was signed off against an export is still cut as the export was. */
export const isForExport = ({ framing, target }: Aim): boolean => !!(target ?? framing?.forExport);
