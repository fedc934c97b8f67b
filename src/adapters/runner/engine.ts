import { fork } from 'node:child_process';
import { once } from 'node:events';
import { constants, getPriority, setPriority } from 'node:os';
import { packageFile } from '../../project/package-files';
import type { Conclusion, EngineMessage, RunnerOutcome, RunnerSettings, TestedFile } from './protocol';

const ENGINE_LOST = "the engine's process ended before the verdict was written. Check the memory, and run again.";

/** The engine's process, as a runner's reporter drives it. */
export class Engine {
  private readonly child;
  private readonly ended;

  constructor(env = process.env) {
    this.child = fork(packageFile('dist', 'runner-engine.js'), { execArgv: [], env });
    this.ended = once(this.child, 'exit').catch(() => undefined);
  }

  get isRunning(): boolean {
    return this.child.connected;
  }

  /** Lowers its priority and its browser's, so that working ahead makes no test miss a time limit. */
  yieldToTests(): void {
    const { pid } = this.child;
    if (pid) setPriority(pid, Math.max(getPriority(pid), constants.priority.PRIORITY_BELOW_NORMAL));
  }

  /** Returns the address at which tests ask for their stories. */
  async begin(settings: RunnerSettings): Promise<string> {
    const address = await this.ask<string>({ type: 'begin', settings });
    if (!address) throw new Error(`design-gate: ${ENGINE_LOST}`);
    return address;
  }

  openFile(file: TestedFile): void {
    this.tell({ type: 'file', file });
  }

  async end(outcome: RunnerOutcome): Promise<Conclusion> {
    const conclusion = await this.ask<Conclusion>({ type: 'end', outcome });
    return conclusion ?? { report: `design-gate: ${ENGINE_LOST}`, failure: ENGINE_LOST };
  }

  async stop(): Promise<void> {
    if (this.isRunning) this.child.disconnect();
    await this.ended;
  }

  private tell(message: EngineMessage): void {
    // An engine that has gone is noticed by `ask`.
    this.child.send(message, () => undefined);
  }

  /** Undefined if the engine's process has ended. */
  private ask<Reply>(message: EngineMessage): Promise<Reply | undefined> {
    this.tell(message);
    return Promise.race([
      once(this.child, 'message').then(([reply]) => reply as Reply),
      this.ended.then(() => undefined),
    ]);
  }
}
