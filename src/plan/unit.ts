import type { Visitable } from '../capture/service';
import type { RungIdentity } from '../model/rung';

/** A story, a route case or a native screen: what is known of it before its modes and states are. */
export interface Unit extends Visitable, Pick<RungIdentity, 'base' | 'source' | 'story' | 'importPath' | 'files'> {
  /** Its story is tagged `!test`, so it has rungs only if something asks for them. */
  untested?: boolean;
}

export interface Source {
  units: Unit[];
  close(): Promise<void>;
}
