import { digest } from '../../project/names';
import type { SoundCapture } from '../capturer';
import type { CaptureTarget } from '../target';

/** What a used page gave for a rung. The strings are digests. */
export interface FirstRender {
  target: CaptureTarget;
  /** The rungs that its page had rendered before, and itself. */
  rungs: readonly string[];
  contents: string;
  /** Only for a result that is no match, which the reference does not vouch for. */
  exactly?: { image: string; source?: string };
}

export const imageOf = ({ png, facts }: SoundCapture): string =>
  digest(JSON.stringify([digest(png), facts.background, facts.place, facts.rootTop, facts.masks, facts.findings]));

/**
 * Shows that the rungs of one story file do not affect each other: a rung must give the same in two pages that have no
 * earlier rung in common. One disagreement, and the file's rungs get clean pages from then on.
 */
export class OrderCheck {
  leaks = false;
  readonly awaited = new Map<string, FirstRender>();
}
