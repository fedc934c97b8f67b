import type { Point } from '../src/model/geometry';

export const OVERLAY_EVENT = 'design-gate/overlay';

/** Null takes the overlay away. */
export type Overlay = {
  url: string;
  /** Image pixels to each CSS pixel. */
  scale: number;
  /** From the component's top left corner to the image's, in CSS pixels. */
  offset: Point;
  opacity: number;
} | null;
