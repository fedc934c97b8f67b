import { alphaOf, fromHex, toHex } from '../../model/colour';
import type { Box } from '../../model/geometry';
import { nameOf, tidy } from '../dom/describe';
import { closest } from '../dom/tree';
import { colourBehind, hexOf, isVisibleColour, over } from '../measure/colours';
import { lineBoxes, type Part } from '../measure/scene';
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

function paintedColour(part: Part): string | undefined {
  const own = hexOf(part.element instanceof SVGElement ? part.style.fill : part.style.webkitTextFillColor);
  const faded = toHex(fromHex(own), alphaOf(own) * part.opacity);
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
    const text = tidy(part.texts.map(({ data }) => data).join(''));
    if (!/[\p{L}\p{N}]/u.test(text) || isDisabled(part.element)) return [];
    const colour = paintedColour(part);
    const lines = lineBoxes(part).filter((line) => {
      const cover = coveringElement(part.element, line, viewport);
      return line.width > 2 && line.height > 2 && !(cover && isVisibleColour(getComputedStyle(cover).backgroundColor));
    });
    const size = parseFloat(part.style.fontSize);
    const large = size >= 24 || (size >= 18.66 && Number(part.style.fontWeight) >= 700);
    return colour && lines.length
      ? [{ label: `${nameOf(part.element)} "${text.slice(0, 32)}"`, lines, colour, large }]
      : [];
  });
}
