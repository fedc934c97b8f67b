import { rowOf, type Pixels } from '../image/pixels';
import { encode } from '../image/png';
import { area } from '../model/geometry';
import { plainDifference } from './marks';
import { countDiffering } from './odiff';

/** At its threshold, odiff counts no pixel whose channels all differ by this much or less. */
const NEVER_COUNTED = 24;
/** It looks two pixels around to tell anti-aliasing, and treats an image's rim apart. */
const CONTEXT = 3;

type Stretch = [from: number, to: number];

/** The stretches that hold every flagged place with its context. */
function stretchesOf(flags: Uint8Array): Stretch[] {
  const stretches: Stretch[] = [];
  for (let at = flags.indexOf(1); at >= 0; at = flags.indexOf(1, at + 1)) {
    const [last, to] = [stretches.at(-1), Math.min(flags.length, at + 1 + CONTEXT)];
    if (last && at - CONTEXT <= last[1]) last[1] = to;
    else stretches.push([Math.max(0, at - CONTEXT), to]);
  }
  return stretches;
}

/** The columns and the rows around all pixels that odiff could count. */
function suspects(a: Pixels, b: Pixels): Record<'columns' | 'rows', Stretch[]> {
  const [columns, rows] = [new Uint8Array(a.width), new Uint8Array(a.height)];
  for (let y = 0; y < rows.length; y++) {
    const [one, other] = [rowOf(a, y), rowOf(b, y)];
    if (one.equals(other)) continue;
    for (let x = 0; x < columns.length; x++)
      if (!(columns[x] && rows[y]) && plainDifference(one, other, x * 3) > NEVER_COUNTED) columns[x] = rows[y] = 1;
  }
  return { columns: stretchesOf(columns), rows: stretchesOf(rows) };
}

/** An image with all other columns and rows left out. */
function gathered({ data: source, width: fullWidth }: Pixels, { columns, rows }: ReturnType<typeof suspects>): Pixels {
  const total = (stretches: Stretch[]): number => stretches.reduce((sum, [from, to]) => sum + to - from, 0);
  const [width, height] = [total(columns), total(rows)];
  const data = Buffer.allocUnsafe(width * height * 3);
  let at = 0;
  for (const [top, end] of rows)
    for (let y = top; y < end; y++)
      for (const [from, to] of columns)
        at += source.copy(data, at, (y * fullWidth + from) * 3, (y * fullWidth + to) * 3);
  return { data, width, height };
}

/** odiff's count of differing pixels over all pixels, for two images of one size. Its time goes by the pixels that it is given. */
export async function diffRatio(reference: Pixels, candidate: Pixels): Promise<number> {
  const kept = suspects(reference, candidate);
  if (!kept.rows.length) return 0;
  const part = (image: Pixels): Promise<Buffer> => encode(gathered(image, kept), 0);
  return (await countDiffering(...(await Promise.all([part(reference), part(candidate)])))) / area(candidate);
}
