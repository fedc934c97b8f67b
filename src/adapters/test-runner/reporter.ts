import { fork } from 'node:child_process';
import { once } from 'node:events';
import { packageFile } from '../../project/package-files';
import {
  ENGINE_VARIABLE,
  type Conclusion,
  type DesignGateOptions,
  type EngineMessage,
  type TestedFile,
} from './protocol';

/** The parts of Jest's types that are read here. */
interface GlobalConfig {
  maxWorkers: number;
  shard?: { shardIndex: number; shardCount: number };
}
interface FileResult {
  testFilePath: string;
  testExecError?: unknown;
  testResults: { ancestorTitles: string[]; status: string }[];
}
interface AllResults {
  testResults: FileResult[];
  wasInterrupted: boolean;
}

const ENGINE_LOST = "the engine's process ended before the verdict was written. Check the memory, and run again.";

function toTestedFile({ testFilePath, testExecError, testResults }: FileResult): TestedFile {
  const ran = testResults.filter(({ status }) => status === 'passed' || status === 'failed');
  return {
    path: testFilePath,
    names: testExecError ? null : ran.map(({ ancestorTitles }) => ancestorTitles.at(-1) ?? ''),
  };
}

/** Starts and ends the engine, as only a reporter outlives Jest's workers and sees the end of the run. */
export default class DesignGateReporter {
  private readonly engine = fork(packageFile('dist', 'jest-engine.js'), { execArgv: [] });
  private readonly ended = once(this.engine, 'exit').catch(() => undefined);
  private error?: Error;

  constructor(
    private readonly jest: GlobalConfig,
    private readonly options: DesignGateOptions,
  ) {}

  async onRunStart(): Promise<void> {
    const { maxWorkers, shard } = this.jest;
    const settings = {
      ...this.options,
      workers: maxWorkers,
      shard: shard && { index: shard.shardIndex, total: shard.shardCount },
    };
    const address = await this.ask<string>({ type: 'begin', settings });
    if (!address) throw new Error(`design-gate: ${ENGINE_LOST}`);
    process.env[ENGINE_VARIABLE] = address;
  }

  onTestFileStart({ path }: { path: string }): void {
    this.tell({ type: 'file', path });
  }

  async onRunComplete(_contexts: unknown, { testResults, wasInterrupted }: AllResults): Promise<void> {
    const outcome = { files: testResults.map(toTestedFile), interrupted: wasInterrupted };
    const { report, failure } = (await this.ask<Conclusion>({ type: 'end', outcome })) ?? {
      report: `design-gate: ${ENGINE_LOST}`,
      failure: ENGINE_LOST,
    };
    process.stderr.write(`${report}\n`);
    if (failure) this.error = new Error(failure);
    if (this.engine.connected) this.engine.disconnect();
    await this.ended;
  }

  /** Jest exits non-zero if a reporter has an error. */
  getLastError(): Error | undefined {
    return this.error;
  }

  private tell(message: EngineMessage): void {
    // An engine that has gone is noticed by `ask`.
    this.engine.send(message, () => undefined);
  }

  /** Undefined if the engine's process has ended. */
  private ask<Reply>(message: EngineMessage): Promise<Reply | undefined> {
    this.tell(message);
    return Promise.race([
      once(this.engine, 'message').then(([reply]) => reply as Reply),
      this.ended.then(() => undefined),
    ]);
  }
}
