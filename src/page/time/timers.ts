import { native } from '../native';
import { clock } from './clock';

interface TaskScheduler {
  postTask(task: () => unknown, options?: { delay?: number; signal?: AbortSignal }): Promise<unknown>;
}

function replaceWindowTimers(): void {
  const timer =
    (real: Window['setTimeout'], repeats: boolean) =>
    (handler: TimerHandler, delay = 0, ...args: unknown[]): number =>
      clock.running && typeof handler === 'function'
        ? clock.add(() => void Reflect.apply(handler, window, args), Number(delay), repeats)
        : real(handler, delay, ...args);
  const setTimeout = timer(native.setTimeout, false);
  const clear = (id?: number): void => void (clock.remove(id) || native.clearTimeout(id));
  Object.assign(window, {
    setTimeout,
    setInterval: timer(native.setInterval, true),
    clearTimeout: clear,
    clearInterval: clear,
    requestAnimationFrame: (draw: FrameRequestCallback) =>
      clock.running ? clock.addFrame(() => draw(clock.now())) : native.requestAnimationFrame(() => draw(clock.now())),
    cancelAnimationFrame: (id: number) => void (clock.remove(id) || native.cancelAnimationFrame(id)),
    requestIdleCallback(work: IdleRequestCallback) {
      let remaining = 50;
      return setTimeout(() => work({ didTimeout: false, timeRemaining: () => Math.max(0, remaining--) }));
    },
    cancelIdleCallback: clear,
  });
}

function replaceAbortTimeout(setTimeout: Window['setTimeout']): void {
  AbortSignal.timeout = (delay) => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(new DOMException('signal timed out', 'TimeoutError')), delay);
    return controller.signal;
  };
}

function replaceTaskDelay(setTimeout: Window['setTimeout']): void {
  const { scheduler } = window as { scheduler?: TaskScheduler };
  if (!scheduler) return;
  const post = scheduler.postTask.bind(scheduler);
  scheduler.postTask = async (task, { delay, ...options } = {}) => {
    if (delay && !options.signal?.aborted)
      await new Promise((done) => {
        setTimeout(done, delay);
        options.signal?.addEventListener('abort', done);
      });
    return post(task, options);
  };
}

/** Puts every way to wait for a while on the page's clock. */
export function installTimers(): void {
  replaceWindowTimers();
  // Handed over now, since a story may put fake timers in its place.
  replaceAbortTimeout(window.setTimeout);
  replaceTaskDelay(window.setTimeout);
}
