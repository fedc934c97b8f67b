import type { PageFault } from '../model/capture';

let fatal: PageFault | undefined;
let ignoreUncaught = false;

export function textOf(error: unknown): string {
  const { message, title } = Object(error) as { message?: unknown; title?: unknown };
  // Testing Library appends the whole DOM, in colour, after the first line.
  return (
    String(message ?? title ?? error)
      .trim()
      .split('\n')[0] ?? ''
  ).slice(0, 400);
}

export function reportFatal(event: PageFault['event'], error: unknown): void {
  fatal ??= { event, message: textOf(error) };
}

export const firstFatal = (): PageFault | undefined => fatal;

export function resetFaults(options: { ignoreUncaught: boolean }): void {
  fatal = undefined;
  ignoreUncaught = options.ignoreUncaught;
}

export function watchFaults(): void {
  const uncaught = (event: PageFault['event'], error: unknown): void => {
    if (!ignoreUncaught) reportFatal(event, error);
  };
  addEventListener('error', ({ error, message }) => {
    // The browser's notice that it put off a resize callback until the next frame.
    if (!message.startsWith('ResizeObserver loop')) uncaught('error', error ?? message);
  });
  addEventListener('unhandledrejection', ({ reason }) => {
    // Cancelling an endless animation rejects its promise, and that is our doing.
    if (!(reason instanceof DOMException && reason.name === 'AbortError')) uncaught('rejection', reason);
  });
}
