import { native, nextTask } from '../native';

/** A timer longer than this is a dismissal or a poll, not part of showing the story. */
const LONGEST_WAIT = 1000;
/** How much of the page's time a settle plays. Loops that outlast it stand still there. */
const HORIZON = 3000;
/** Bounds the work of a loop with a very short period. */
const MAX_TICKS = 600;
const FRAME = 16;
/** Only a busy wait reads the clock this often without a timer in between. */
const BUSY_READS = 200_000;

interface Timer {
  due: number;
  realDue: number;
  delay: number;
  repeats: boolean;
  run: () => void;
}

/**
 * The page's time. It moves only when a timer fires, and to exactly that timer's moment, so what the page reads from it
 * does not depend on the machine's speed. While `live`, timers also wait their real delay, as a play function needs;
 * otherwise they wait for `tick`.
 */
class Clock {
  epoch = 0;
  running = false;
  private elapsed = 0;
  private reads = 0;
  private live = false;
  private horizon = Infinity;
  private longestWait = LONGEST_WAIT;
  private ticks = 0;
  private hurrying = false;
  private limits: (() => void)[] = [];
  private pump = 0;
  // Far from the browser's own ids, which timers from outside a story keep using.
  private lastId = 1e8;
  private readonly timers = new Map<number, Timer>();

  get settling(): boolean {
    return this.horizon < Infinity;
  }

  now(): number {
    if (++this.reads > BUSY_READS && this.reads % 1000 === 0) this.elapsed++;
    return this.elapsed;
  }

  start(): void {
    this.stop();
    this.running = true;
    this.setLive(true);
  }

  stop(): void {
    this.timers.clear();
    this.limits = [];
    this.running = false;
    this.elapsed = this.reads = 0;
    this.horizon = Infinity;
  }

  /** Vue drops an event that is no later than the moment when its handler was attached. */
  nudge(): void {
    this.elapsed++;
  }

  setLive(live: boolean): void {
    this.live = live;
    this.schedulePump();
  }

  /** Lets time pass for real, with no end. */
  resume(): void {
    this.horizon = Infinity;
    this.setLive(true);
  }

  /** The horizon falls on a whole second, so that a few milliseconds more or less of play do not move it. */
  beginSettle(delay: number): void {
    this.longestWait = Math.max(LONGEST_WAIT, delay);
    this.horizon = Math.floor(this.elapsed / 1000) * 1000 + HORIZON + delay;
    this.ticks = 0;
    this.setLive(false);
  }

  /**
   * Timers that are set before the current script ends take none of the page's time. Short ones run at once; long ones
   * are time limits, and wait for `expireLimits`.
   */
  hurryNewTimers(): void {
    this.hurrying = true;
    queueMicrotask(() => (this.hurrying = false));
  }

  expireLimits(): void {
    for (const expire of this.limits.splice(0)) expire();
  }

  add(run: () => void, wanted: number, repeats = false): number {
    if (this.hurrying && !repeats) {
      if (wanted <= LONGEST_WAIT) void nextTask().then(run);
      else this.limits.push(run);
      return ++this.lastId;
    }
    const delay = Math.max(repeats ? 4 : 1, Math.floor(wanted) || 0);
    this.timers.set(++this.lastId, { run, delay, repeats, due: this.elapsed + delay, realDue: native.now() + delay });
    this.schedulePump();
    return this.lastId;
  }

  addFrame(run: () => void): number {
    return this.add(run, FRAME - (this.elapsed % FRAME));
  }

  remove(id: number | undefined): boolean {
    return id !== undefined && this.timers.delete(id);
  }

  hasLoops(): boolean {
    return [...this.timers.values()].some(({ delay }) => delay <= this.longestWait);
  }

  hasDue(): boolean {
    return this.ticks < MAX_TICKS && !!this.next(this.longestWait);
  }

  /** Fires the timers of the next moment. */
  async tick(): Promise<void> {
    this.ticks++;
    const moment = this.next(this.longestWait)?.[1].due;
    for (let next = this.next(this.longestWait); next && next[1].due === moment; next = this.next(this.longestWait)) {
      this.fire(...next);
      await Promise.resolve();
    }
  }

  private next(longest: number): [number, Timer] | undefined {
    let first: [number, Timer] | undefined;
    for (const entry of this.timers) {
      const { due, delay } = entry[1];
      if (delay <= longest && due <= this.horizon && (!first || due < first[1].due)) first = entry;
    }
    return first;
  }

  private fire(id: number, timer: Timer): void {
    this.elapsed = Math.max(this.elapsed, timer.due);
    this.reads = 0;
    if (timer.repeats) Object.assign(timer, { due: this.elapsed + timer.delay, realDue: native.now() + timer.delay });
    else this.timers.delete(id);
    try {
      timer.run();
    } catch (error) {
      reportError(error);
    }
  }

  private schedulePump(): void {
    native.clearTimeout(this.pump);
    const next = this.live ? this.next(Infinity) : undefined;
    if (!next) return;
    this.pump = native.setTimeout(
      () => {
        if (this.timers.has(next[0])) this.fire(...next);
        this.schedulePump();
      },
      Math.min(2 ** 31 - 1, next[1].realDue - native.now()),
    );
  }
}

export const clock = new Clock();
