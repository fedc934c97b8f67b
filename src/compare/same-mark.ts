import { crop, sameSize, type Pixels } from '../image/pixels';
import { decode } from '../image/png';
import { centreOf, grow, move, type Box } from '../model/geometry';
import type { Crop, Mark } from '../model/known';
import { markPixels } from './export/deviations';
import { KNOWN } from './limits';
import { exactChanges } from './marks';

export interface MarkRule {
  /** One rasteriser drew both marks, so any change counts. */
  isExact: boolean;
  /** The reference is another file than it was, so its half of a crop must be compared too. */
  isNewReference: boolean;
}

async function halvesOf({ image }: Crop): Promise<[reference: Pixels, built: Pixels]> {
  const { data, width, height } = await decode(Buffer.from(image, 'base64'));
  const half = (at: number): Pixels => ({
    width,
    height: Math.floor(height / 2),
    data: data.subarray((at * data.length) / 2, ((at + 1) * data.length) / 2),
  });
  return [half(0), half(1)];
}

async function sameCrop(now: Crop, known: Crop, { isExact, isNewReference }: MarkRule): Promise<boolean> {
  const { scale } = now;
  if (now.styles !== known.styles || scale !== known.scale || now.texts.length !== known.texts.length) return false;
  if (now.image === known.image) return true;
  const [[referenceNow, builtNow], [reference, built]] = [await halvesOf(now), await halvesOf(known)];
  if (isExact)
    return (
      sameSize(built, builtNow) &&
      !exactChanges(built, builtNow).data.includes(1) &&
      !exactChanges(reference, referenceNow).data.includes(1)
    );
  const size = { width: Math.min(built.width, builtNow.width), height: Math.min(built.height, builtNow.height) };
  const [dx, dy] = [builtNow.width - built.width, builtNow.height - built.height];
  const slack = (length: number): number => KNOWN.crop * scale + length * KNOWN.cropShare;
  if (Math.abs(dx) > slack(size.width) || Math.abs(dy) > slack(size.height)) return false;

  // The two were cut a little differently, at one side or the other.
  return [0, dx]
    .flatMap((x) => [0, dy].map((y) => ({ x, y })))
    .some(({ x, y }) => {
      const [own, other] = [
        { ...size, x: Math.max(0, x), y: Math.max(0, y) },
        { ...size, x: Math.max(0, -x), y: Math.max(0, -y) },
      ];
      const within = (boxes: Box[], { x: left, y: top }: Box): Box[] => boxes.map((box) => move(box, -left, -top));
      const [texts, before] = [within(now.texts, own), within(known.texts, other)];
      const isInPlace = (text: Box, at: number): boolean => {
        const was = before[at] ?? text;
        const [a, b] = [centreOf(text), centreOf(was)];
        return (
          Math.max(Math.abs(a.y - b.y), Math.min(Math.abs(a.x - b.x), Math.abs(text.x - was.x))) <= KNOWN.length * scale
        );
      };
      const agree = (a: Pixels, b: Pixels, judged: Box[]): boolean =>
        !markPixels(crop(a, own, [0, 0, 0]), crop(b, other, [0, 0, 0]), { judged, hairlines: [] }, scale).data.includes(
          1,
        );
      return (
        texts.every(isInPlace) &&
        agree(
          builtNow,
          built,
          [...texts, ...before].map((text) => grow(text, Math.ceil(scale))),
        ) &&
        (!isNewReference || agree(referenceNow, reference, []))
      );
    });
}

/** Whether a mark of this capture looks like one that was agreed. */
export async function isSameMark(now: Mark, known: Mark, rule: MarkRule): Promise<boolean> {
  const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= (rule.isExact ? 0 : KNOWN.length);
  if (now.kind === 'gap') return known.kind === 'gap' && isNear(now.by, known.by);
  if (now.kind === 'size')
    return known.kind === 'size' && isNear(now.by.width, known.by.width) && isNear(now.by.height, known.by.height);
  return known.kind === 'crop' && sameCrop(now, known, rule);
}
