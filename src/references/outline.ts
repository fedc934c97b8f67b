import type { DesignImage } from '../capture/target';
import { toHex } from '../model/colour';
import { bottom, fromEdges, right, type Box, type Size } from '../model/geometry';

/** Levels by which a margin's pixels may differ from its corner's. */
const FLAT = 1;

function hasTransparency(rgba: Buffer): boolean {
  for (let at = 3; at < rgba.length; at += 4) if (rgba[at] !== 255) return true;
  return false;
}

/** What an export's own pixels say about how it is framed. `rgba` has four bytes to a pixel. */
export function outlineOf(
  rgba: Buffer,
  { width, height }: Size,
): Pick<DesignImage, 'content' | 'matte' | 'transparent' | 'isTight'> {
  const [red = 0, green = 0, blue = 0, alpha = 0] = rgba;
  const isMargin = (x: number, y: number): boolean => {
    const at = (y * width + x) * 4;
    const near = (channel: number, value: number): boolean => Math.abs((rgba[at + channel] ?? 0) - value) <= FLAT;
    return near(3, alpha) && (!alpha || (near(0, red) && near(1, green) && near(2, blue)));
  };
  const isBlank = (box: Box): boolean => {
    for (let y = box.y; y < bottom(box); y++)
      for (let x = box.x; x < right(box); x++) if (!isMargin(x, y)) return false;
    return true;
  };
  let [left, top, toX, toY] = [0, 0, width, height];
  while (top < toY && isBlank({ x: 0, y: top, width, height: 1 })) top++;
  while (toY > top && isBlank({ x: 0, y: toY - 1, width, height: 1 })) toY--;
  while (left < toX && isBlank({ x: left, y: top, width: 1, height: toY - top })) left++;
  while (toX > left && isBlank({ x: toX - 1, y: top, width: 1, height: toY - top })) toX--;

  const cornersAlike = isMargin(width - 1, 0) && isMargin(0, height - 1) && isMargin(width - 1, height - 1);
  return {
    content:
      left > 0 && top > 0 && toX < width && toY < height && toX > left ? fromEdges(left, top, toX, toY) : undefined,
    matte: alpha === 255 && cornersAlike ? toHex([red, green, blue]) : undefined,
    transparent: hasTransparency(rgba),
    isTight: Math.max(left, top, width - toX, height - toY) <= 1,
  };
}
