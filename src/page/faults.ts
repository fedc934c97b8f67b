import type { Problem } from '../model/errors';

let fatal: Problem | undefined;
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

export function reportFatal(code: string, text: string): void {
  fatal ??= { code, text };
}

export const firstFatal = (): Problem | undefined => fatal;

export function resetFaults(options: { ignoreUncaught: boolean }): void {
  fatal = undefined;
  ignoreUncaught = options.ignoreUncaught;
}

export function watchFaults(): void {
  const uncaught = (what: string, error: unknown): void => {
    if (!ignoreUncaught) reportFatal('uncaught-error', `${what}: ${textOf(error)}. Fix it in the UI.`);
  };
  addEventListener('error', ({ error, message }) => {
    // The browser's notice that it put off a resize callback until the next frame.
    if (!message.startsWith('ResizeObserver loop')) uncaught('an error was not caught', error ?? message);
  });
  addEventListener('unhandledrejection', ({ reason }) => {
    // Cancelling an endless animation rejects its promise, and that is our doing.
    if (!(reason instanceof DOMException && reason.name === 'AbortError'))
      uncaught('a promise was rejected and not handled', reason);
  });
}
