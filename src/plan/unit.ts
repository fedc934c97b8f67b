import type { Capturer } from '../capture/capturer';
import type { Turn } from '../capture/storybook/file-queue';
import type { Problem } from '../model/errors';
import type { Rung, RungIdentity } from '../model/rung';

/** A rung that can be captured, or one whose planning has already failed. */
export type Planned = { rung: Rung; capturer: Capturer; problem?: undefined } | { rung: Rung; problem: Problem };

/** A story, a route case or a native screen: what is known of it before its modes and states are. */
export interface Unit extends Pick<RungIdentity, 'base' | 'source' | 'story' | 'importPath' | 'files'> {
  /** Its story is tagged `!test`, so it has rungs only if something asks for them. */
  untested?: boolean;
  /** Waits for its turn, plans its rungs, and keeps its page or device until `use` is done. */
  visit(use: (planned: Planned[]) => Promise<void>, options?: { turn?: Turn; signal?: AbortSignal }): Promise<void>;
}

export interface Source {
  units: Unit[];
  close(): Promise<void>;
}
