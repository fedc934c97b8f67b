import type { Pixels } from '../image/pixels';
import type { Observed } from '../invariants/check';
import type { CaptureFacts, Screenshot } from '../model/capture';
import type { System } from '../model/config';
import { GateError, isRenderFault, messageOf, type Problem } from '../model/errors';
import type { Override } from '../model/shape';
import type { Finding } from '../model/verdict';
import type { FollowQuestion, Painted, TokenQuestion, TokensBehind } from '../page/trial';
import { browserLost, navigatedAway, pageCrashed } from '../wording/errors/capture';
import type { Tab } from './browser/tab';
import type { Cascade } from './cascade';
import type { CaptureTarget } from './target';
import { wasReloaded } from './timeouts';

/** A page in which guesses at the cause of a difference can be tried. */
export interface LivePage {
  /** Captures again with these styles in place of any that were tried before. */
  captureWith(overrides: Override[]): Promise<Omit<Screenshot, 'png'> & { pixels: Pixels }>;
  /** Ends the trials, and captures all that a baseline sees, in the layout that an export has given the page. */
  captureAsBaseline(): Promise<Screenshot>;
  /** What would be painted with `kept` and each of `trials`, which is far quicker than a capture. */
  paintedWith(kept: Override[], trials: Override[][]): Promise<Painted[]>;
  /** Ends the trials, and says which custom property is behind each value. */
  tokensBehind(questions: TokenQuestion[]): Promise<(TokensBehind | null)[]>;
  /** Ends the trials, and says which values the page has in place of these. */
  valuesOf(overrides: Override[]): Promise<Record<string, string>[]>;
  traceEdits(
    edits: Override[],
    questions: Omit<TokenQuestion, 'values'>[],
  ): Promise<{ derived: boolean[]; behind: number[] }>;
  /** Ends the trials, and says whether each value would follow a change of its token. */
  followTokens(questions: FollowQuestion[]): Promise<('yes' | 'no' | 'unknown')[]>;
  withCascade<Result>(work: (cascade: Cascade) => Promise<Result>): Promise<Result>;
  families(): Promise<string[]>;
  /** Before any trial: a digest of what trials would depend on. Null if not all of that can be read. */
  fingerprint(): Promise<string | null>;
}

export interface SoundCapture extends Screenshot {
  fatal?: undefined;
  /** What the invariants are checked on. A stored capture and a native screen have none. */
  observed?: Observed;
  /** The page that it was taken in, until that is given to another rung. */
  live?: LivePage;
  /** The same render for the other kind of reference: whole for a baseline, or framed for an export. */
  alternate?: Screenshot;
}

/** A fatal render may still have an image, which helps to see what went wrong. */
export interface FailedCapture {
  fatal: Problem;
  png?: Buffer;
  findings: Finding[];
}

export type Capture = SoundCapture | FailedCapture;

/** The page must be rendered again, for what has only now been found of it, such as its export's scale. */
export interface Rescale {
  rescale: CaptureTarget;
}

/** A capture from a used page. It holds only if the capturer then finds the rung independent. */
export interface Provisional {
  /** Enough to confirm a match with the reference. */
  capture: Capture;
  /** For any other result: reads what the critic needs, and makes the check stricter. Undefined if it needs a clean page. */
  inDetail(): Promise<CaptureFacts | undefined>;
}

/** How a source of rungs lets the capture service take one of them. */
export interface Capturer {
  /** The system that draws it. */
  system(): Promise<System>;
  /** A quick capture in a page that has served other rungs of its file, if there is such a page. */
  captureInUsedPage?(target: CaptureTarget): Promise<Provisional | undefined>;
  /** Whether the rung's render is its own, and not the doing of the rungs that a used page had served before it. */
  isIndependent?(): Promise<boolean>;
  /** A capture that no other rung has affected. */
  capture(target: CaptureTarget): Promise<Capture>;
}

/** Says whose fault an error during a capture is: the UI's is returned, and any other is thrown. */
export function asRenderFault(error: unknown, tab: Tab | undefined): GateError {
  if (isRenderFault(error)) return error;
  if (error instanceof GateError) throw error;
  if (tab ? !tab.renderer.browser.isConnected() : /has been closed/.test(messageOf(error))) throw browserLost(error);
  if (tab && !tab.alive) return pageCrashed();
  if (wasReloaded(error)) return navigatedAway();
  throw error;
}

/** A page that does not stand being restyled or captured again has still given its capture. */
export const isPageFault = (error: unknown): boolean => isRenderFault(error) || wasReloaded(error);

/** For `catch`: gives `fallback` for such a fault, and throws any other error. */
export const onPageFault =
  <Fallback>(fallback: Fallback) =>
  (error: unknown): Promise<Fallback> =>
    isPageFault(error) ? Promise.resolve(fallback) : Promise.reject(error);

/** Repeats `attempt` if it finds that it needs another target. */
export async function atRightScale<Result extends Capture | Provisional | undefined>(
  target: CaptureTarget,
  attempt: (target: CaptureTarget) => Promise<Result | Rescale>,
): Promise<Result> {
  const result = await attempt(target);
  return result && 'rescale' in result ? atRightScale(result.rescale, attempt) : result;
}
