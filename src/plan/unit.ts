import type { Capturer } from '../capture/capturer';
import type { Problem } from '../model/errors';
import type { Rung, RungIdentity } from '../model/rung';

/** A rung that can be captured, or one whose planning has already failed. */
export type Planned = { rung: Rung; capturer: Capturer; problem?: undefined } | { rung: Rung; problem: Problem };

/** A story, a route case or a native screen: what is known of it before its modes and states are. */
export interface Unit extends Pick<RungIdentity, 'base' | 'source' | 'story' | 'importPath' | 'files'> {
  /** Waits for its turn, plans its rungs, and keeps its page or device until `use` is done. */
  visit(use: (planned: Planned[]) => Promise<void>): Promise<void>;
}

export interface Source {
  units: Unit[];
  close(): Promise<void>;
}
