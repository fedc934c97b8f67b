import type { Change } from '../../src/model/change';
import { area, centreOf, type Box, type Point, type Size } from '../../src/model/geometry';
import type { RungResult } from '../../src/model/verdict';
import { placeOf } from '../viewer/places';

/** The window of one image, in screen pixels. Two fit side by side on a phone. */
export const WINDOW: Size = { width: 160, height: 80 };
const MARGIN = 10;
const MOST_ZOOM = 4;

/** Where an image's corner goes in the window, and how many screen pixels an image pixel takes. */
export interface Placing extends Point {
  zoom: number;
}

/** How to show one change, or with none the whole images, in two windows at one zoom. */
export function closeUpOf(rung: RungResult, change?: Change): Record<'before' | 'after', Placing> {
  const { scale = 1, width = WINDOW.width, height = WINDOW.height } = rung.capture ?? {};
  const whole = { x: 0, y: 0, width, height };
  const own = change && area(change.region) ? change.region : whole;
  const box = change && own !== whole ? placeOf(rung, change) : whole;
  const fitting = Math.min((WINDOW.width - 2 * MARGIN) / box.width, (WINDOW.height - 2 * MARGIN) / box.height);
  // Shrunk, a weight or a hairline would not show. A corner of it at full size does.
  const least = change?.kind === 'style' || change?.kind === 'text' ? 1 / scale : 0;
  const zoom = Math.max(least, Math.min(fitting > 1 ? Math.floor(fitting) : fitting, MOST_ZOOM / scale));
  const place = (shown: Box): Placing => {
    const centre = centreOf(shown);
    const along = (axis: 'x' | 'y', side: keyof Size): number =>
      Math.round(Math.max(WINDOW[side] / 2 - centre[axis] * zoom, MARGIN - shown[axis] * zoom));
    return { x: along('x', 'width'), y: along('y', 'height'), zoom };
  };
  const was = change?.designRegion ?? own;
  return { after: place(box), before: place({ ...box, x: box.x + was.x - own.x, y: box.y + was.y - own.y }) };
}
