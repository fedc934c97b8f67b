type Task<Worker> = (worker: Worker) => Promise<void>;

/** Hands tasks to workers, keeping each worker on one file for as long as it can, since changing files may cost a page load. */
export class FileQueue<Worker> {
  private readonly waiting = new Map<string, Task<Worker>[]>();
  private readonly fileOf = new Map<Worker, string>();
  private readonly idle: Set<Worker>;

  constructor(workers: Worker[]) {
    this.idle = new Set(workers);
  }

  submit(file: string, task: Task<Worker>): Promise<void> {
    return new Promise((resolve, reject) => {
      const queue = this.waiting.get(file) ?? [];
      queue.push((worker) => task(worker).then(resolve, reject));
      this.waiting.set(file, queue);
      // After the caller's loop, so that workers start on different files.
      queueMicrotask(() => this.dispatch());
    });
  }

  private dispatch(): void {
    const hasOwnWork = (worker: Worker): number => Number(this.waiting.has(this.fileOf.get(worker) ?? ''));
    for (const worker of [...this.idle].sort(
      (a, b) => hasOwnWork(b) - hasOwnWork(a) || Number(this.fileOf.has(b)) - Number(this.fileOf.has(a)),
    )) {
      const file = this.chooseFile(worker);
      const task = file && this.waiting.get(file)?.shift();
      if (!task) return;
      if (!this.waiting.get(file)?.length) this.waiting.delete(file);
      this.idle.delete(worker);
      this.fileOf.set(worker, file);
      void task(worker).finally(() => {
        this.idle.add(worker);
        this.dispatch();
      });
    }
  }

  /** Its own file; else one that nobody has begun; else any. */
  private chooseFile(worker: Worker): string | undefined {
    const own = this.fileOf.get(worker);
    if (own && this.waiting.has(own)) return own;
    const begun = new Set(this.fileOf.values());
    for (const file of this.waiting.keys()) if (!begun.has(file)) return file;
    return this.waiting.keys().next().value;
  }
}
