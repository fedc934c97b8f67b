import type { CaptureFacts } from '../model/capture';
import type { System } from '../model/config';
import type { Problem } from '../model/errors';
import type { Rung } from '../model/rung';
import type { Capture, Capturer, FailedCapture, Provisional, SoundCapture } from './capturer';
import type { Turn } from './storybook/file-queue';
import type { CaptureTarget } from './target';

/** A rung, or why its planning has failed. */
export interface PlannedRung {
  rung: Rung;
  problem?: Problem;
}

export type Capturable = { rung: Rung; capturer: Capturer; problem?: undefined } | Required<PlannedRung>;

/** A story, a route case or a native screen. Only this service visits one. */
export interface Visitable {
  /** Waits for its turn, plans its rungs, and keeps its page or device until `use` is done. */
  visit(use: (planned: Capturable[]) => Promise<void>, options?: { turn?: Turn; signal?: AbortSignal }): Promise<void>;
}

export interface OfferedCapture extends SoundCapture {
  /**
   * Its facts with the elements and the fonts. Whoever does not find it to match its reference must ask for these, and
   * before changing its page: nothing else vouches for it then, so it is confirmed to the pixel.
   */
  inDetail(): Promise<CaptureFacts>;
  /** The other captures of a rung that was asked for several `times`. */
  repeats?: Capture[];
}

export interface CaptureRequest<Result> {
  target: CaptureTarget;
  /** How many captures to take, each in a clean page. */
  times?: number;
  /** Runs while the page is still there. If the capture is then not confirmed, it runs again with one that is. */
  use(capture: OfferedCapture | FailedCapture): Promise<Result>;
}

export interface CaptureClient<Result> {
  /** Which of a unit's rungs to capture. */
  choose(plan: PlannedRung[]): Rung[] | Promise<Rung[]>;
  requestFor(rung: Rung, system: System): Promise<CaptureRequest<Result>>;
  /** Gets the result of a confirmed capture. */
  keep(rung: Rung, result: Result): void | Promise<void>;
  /** Gets what a request or a capture threw. */
  fail(rung: Rung, error: unknown): void;
}

/** Offers a capture that no other rung can have affected. */
export const offer = (capture: SoundCapture): OfferedCapture => ({ ...capture, inDetail: async () => capture.facts });

class NeedsCleanPage extends Error {}

/** How far a rung has come. A `result` that is not confirmed comes from a used page. */
interface Attempt<Result> {
  request: CaptureRequest<Result>;
  result?: { value: Result };
  isConfirmed: boolean;
}

async function inCleanPage<Result>(capturer: Capturer, request: CaptureRequest<Result>): Promise<Attempt<Result>> {
  const { target, times = 1 } = request;
  // The last is the one that is offered, as only its page is still there.
  const repeats: Capture[] = [];
  let capture = await capturer.capture(target);
  while (repeats.length + 1 < times && !capture.fatal) {
    repeats.push(capture);
    capture = await capturer.capture(target);
  }
  const value = await request.use(capture.fatal ? capture : { ...offer(capture), repeats });
  return { request, result: { value }, isConfirmed: true };
}

async function inUsedPage<Result>(taken: Provisional, request: CaptureRequest<Result>): Promise<Attempt<Result>> {
  const { capture } = taken;
  if (capture.fatal) return { request, isConfirmed: false };
  let detail: Promise<CaptureFacts> | undefined;
  const inDetail = (): Promise<CaptureFacts> =>
    (detail ??= taken.inDetail().then((facts) => facts ?? Promise.reject(new NeedsCleanPage())));
  try {
    return { request, result: { value: await request.use({ ...capture, inDetail }) }, isConfirmed: false };
  } catch (error) {
    if (error instanceof NeedsCleanPage) return { request, isConfirmed: false };
    throw error;
  }
}

async function firstAttempt<Result>(capturer: Capturer, request: CaptureRequest<Result>): Promise<Attempt<Result>> {
  const { target, times = 1 } = request;
  const taken = times === 1 ? await capturer.captureInUsedPage?.(target) : undefined;
  return taken ? inUsedPage(taken, request) : inCleanPage(capturer, request);
}

