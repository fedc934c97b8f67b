/** The browser's own timing, kept from before the page's clock is replaced. */
export const native = {
  Date,
  now: performance.now.bind(performance),
  setTimeout: window.setTimeout.bind(window),
  setInterval: window.setInterval.bind(window),
  clearTimeout: window.clearTimeout.bind(window),
  requestAnimationFrame: window.requestAnimationFrame.bind(window),
  cancelAnimationFrame: window.cancelAnimationFrame.bind(window),
};

/** A sandboxed frame answers the engine, but calls no timer and no listener. */
const callsBack = !matchMedia('(scripting: none)').matches;

const channel = new MessageChannel();
const waiting: (() => void)[] = [];
channel.port1.onmessage = () => waiting.shift()?.();

/** Lets the tasks that are already queued run, such as a framework's scheduled render. */
export const nextTask = (): Promise<void> =>
  new Promise((done) => {
    if (!callsBack) return done();
    waiting.push(done);
    channel.port2.postMessage(0);
  });

/** Waits until a real frame has delivered its observers and animation events. */
export async function nextFrame(): Promise<void> {
  if (!callsBack) return;
  await new Promise<unknown>((done) => {
    native.requestAnimationFrame(done);
    // An iframe that is hidden or off screen gets no frames.
    if (window !== window.top) native.setTimeout(done, 50);
  });
  await nextTask();
}
