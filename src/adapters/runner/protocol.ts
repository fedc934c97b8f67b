import type { Reporter } from '../../model/reporters';
import type { Shard } from '../../model/verdict';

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

export interface StoryReply {
  /** The text for the runner to show, if a rung of the story did not pass. */
  failure?: string;
  /** What to attach to the test: each image of a failing rung, and what blocks a skipped one. */
  annotations?: { message: string; image?: string }[];
}

export interface RunnerSettings extends DesignGateOptions {
  runner: 'Jest' | 'Vitest';
  /** More runs will follow, each of a part of the stories. */
  watch?: boolean;
  workers?: number;
  shard?: Shard;
}

export interface TestedFile {
  path: string;
  /** The story name of each selected test; null for all that the file has, as when it failed as a whole. */
  names: string[] | null;
}

export interface RunnerOutcome {
  files: TestedFile[];
  interrupted: boolean;
}

/** `failure` is set if the runner must exit non-zero. */
export interface Conclusion {
  report: string;
  failure?: string;
}

/** What the reporter tells the engine's process. `begin` is answered with its address, and `end` with a Conclusion. */
export type EngineMessage =
  | { type: 'begin'; settings: RunnerSettings }
  | { type: 'file'; file: TestedFile }
  | { type: 'end'; outcome: RunnerOutcome };

/** For a runner's hook. The engine bounds its own waits, and a story can have many modes and states. */
export const NO_TIMEOUT = 2 ** 31 - 1;
