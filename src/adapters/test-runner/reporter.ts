import { Engine } from '../runner/engine';
import { ENGINE_VARIABLE, type DesignGateOptions, type TestedFile } from '../runner/protocol';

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

function toTestedFile({ testFilePath, testExecError, testResults }: FileResult): TestedFile {
  const ran = testResults.filter(({ status }) => status === 'passed' || status === 'failed');
  return {
    path: testFilePath,
    names: testExecError ? null : ran.map(({ ancestorTitles }) => ancestorTitles.at(-1) ?? ''),
  };
}

/** Starts and ends the engine, as only a reporter outlives Jest's workers and sees the end of the run. */
export default class DesignGateReporter {
  private readonly engine = new Engine();
  private error?: Error;

  constructor(
    private readonly jest: GlobalConfig,
    private readonly options: DesignGateOptions,
  ) {}

  async onRunStart(): Promise<void> {
    const { maxWorkers, shard } = this.jest;
    process.env[ENGINE_VARIABLE] = await this.engine.begin({
      ...this.options,
      runner: 'Jest',
      workers: maxWorkers,
      shard: shard && { index: shard.shardIndex, total: shard.shardCount },
    });
  }

  onTestFileStart({ path }: { path: string }): void {
    this.engine.openFile({ path, names: null });
  }

  async onRunComplete(_contexts: unknown, { testResults, wasInterrupted }: AllResults): Promise<void> {
    const outcome = { files: testResults.map(toTestedFile), interrupted: wasInterrupted };
    const { report, failure } = await this.engine.end(outcome);
    process.stderr.write(`${report}\n`);
    if (failure) this.error = new Error(failure);
    await this.engine.stop();
  }

  /** Jest exits non-zero if a reporter has an error. */
  getLastError(): Error | undefined {
    return this.error;
  }
}
