import { activeElement } from '../dom/tree';
import { restyle } from '../dom/undo';
import type { Stabiliser } from './types';

export const caret: Stabiliser = {
  apply() {
    const focused = activeElement();
    if (!(focused instanceof HTMLElement) || !(focused.isContentEditable || focused.matches('input, textarea'))) return;
    restyle(focused, { 'caret-color': 'transparent' });
    if (focused.spellcheck) focused.spellcheck = false;
  },
};
