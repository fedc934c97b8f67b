import type { Point } from '../src/model/geometry';
import type { Layout } from '../src/page/measure/lay-out';

export const OVERLAY_EVENT = 'design-gate/overlay';

/** Null takes the overlay away. */
export type Overlay = {
  url: string;
  /** Image pixels to each CSS pixel. */
  scale: number;
  /** From the component's top left corner to the image's, in CSS pixels. */
  offset: Point;
  /** As the capture had it. */
  layout?: Layout;
  /** The capture took a flat backdrop for the page, as every baseline does. */
  isBaseline: boolean;
  opacity: number;
} | null;
