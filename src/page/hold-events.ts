// To draw what lies beyond the viewport, the browser shrinks the window to 1×1 for an instant. The page must not hear
// of that, or it would close its menus.
import { afterCall } from './after-call';
import { nextFrame } from './native';

const EVENTS = /^on(resize|orientationchange|scroll|blur|focus|mouse|pointer|transition|animation|(before)?toggle)/;

let holding = false;
let holdingScroll = false;

function stopIfHolding(event: Event): void {
  if ((holding || (holdingScroll && event.type.startsWith('scroll'))) && event.isTrusted)
    event.stopImmediatePropagation();
}

function quietObserver<Observer extends typeof ResizeObserver | typeof IntersectionObserver>(
  original: Observer,
): Observer {
  return new Proxy(original, {
    construct(target, [callback, ...rest]: unknown[], newTarget) {
      function quiet(this: unknown, ...args: unknown[]): void {
        if (!holding) Reflect.apply(callback as () => void, this, args);
      }
      return Reflect.construct(
        target,
        [typeof callback === 'function' ? quiet : callback, ...rest],
        newTarget,
      ) as object;
    },
  });
}

/** Runs before any script of the page, so that these listeners come first. */
export function installEventHold(): void {
  const types = Object.keys(window)
    .filter((key) => EVENTS.test(key))
    .map((key) => key.slice(2));
  for (const type of [...types, 'focusin', 'focusout'])
    addEventListener(type, stopIfHolding, { capture: true, passive: true });
  for (const type of ['resize', 'scroll']) visualViewport?.addEventListener(type, stopIfHolding, true);
  screen.orientation.addEventListener('change', stopIfHolding, true);
  afterCall(window, 'matchMedia', (list) => (list as MediaQueryList).addEventListener('change', stopIfHolding, true));
  window.ResizeObserver = quietObserver(ResizeObserver);
  window.IntersectionObserver = quietObserver(IntersectionObserver);
}

/** While this is on, the page does not hear that it scrolls. Its observers still do. */
export function holdScrollEvents(isOn: boolean): void {
  holdingScroll = isOn;
}

export function holdEvents(): void {
  holding = true;
}

/** The window's return to its size is reported with the next frame. */
export async function resumeEvents(): Promise<void> {
  await nextFrame();
  holding = false;
}
