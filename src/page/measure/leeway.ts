import { round, type Box } from '../../model/geometry';
import { edgesOf, mapEdges, NO_LEEWAY, widthLeeway } from '../../model/edges';
import type { Edges, Leeway } from '../../model/shape';
import { override, under } from '../dom/override';
import { onPage, type Part } from './scene';

/** Something whose boxes can be read again under another layout. */
export interface Movable {
  part: Part;
  boxes(part: Part): Box[];
  /** The number of letters, if it is text. */
  letters?: number;
}

const hasBorder = ({ style }: Part): boolean => style.borderWidth !== '0px';

/** Every part gets its own value, since one that is set on a parent would be inherited. */
function roundLineHeights(parts: Part[]): (() => void)[] {
  const heights = parts.map(({ style }) => parseFloat(style.lineHeight));
  if (heights.every((height) => !(height % 1))) return [];
  return parts.map(({ element }, at) =>
    override(element, { 'line-height': heights[at] ? `${Math.round(heights[at])}px` : 'normal' }),
  );
}

function narrowTexts(items: Movable[], before: Box[][]): (() => void)[] {
  const styles = new Map<Element, Record<string, string>>();
  items.forEach(({ part: { element, style }, letters }, at) => {
    const [line, ...more] = before[at] ?? [];
    if (!letters || !line || styles.has(element)) return;
    // Text that wraps would only wrap elsewhere.
    const less = more.length ? 0 : widthLeeway(line.width, parseFloat(style.fontSize)) / letters;
    // With `normal`, a browser rounds the font's ascent and descent apart, and Figma their sum.
    const height = style.lineHeight === 'normal' ? { 'line-height': `${line.height - 1}px` } : undefined;
    styles.set(element, { 'letter-spacing': `${(parseFloat(style.letterSpacing) || 0) - less}px`, ...height });
  });
  return [...styles].map(([element, narrower]) => override(element, narrower));
}

/** For each box of each item, how far its edges move under each of Figma's ways of laying out. */
export function measureLeeway(parts: Part[], items: Movable[]): Leeway[][] {
  const before = items.map(({ part, boxes }) => boxes(part));
  const shiftsUnder = (undos: (() => void)[]): Edges[][] => {
    if (!undos.length) return [];
    const after = under(undos, () => items.map(({ part, boxes }) => boxes(reread(part))));
    return before.map((boxes, item) =>
      boxes.map((box, at) => {
        const [from, to] = [edgesOf(box), edgesOf(after[item]?.[at] ?? box)];
        return mapEdges((side) => round(to[side] - from[side], 2));
      }),
    );
  };
  const rounded = shiftsUnder(roundLineHeights(parts));
  const borderless = shiftsUnder(
    parts.filter(hasBorder).map(({ element }) => override(element, { 'border-width': '0px' })),
  );
  const narrowed = shiftsUnder(narrowTexts(items, before));
  return before.map((boxes, item) =>
    boxes.map((_, at) => ({
      rounded: rounded[item]?.[at] ?? NO_LEEWAY.rounded,
      borderless: borderless[item]?.[at] ?? NO_LEEWAY.borderless,
      narrowed: narrowed[item]?.[at] ?? NO_LEEWAY.narrowed,
    })),
  );
}

const reread = (part: Part): Part => ({ ...part, box: onPage(part.element.getBoundingClientRect()) });
