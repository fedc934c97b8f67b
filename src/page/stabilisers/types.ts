/** One source of flake. */
export interface Stabiliser {
  /** Runs once, before any script of the page. */
  install?(): void;
  /** Brings its part of the page to rest. Returns true if that takes a real frame to have its effect. */
  apply?(): boolean | void;
  /** What it is still waiting for. */
  pending?(): string[];
  /** Work too slow for every step, done once all else is still. Returns what then needs a frame. */
  finish?(): string[];
  /** Its waits are for requests, so they end when the engine gives up on those. */
  network?: boolean;
}