const confirm = async <Result>(capturer: Capturer, first: Attempt<Result>): Promise<Attempt<Result>> =>
  first.result && (await capturer.isIndependent?.())
    ? { ...first, isConfirmed: true }
    : inCleanPage(capturer, first.request);

async function captureBatch<Result>(
  unit: Visitable,
  client: CaptureClient<Result>,
  signal: AbortSignal | undefined,
  idsAmong: (planned: Capturable[]) => string[] | Promise<string[]>,
): Promise<void> {
  const unconfirmed = new Map<string, Attempt<Result>>();
  const advance = async (rung: Rung, step: () => Promise<Attempt<Result>>): Promise<void> => {
    if (signal?.aborted) return;
    const attempt = await step().catch((error: unknown) => (signal?.aborted ? undefined : client.fail(rung, error)));
    if (!attempt || signal?.aborted) return;
    if (attempt.isConfirmed && attempt.result) await client.keep(rung, attempt.result.value);
    else unconfirmed.set(rung.id, attempt);
  };

  const firstTurn = async (planned: Capturable[]): Promise<void> => {
    const ids = new Set(await idsAmong(planned));
    for (const one of planned)
      if (!one.problem && ids.delete(one.rung.id))
        await advance(one.rung, async () =>
          firstAttempt(one.capturer, await client.requestFor(one.rung, await one.capturer.system())),
        );
  };
  const secondTurn = async (planned: Capturable[]): Promise<void> => {
    for (const one of planned.toReversed()) {
      const first = unconfirmed.get(one.rung.id);
      if (first && !one.problem) await advance(one.rung, () => confirm(one.capturer, first));
    }
  };
  await unit.visit(firstTurn, { signal });
  if (unconfirmed.size) await unit.visit(secondTurn, { turn: 'second', signal });
}

/** A story with more rungs than this, as one that renders a whole set has, shares them out among the pages. */
const BATCH = 12;

/**
 * Captures some rungs of a unit, each as it is alone in a clean page. For speed a page serves several rungs of one story
 * file. What it gives is kept only once the file's second turn, in the opposite order, has given the same.
 */
export async function captureRungs<Result>(
  unit: Visitable,
  client: CaptureClient<Result>,
  signal?: AbortSignal,
): Promise<void> {
  const others: Promise<void>[] = [];
  await captureBatch(unit, client, signal, async (planned) => {
    const chosen = new Set(await client.choose(planned));
    const own = planned.filter(({ rung }) => chosen.has(rung));
    const ids = own.map(({ rung }) => rung.id);
    if (!own.some((one) => !one.problem && one.capturer.captureInUsedPage)) return ids;
    for (let from = BATCH; from < ids.length; from += BATCH) {
      const batch = captureBatch(unit, client, signal, () => ids.slice(from, from + BATCH));
      // It is awaited below, after this batch, which it may outrun with a failure.
      batch.catch(() => undefined);
      others.push(batch);
    }
    return ids.slice(0, BATCH);
  }).finally(() => Promise.allSettled(others));
  await Promise.all(others);
}

/** One rung of a unit. Undefined if the unit has none of that id, or could not plan it. */
export async function captureRung<Result>(
  unit: Visitable | undefined,
  id: string,
  requestFor: CaptureClient<Result>['requestFor'],
  signal?: AbortSignal,
): Promise<Result | undefined> {
  let kept: Result | undefined;
  const client: CaptureClient<Result> = {
    choose: (plan) => plan.map(({ rung }) => rung).filter((rung) => rung.id === id),
    requestFor,
    keep: (_rung, result) => void (kept = result),
    fail: (_rung, error) => {
      throw error;
    },
  };
  if (unit) await captureRungs(unit, client, signal);
  return kept;
}

/** A unit's rungs, with nothing captured. */
export async function planOf(unit: Visitable): Promise<PlannedRung[]> {
  let plan: PlannedRung[] = [];
  await unit.visit(async (planned) => void (plan = planned.map(({ rung, problem }) => ({ rung, problem }))));
  return plan;
}
