import { changeCount } from '../activity';
import { afterCall } from '../after-call';
import { queryAll } from '../dom/tree';
import type { Stabiliser } from './types';

let observed = 0;
let delivered = '';

/** Resize and intersection observers report only on a real frame, and autofocus waits for one: each change gets its frame before time moves on. */
export const observers: Stabiliser = {
  install() {
    afterCall(ResizeObserver.prototype, 'observe', () => observed++);
    afterCall(IntersectionObserver.prototype, 'observe', () => observed++);
  },
  apply() {
    const state = [observed, changeCount(), innerWidth, innerHeight, scrollX, scrollY].join();
    const owed = state !== delivered && (observed > 0 || queryAll('[autofocus]').length > 0);
    delivered = state;
    return owed;
  },
};
