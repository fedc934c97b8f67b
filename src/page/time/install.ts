import { native } from '../native';
import { clock } from './clock';

const dateNow = (): number => clock.epoch + clock.now();

function installDate(): void {
  native.Date.now = dateNow;
  window.Date = new Proxy(native.Date, {
    construct: (target, args: unknown[], newTarget) =>
      Reflect.construct(target, args.length ? args : [dateNow()], newTarget) as object,
    apply: () => new native.Date(dateNow()).toString(),
  });
  native.Date.prototype.constructor = window.Date;
  performance.now = () => clock.now();

  // With no argument, Intl reads the system's clock for itself.
  const { prototype } = Intl.DateTimeFormat;
  const format = Object.getOwnPropertyDescriptor(prototype, 'format');
  const { formatToParts } = prototype;
  Object.defineProperty(prototype, 'format', {
    get(this: Intl.DateTimeFormat) {
      const bound = format?.get?.call(this) as Intl.DateTimeFormat['format'];
      return (date?: Date | number) => bound(date ?? dateNow());
    },
  });
  prototype.formatToParts = function (date?: Date | number) {
    return formatToParts.call(this, date ?? dateNow());
  };
}

function installTimers(): void {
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

let seed = 0;

export function reseed(): void {
  seed = 0x2545f491;
}

/** Marsaglia's xorshift. */
function random(): number {
  seed ^= seed << 13;
  seed ^= seed >>> 17;
  seed ^= seed << 5;
  return (seed >>> 0) / 2 ** 32;
}

export function installTime(epoch: number): void {
  clock.epoch = epoch;
  installDate();
  installTimers();
  reseed();
  Math.random = random;
}
