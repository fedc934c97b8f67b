import { unnoticed } from '../activity';
import { queryAll } from '../dom/tree';
import { onUndo } from '../dom/undo';
import type { Stabiliser } from './types';

/** No round number, so that a bar with a value of its own is told apart. */
const RESTING_SHARE = 0.37;

/** A background or a border makes the browser draw the bar from CSS, where it stands still. */
function isDrawnNatively(bar: Element): boolean {
  const { appearance, backgroundColor, backgroundImage, borderStyle } = getComputedStyle(bar);
  return (
    appearance !== 'none' &&
    backgroundColor === 'rgba(0, 0, 0, 0)' &&
    backgroundImage === 'none' &&
    borderStyle === 'none'
  );
}

/** The browser animates an indeterminate bar by a clock that no script can stop, so the bar is given a value. */
export const progressBars: Stabiliser = {
  apply() {
    for (const bar of queryAll<HTMLProgressElement>('progress:indeterminate').filter(isDrawnNatively)) {
      unnoticed(() => (bar.value = bar.max * RESTING_SHARE));
      onUndo(() => bar.removeAttribute('value'));
    }
  },
};
