import type { Camera } from '../capture/camera';
import type { Rung, RungIdentity } from '../model/rung';
import type { Outcome } from '../model/verdict';

/** A rung that can be captured, or one whose planning has already decided it. */
export type Planned = { rung: Rung; camera: Camera; outcome?: undefined } | { rung: Rung; outcome: Outcome };

/** A story, a route case or a native screen: what is known of it before its modes and states are. */
export interface Unit extends Pick<RungIdentity, 'base' | 'source' | 'story' | 'importPath' | 'files'> {
  /** Waits for its turn, plans its rungs, and keeps its page or device until `use` is done. */
  visit(use: (planned: Planned[]) => Promise<void>): Promise<void>;
}

export interface Source {
  units: Unit[];
  close(): Promise<void>;
}

/** A time with no offset is UTC, so that it does not depend on the machine. */
export const epochOf = (time: string): number => Date.parse(/T[^Z+-]*$/.test(time) ? `${time}Z` : time);
