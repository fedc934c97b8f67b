import { firstLine } from '../model/errors';
import { frozenInCapture } from '../wording/errors/capture';

const RELOADED =
  /Execution context was destroyed|interrupted by another navigation|dynamically imported module|net::ERR_ABORTED/;

const MAX_RELOADS = 3;

export const documentGone = (cause?: unknown): Error => new Error('Execution context was destroyed', { cause });

export const wasReloaded = (error: unknown): boolean => RELOADED.test(firstLine(error));

/** A dev server reloads its pages when it has bundled new dependencies, which is no fault of the UI. */
export async function despiteReloads<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (let reloads = 0; ; reloads++) {
    try {
      return await attempt();
    } catch (error) {
      if (!wasReloaded(error) || reloads === MAX_RELOADS) throw error;
    }
  }
}

export async function within<Result>(
  milliseconds: number,
  work: Promise<Result>,
  onTimeout: () => Error | Promise<Error>,
): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const expired = new Promise<'expired'>((done) => (timer = setTimeout(done, milliseconds, 'expired')));
  const outcome = await Promise.race([work.then((value) => ({ value })), expired]).finally(() => clearTimeout(timer));
  if (outcome === 'expired') throw await onTimeout();
  return outcome.value;
}

export async function settlesIn(milliseconds: number, work: Promise<unknown>): Promise<boolean> {
  return within(milliseconds, Promise.allSettled([work]), () => new Error('late')).then(
    () => true,
    () => false,
  );
}

const SCREENSHOT_TIMEOUT = 60_000;

/** Each stage of a capture bounds its own waits, which add up to `allowance`; this is for a page that freezes between them. */
export const unlessFrozen = <Result>(allowance: number, work: Promise<Result>): Promise<Result> =>
  within(allowance + SCREENSHOT_TIMEOUT, work, () => frozenInCapture());
