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

const trackWorker = (worker: unknown): void => trackUntil(worker, 'the answer of a worker', ['message', 'error']);

function trackWorkers(): void {
  afterCall(Worker.prototype, 'postMessage', (_, worker) => trackWorker(worker));
  afterCall(Worker.prototype, 'terminate', (_, worker) => work.delete(worker));
  // Some speak first.
  window.Worker = new Proxy(Worker, {
    construct(target, args: unknown[], newTarget) {
      const worker = Reflect.construct(target, args, newTarget) as Worker;
      trackWorker(worker);
      return worker;
    },
  });
}

function trackCanvasEncoding(): void {
  const { toBlob } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.toBlob = function (receive, ...format) {
    const finish: BlobCallback = (blob) => {
      work.delete(finish);
      receive(blob);
    };
    toBlob.call(this, finish, ...format);
    begin(finish, 'toBlob()');
  };
  trackPromises(OffscreenCanvas.prototype, ['convertToBlob']);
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
    trackPromises(BaseAudioContext.prototype, ['decodeAudioData']);
    // These two exist only on a secure origin.
    trackPromises(window.CacheStorage?.prototype, ['open', 'match', 'has', 'keys']);
    trackPromises(window.Cache?.prototype, ['put', 'match', 'keys']);
    trackWorkers();
    trackCanvasEncoding();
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
