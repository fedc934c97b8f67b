import { changeCount } from '../activity';
import { afterCall } from '../after-call';
import type { Stabiliser } from './types';

let observed = 0;
let delivered = '';

/** Resize and intersection observers report only on a real frame, so each change gets one before time moves on. */
export const observers: Stabiliser = {
  install() {
    afterCall(ResizeObserver.prototype, 'observe', () => observed++);
    afterCall(IntersectionObserver.prototype, 'observe', () => observed++);
  },
  apply() {
    const state = [observed, changeCount(), innerWidth, innerHeight, scrollX, scrollY].join();
    const owed = observed > 0 && state !== delivered;
    delivered = state;
    return owed;
  },
};
