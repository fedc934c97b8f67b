import type { Shard } from '../../model/verdict';
import type { Reporter } from '../../report/names';

/** Holds the address at which the engine listens for Jest's workers. */
export const ENGINE_VARIABLE = 'DESIGN_GATE_ENGINE';

export interface DesignGateOptions {
  /** Another config file than the one found from the working folder. */
  config?: string;
  /** Reports to write after the run. */
  reporters?: Reporter[];
  /** A rung with no reference fails. */
  requireReference?: boolean;
}

export interface StoryRequest {
  storyId: string;
  headers?: Record<string, string>;
}

/** `failure` is the text for Jest to show, if a rung of the story did not pass. */
export interface StoryReply {
  failure?: string;
}

export interface JestSettings extends DesignGateOptions {
  workers: number;
  shard?: Shard;
}

export interface TestedFile {
  path: string;
  /** The story name of each test that ran; null if the file as a whole failed. */
  names: string[] | null;
}

export interface JestOutcome {
  files: TestedFile[];
  interrupted: boolean;
}

/** `failure` is set if Jest must exit non-zero. */
export interface Conclusion {
  report: string;
  failure?: string;
}

/** What the reporter tells the engine's process. `begin` is answered with its address, and `end` with a Conclusion. */
export type EngineMessage =
  { type: 'begin'; settings: JestSettings } | { type: 'file'; path: string } | { type: 'end'; outcome: JestOutcome };
