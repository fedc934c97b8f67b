import { area, bottom, join, type Box } from '../../model/geometry';
import type { Shape } from '../../model/shape';
import { tidy } from '../dom/describe';
import { textWidth } from './fonts';
import { contentBox, onPage, type Part } from './scene';
import { alignOf } from './text-style';

const FIELD =
  'textarea, select, input:not([type=checkbox], [type=radio], [type=range], [type=color], [type=file], [type=image])';

/** Words in one style, with a way to read where their lines are now. */
export interface TextRun {
  text: string;
  style: CSSStyleDeclaration;
  pseudo?: Shape['pseudo'];
  estimated?: boolean;
  lines(part: Part): Box[];
  /** The box of each word. */
  words?(): Box[];
}

/** The browser lays a field's text out where no script can measure it. */
function fieldLines(part: Part, text: string, style: CSSStyleDeclaration): Box[] {
  const inner = contentBox(part);
  const size = parseFloat(style.fontSize);
  const height = size * 1.2;
  const pitch = parseFloat(style.lineHeight) || height;
  const isArea = part.element instanceof HTMLTextAreaElement;
  const rows = isArea ? text.split('\n').flatMap((row) => wrap(row, inner.width, style)) : [text];
  const share = { center: 0.5, right: 1 }[alignOf(style)] ?? 0;
  return rows.flatMap((row, at) => {
    const width = Math.min(inner.width, textWidth(row, style));
    const middle = inner.y + (isArea ? pitch * (at + 0.5) : inner.height / 2);
    return middle < bottom(inner)
      ? [{ x: inner.x + (inner.width - width) * share, y: middle - height / 2, width, height }]
      : [];
  });
}

function wrap(text: string, width: number, style: CSSStyleDeclaration): string[] {
  const rows: string[] = [];
  for (const word of text.split(' ')) {
    const longer = `${rows.at(-1)} ${word}`;
    if (rows.length && textWidth(longer, style) <= width) rows[rows.length - 1] = longer;
    else rows.push(word);
  }
  return rows;
}

function fieldRun({ element, style: own }: Part): TextRun | undefined {
  const typed = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element : undefined;
  const chosen = element instanceof HTMLSelectElement ? element.selectedOptions[0]?.label : undefined;
  const value = typed?.type === 'password' ? '•'.repeat(typed.value.length) : (typed?.value ?? chosen);
  const text = value || typed?.placeholder;
  if (!text?.trim()) return undefined;
  const style = value ? own : getComputedStyle(element, '::placeholder');
  // A native menu list pads its text, and a date field shows other words than its value.
  const estimated = (!typed && own.appearance !== 'none') || /date|time|month|week/.test(typed?.type ?? '');
  return {
    text,
    style,
    estimated,
    pseudo: value ? undefined : '::placeholder',
    lines: (part) => fieldLines(part, text, style),
  };
}

export const isField = ({ element }: Part): boolean => element.matches(FIELD);

/** Neighbouring text nodes, as a framework makes them, are one run. */
function spansOf({ texts }: Part): Range[] {
  const spans: Range[] = [];
  for (const node of texts) {
    let before = node.previousSibling;
    while (before && !(before instanceof Element) && before !== spans.at(-1)?.endContainer)
      before = before.previousSibling;
    const last = spans.at(-1);
    const span = last && before === last.endContainer ? last : new Range();
    if (span !== last) {
      span.setStart(node, node.data.search(/\S|$/));
      spans.push(span);
    }
    span.setEnd(node, node.data.trimEnd().length);
  }
  return spans;
}

function linesIn(span: Range): Box[] {
  const lines: Box[] = [];
  for (const box of [...span.getClientRects()].map(onPage).filter(area)) {
    const last = lines.at(-1);
    if (last && Math.abs(last.y - box.y) < 1) lines[lines.length - 1] = join(last, box);
    else lines.push(box);
  }
  return lines;
}

function wordsIn(span: Range, { texts }: Part): Box[] {
  const range = new Range();
  return texts
    .filter((node) => span.intersectsNode(node))
    .flatMap((node) =>
      [...node.data.matchAll(/\S+/g)].map(({ 0: word, index }) => {
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        return onPage(range.getBoundingClientRect());
      }),
    );
}

/** An element's own text. `start` is the node that places it among the element's children. */
export function textRunsOf(part: Part): (TextRun & { start?: Node })[] {
  if (isField(part)) return [fieldRun(part) ?? []].flat();
  return spansOf(part).map((span) => ({
    text: tidy(span.toString()),
    style: part.style,
    start: span.startContainer,
    lines: () => linesIn(span),
    words: () => wordsIn(span, part),
  }));
}
