import { alphaOf, fromHex, toHex } from '../../model/colour';
import { intersect, type Box } from '../../model/geometry';
import { nameOf, tidy } from '../dom/describe';
import { closest } from '../dom/tree';
import { colourBehind, hexOf, isVisibleColour, over } from '../measure/colours';
import { contentBox, lineBoxes, type Part } from '../measure/scene';
import { coveringElement } from './reach';

/** Text whose contrast is to be measured against the pixels behind it. */
export interface TextSample {
  label: string;
  lines: Box[];
  /** With the opacity of its ancestors folded in. */
  colour: string;
  large: boolean;
}

function isDisabled(element: Element): boolean {
  const label = closest(element, 'label');
  return (
    !!closest(element, ':disabled, [aria-disabled=true]') ||
    (label instanceof HTMLLabelElement && !!label.control?.matches(':disabled'))
  );
}

interface ShownText {
  text: string;
  style: CSSStyleDeclaration;
  opacity: number;
  lines: Box[];
}

const TEXT_FIELD =
  'textarea, input:not([type=checkbox], [type=radio], [type=range], [type=color], [type=file], [type=image])';

/** A field's value or placeholder is in no text node. Its first line stands for it. */
function shownText(part: Part): ShownText {
  const { element, style, opacity } = part;
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) || !element.matches(TEXT_FIELD))
    return { text: tidy(part.texts.map(({ data }) => data).join('')), style, opacity, lines: lineBoxes(part) };
  const box = intersect(contentBox(part), part.clip);
  const lines = part.visible ? [{ ...box, height: Math.min(box.height, parseFloat(style.fontSize) * 1.5) }] : [];
  // What was typed may be a secret, so the label does not quote it.
  if (!element.matches(':placeholder-shown')) return { text: element.value && 'value', style, opacity, lines };
  const own = getComputedStyle(element, '::placeholder');
  return { text: tidy(element.placeholder), style: own, opacity: opacity * Number(own.opacity), lines };
}

function paintedColour(part: Part, { style, opacity }: ShownText): string | undefined {
  const own = hexOf(part.element instanceof SVGElement ? style.fill : style.webkitTextFillColor);
  const faded = toHex(fromHex(own), alphaOf(own) * opacity);
  let backed = false;
  for (let at: Part | undefined = part; at; at = at.parent) {
    // A filter or a blend mode makes the painted colour something else than the declared one.
    if (!/^(none|drop-shadow)/.test(at.style.filter) || at.style.mixBlendMode !== 'normal') return undefined;
    backed ||= alphaOf(hexOf(at.style.backgroundColor)) === 1;
    // Text that fades together with its own background mixes with what lies behind both.
    if (backed && Number(at.style.opacity) < 1) return over(faded, colourBehind(at.element));
  }
  return alphaOf(own) ? faded : undefined;
}

export function textSamples(parts: Part[], viewport: Box): TextSample[] {
  return parts.flatMap((part) => {
    const shown = shownText(part);
    const { text, style } = shown;
    if (!/[\p{L}\p{N}]/u.test(text) || isDisabled(part.element)) return [];
    const colour = paintedColour(part, shown);
    const lines = shown.lines.filter((line) => {
      const cover = coveringElement(part.element, line, viewport);
      return line.width > 2 && line.height > 2 && !(cover && isVisibleColour(getComputedStyle(cover).backgroundColor));
    });
    const size = parseFloat(style.fontSize);
    const large = size >= 24 || (size >= 18.66 && Number(style.fontWeight) >= 700);
    return colour && lines.length
      ? [{ label: `${nameOf(part.element)} "${text.slice(0, 32)}"`, lines, colour, large }]
      : [];
  });
}
