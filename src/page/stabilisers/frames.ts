import { nameOf } from '../dom/describe';
import { queryAll } from '../dom/tree';
import type { Stabiliser } from './types';

/** A frame whose document is inline makes no request, so only the page can tell that it is on its way. */
function isLoading(frame: HTMLIFrameElement): boolean {
  const inner = frame.contentDocument;
  return !!inner && (inner.URL === 'about:blank' || inner.readyState === 'loading');
}

export const frames: Stabiliser = {
  network: true,
  pending: () =>
    queryAll<HTMLIFrameElement>('iframe[srcdoc]')
      .filter(isLoading)
      .map((frame) => `the document of ${nameOf(frame)}`),
};
