import { area, bottom, intersect, right, round, type Box } from '../../model/geometry';
import type { Shape } from '../../model/shape';
import { contentBox, innerClip, type Part } from './scene';

type Line = Pick<Shape, 'box' | 'room' | 'tail' | 'clipped'>;

/** The width of an ellipsis, and some more by which another version of the font may end sooner, in em. */
const ELLIPSIS = 1.5;
/** The share of a line's box that can be cut off without touching a letter, as under `line-height: 1`. */
const LEADING = 0.2;

const blockOf = (part: Part): Part =>
  part.parent && /^(inline|contents)$/.test(part.style.display) ? blockOf(part.parent) : part;

/** Figma ends a truncated text after a whole word, and CSS after a letter, so only the words before that are alike. */
function withTail(box: Box, end: number, em: number, words: Box[]): Line {
  const sure = words.filter((word) => Math.abs(word.y - box.y) < em / 2 && right(word) <= end - ELLIPSIS * em);
  const last = sure.length ? Math.max(...sure.map(right)) : (box.x + end) / 2;
  return { box: { ...box, width: last - box.x }, tail: round(end - last, 2) };
}

/** What shows of each of a text's lines. */
export function fitLines(part: Part, lines: Box[], words?: () => Box[]): Line[] {
  const block = blockOf(part);
  const [clip, inner, { style }] = [innerClip(part), contentBox(block), block];
  const isClamped = style.webkitLineClamp !== 'none';
  const hasEllipsis = style.textOverflow === 'ellipsis' && style.overflowX !== 'visible';
  const isClampedAway = (line?: Box): boolean => isClamped && !!line && line.y + line.height / 2 > bottom(inner);
  // Balanced lines end where the browser likes, and not at a width.
  const room = style.getPropertyValue('text-wrap-style') === 'balance' ? undefined : round(inner.width, 2);
  return lines.map((line, at) => {
    const box = intersect(line, clip);
    if (isClampedAway(line)) return { box: { ...box, width: 0 } };
    if (words && area(box) && (isClampedAway(lines[at + 1]) || (hasEllipsis && right(line) > right(inner) + 0.5)))
      return { ...withTail(box, right(inner), parseFloat(part.style.fontSize), words()), room };
    const clipped = box.width < line.width - 1 || box.height < line.height * (1 - LEADING) || undefined;
    return { box, room, clipped };
  });
}
