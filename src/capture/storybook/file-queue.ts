type Task<Worker> = (worker: Worker) => Promise<void>;

/** A file's second turns come after its first ones, in the opposite order. */
export type Turn = 'first' | 'second';

/** A worker with no file left joins another's only for this many milliseconds of work, as it pays a load for each turn. */
const WORTH_JOINING = 2000;

/** Hands tasks to workers, keeping each worker on one file for as long as it can, since changing files costs a page load. */
export class FileQueue<Worker> {
  private readonly waiting = new Map<string, Record<Turn, Task<Worker>[]>>();
  private readonly fileOf = new Map<Worker, string>();
  /** What each file's tasks have taken, without a worker's first, which holds a load. */
  private readonly spent = new Map<string, { time: number; tasks: number }>();
  private readonly idle: Set<Worker>;

  constructor(workers: Worker[]) {
    this.idle = new Set(workers);
  }

  submit(file: string, task: Task<Worker>, turn: Turn): Promise<void> {
    return new Promise((resolve, reject) => {
      const turns = this.waiting.get(file) ?? { first: [], second: [] };
      turns[turn].push((worker) => task(worker).then(resolve, reject));
      this.waiting.set(file, turns);
      // After the caller's loop, so that workers start on different files.
      queueMicrotask(() => this.dispatch());
    });
  }

  private countFor(file = ''): number {
    const turns = this.waiting.get(file);
    return turns ? turns.first.length + turns.second.length : 0;
  }

  private timeLeftFor(file: string): number {
    const { time = 0, tasks = 1 } = this.spent.get(file) ?? {};
    return (this.countFor(file) * time) / tasks;
  }

  private async run(task: Task<Worker>, worker: Worker, file: string): Promise<void> {
    const [isLoaded, start] = [this.fileOf.get(worker) === file, performance.now()];
    this.idle.delete(worker);
    this.fileOf.set(worker, file);
    await task(worker);
    const { time = 0, tasks = 0 } = this.spent.get(file) ?? {};
    if (isLoaded) this.spent.set(file, { time: time + performance.now() - start, tasks: tasks + 1 });
  }

  private dispatch(): void {
    const hasOwnWork = (worker: Worker): number => Math.sign(this.countFor(this.fileOf.get(worker)));
    for (const worker of [...this.idle].sort(
      (a, b) => hasOwnWork(b) - hasOwnWork(a) || Number(this.fileOf.has(b)) - Number(this.fileOf.has(a)),
    )) {
      const file = this.chooseFile(worker);
      const turns = file && this.waiting.get(file);
      const task = turns && (turns.first.shift() ?? turns.second.pop());
      if (!task) return;
      if (!this.countFor(file)) this.waiting.delete(file);
      void this.run(task, worker, file).finally(() =>
        // After the task's caller has asked for its second turn.
        setImmediate(() => {
          this.idle.add(worker);
          this.dispatch();
        }),
      );
    }
  }

  /** Its own file; else one that nobody has begun; else one with much left. */
  private chooseFile(worker: Worker): string | undefined {
    const own = this.fileOf.get(worker);
    if (own && this.waiting.has(own)) return own;
    const begun = new Set(this.fileOf.values());
    for (const file of this.waiting.keys()) if (!begun.has(file)) return file;
    return [...this.waiting.keys()].find((file) => this.timeLeftFor(file) >= WORTH_JOINING);
  }
}
