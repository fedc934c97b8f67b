import { digest } from '../../project/names';
import type { Capture, SoundCapture } from '../capturer';
import type { CaptureTarget } from '../target';

interface Look {
  fingerprint: string;
  /** The rungs that its page had rendered before, and itself. */
  rungs: readonly string[];
}

/** What a used page held for a rung. */
export interface Held extends Pick<Look, 'rungs'> {
  contents: string;
  target: CaptureTarget;
}

const fingerprintOf = ({ png, facts }: SoundCapture): string =>
  JSON.stringify([digest(png), facts.background, facts.masks, facts.findings]);

/**
 * Shows that the rungs of one story file do not affect each other: a rung must give the same image in two pages that
 * have no earlier rung in common. One disagreement, and the file's rungs get clean pages from then on.
 */
export class OrderCheck {
  leaks = false;
  private readonly looks = new Map<string, Look>();

  readonly held = new Map<string, Held>();

  noteFirst(id: string, capture: Capture, rungs: readonly string[]): void {
    if (!capture.fatal) this.looks.set(id, { fingerprint: fingerprintOf(capture), rungs });
  }

  /** The rungs that the page of a second capture must not have rendered; undefined if it has to be a clean one. */
  toAvoid(id: string): readonly string[] | undefined {
    return this.leaks ? undefined : this.looks.get(id)?.rungs;
  }

  /** Whether a second capture shows what the first did. */
  agrees(id: string, capture: Capture): boolean {
    const first = this.looks.get(id);
    this.looks.delete(id);
    if (first && (capture.fatal || fingerprintOf(capture) !== first.fingerprint)) this.leaks = true;
    return !this.leaks;
  }
}
