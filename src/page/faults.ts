import type { PageFault } from '../model/capture';

let fatal: PageFault | undefined;
let ignoreUncaught = false;

/** Bounds a chain of causes that goes round. */
const MAX_CAUSES = 4;

/** What caused an error comes before it: React wraps a story's own error in a minified one. */
function messagesOf(error: unknown, depth = 0): string[] {
  const { message, title, cause } = Object(error) as { message?: unknown; title?: unknown; cause?: unknown };
  // Testing Library appends the whole DOM, in colour, after the first line.
  const [own = ''] = String(message ?? title ?? error)
    .trim()
    .split('\n');
  return [...(cause instanceof Error && depth < MAX_CAUSES ? messagesOf(cause, depth + 1) : []), own];
}

export const textOf = (error: unknown): string => messagesOf(error).join('; then: ').slice(0, 400);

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
