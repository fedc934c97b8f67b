import { compareElements, movedFar } from '../../explain/baseline-critic';
import type { CaptureFacts, ElementFacts } from '../../model/capture';
import type { Change } from '../../model/change';
import { describeChange } from '../../wording/notes';

/**
 * Why a capture's elements are not those that were stored with its baseline. A renderer changes how wide text is, and
 * so sizes and places by a little. It changes no style, no word and no element.
 */
export function changeInStyles(
  stored: ElementFacts[] | undefined,
  { elements: now, background }: Pick<CaptureFacts, 'elements' | 'background'>,
): string | undefined {
  if (!stored || !now) return 'its baseline has no stored styles to vouch for it';
  // A capture gives the page the colour of a backdrop, which the first release did not.
  const isSpread = ({ property, from, to }: Change): boolean =>
    property === 'background-color' && from === 'transparent' && to === background;
  const [change] = [
    ...compareElements(stored, now).filter((one) => one.kind !== 'size' && one.kind !== 'move' && !isSpread(one)),
    ...movedFar(stored, now),
  ];
  return change && `its UI has changed since it was accepted: ${describeChange(change)}`;
}
