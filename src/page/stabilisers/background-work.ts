import { afterCall } from '../after-call';
import { native } from '../native';
import type { Stabiliser } from './types';

/** A worker need not answer, and a stream need not end. */
const PATIENCE = 2000;
const work = new Map<unknown, { what: string; since: number }>();

const begin = (key: unknown, what: string): void => void work.set(key, { what, since: native.now() });

function trackPromises<Owner extends object>(owner: Owner | undefined, keys: (keyof Owner & string)[]): void {
  for (const key of keys) {
    const original = owner?.[key];
    if (!owner || typeof original !== 'function') continue;
    // The caller gets the derived promise, so a rejection that nobody handles is still reported.
    Reflect.set(owner, key, function (this: unknown, ...args: unknown[]) {
      begin(args, `${key}()`);
      return Promise.resolve(Reflect.apply(original, this, args)).finally(() => work.delete(args));
    });
  }
}

function trackUntil(target: unknown, what: string, events: string[]): void {
  if (!(target instanceof EventTarget)) return;
  begin(target, what);
  for (const event of events) target.addEventListener(event, () => work.delete(target), { once: true });
}

/** Work that runs off the main thread, and so shows as neither a request nor a timer. */
export const backgroundWork: Stabiliser = {
  install() {
    trackPromises(Response.prototype, ['json', 'text', 'blob', 'arrayBuffer']);
    trackPromises(Blob.prototype, ['text', 'arrayBuffer']);
    trackPromises(HTMLImageElement.prototype, ['decode']);
    trackPromises(window, ['createImageBitmap']);
    trackPromises(crypto.subtle, ['digest', 'encrypt', 'decrypt', 'importKey', 'generateKey']);
    trackPromises(WebAssembly, ['instantiate', 'instantiateStreaming', 'compile']);
    afterCall(Worker.prototype, 'postMessage', (_, worker) =>
      trackUntil(worker, 'the answer of a worker', ['message', 'error']),
    );
    for (const read of ['readAsDataURL', 'readAsText', 'readAsArrayBuffer'] as const)
      afterCall(FileReader.prototype, read, (_, reader) => trackUntil(reader, 'a FileReader', ['loadend']));
    afterCall(IDBFactory.prototype, 'open', (request) => trackUntil(request, 'IndexedDB', ['success', 'error']));
    afterCall(IDBDatabase.prototype, 'transaction', (transaction) =>
      trackUntil(transaction, 'IndexedDB', ['complete', 'abort']),
    );
  },
  pending() {
    for (const [key, { since }] of work) if (native.now() - since > PATIENCE) work.delete(key);
    return [...work.values()].map(({ what }) => what);
  },
};
