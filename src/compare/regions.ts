import { area, join, type Box } from '../model/geometry';
import { REGION_GAP } from './limits';
import type { Marks } from './marks';

/** Groups marks that lie close together. The largest region comes first. */
export function regionsOf({ data, width }: Marks, scale: number): Box[] {
  const gap = Math.ceil(REGION_GAP * Math.min(4, scale));
  const columns = Math.ceil(width / gap) + 2;
  const cells = new Map<number, Box>();
  for (let at = data.indexOf(1); at >= 0;) {
    const [x, y] = [at % width, Math.floor(at / width)];
    const cellEnd = at + Math.min(gap - (x % gap), width - x);
    let last = cellEnd - 1;
    while (!data[last]) last--;
    const key = Math.floor(y / gap) * columns + Math.floor(x / gap) + 1;
    const run = { x, y, width: last - at + 1, height: 1 };
    cells.set(key, join(cells.get(key) ?? run, run));
    at = data.indexOf(1, cellEnd);
  }

  const neighbours = [-columns - 1, -columns, -columns + 1, -1, 1, columns - 1, columns, columns + 1];
  const regions: Box[] = [];
  for (const [start, first] of cells) {
    let region = first;
    cells.delete(start);
    for (const queue = [start]; queue.length;) {
      const key = queue.pop() ?? start;
      for (const step of neighbours) {
        const box = cells.get(key + step);
        if (!box) continue;
        region = join(region, box);
        cells.delete(key + step);
        queue.push(key + step);
      }
    }
    regions.push(region);
  }
  return regions.sort((a, b) => area(b) - area(a));
}
