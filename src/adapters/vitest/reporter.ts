import type {
  Reporter,
  TestModule,
  TestProject,
  TestRunEndReason,
  TestSpecification,
  TestState,
  Vitest,
} from 'vitest/node';
import { askEngine } from '../runner/ask-engine';
import { Engine } from '../runner/engine';
import type { DesignGateOptions, TestedFile } from '../runner/protocol';
import type { Judge } from './command';
import { COMMAND } from './command';

/** Vitest sets these for tests. A Storybook that inherited them would not be the one that the CLI captures. */
const TEST_VARIABLES = /^(VITEST.*|TEST|MODE|DEV|PROD|SSR|BASE_URL)$/;

const outsideVitest = (): NodeJS.ProcessEnv =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name, value]) => !TEST_VARIABLES.test(name) && `${name}=${value}` !== 'NODE_ENV=test',
    ),
  );

const namesIn = (file: TestModule, ...states: TestState[]): string[] =>
  states.flatMap((state) => [...file.children.allTests(state)].map(({ name }) => name));

const toTestedFile = (file: TestModule): TestedFile => ({
  path: file.moduleId,
  names: file.errors().length ? null : namesIn(file, 'passed', 'failed'),
});

/** Whether all of a file's tests are sure to run. */
function isRunWhole({ project, testLines, testIds, testNamePattern, testTagsFilter }: TestSpecification): boolean {
  const { shard, bail, tagsFilter } = project.globalConfig;
  const filters = [testLines, testIds, testTagsFilter, tagsFilter];
  return !shard && !bail && !testNamePattern && !project.config.testNamePattern && !filters.some((one) => one?.length);
}

/** How Vitest records an annotation. A test's own `annotate` refuses in afterEach, and Storybook turns its files off. */
interface Recorder {
  _testRun?: { recordArtifact?(testId: string, artifact: unknown): Promise<unknown> };
}

/** Drives the engine for one design-gate project, through each run of a Vitest. */
export class GateReporter implements Reporter {
  private vitest?: Vitest;
  private engine?: Engine;
  /** Set once a run has come to a story. */
  private address?: Promise<string>;

  constructor(private readonly options: DesignGateOptions) {}

  readonly command = async (_context: unknown, testId: string, storyId: string): ReturnType<Judge> => {
    const { failure, annotations = [] } = await askEngine(await this.begin(), { storyId });
    for (const { message, image } of annotations)
      await (this.vitest as Recorder)._testRun?.recordArtifact?.(testId, {
        type: 'internal:annotation',
        annotation: { message, type: 'notice', attachment: image && { path: image, contentType: 'image/png' } },
      });
    return failure;
  };

  onInit(vitest: Vitest): void {
    this.vitest = vitest;
    vitest.onClose(() => this.engine?.stop());
  }

  async onTestRunStart(files: readonly TestSpecification[]): Promise<void> {
    const { vitest } = this;
    const gated = files.filter(({ project }) => this.gates(project));
    // A name pattern may select no story at all, and then the last verdict must stay.
    if (!vitest || !gated.length || vitest.getGlobalTestNamePattern()) return;
    await this.begin();
    // So that the engine works ahead, in Vitest's order, and not only on the file that Vitest has come to.
    const inOrder = await new vitest.config.sequence.sequencer(vitest).sort(gated.filter(isRunWhole));
    for (const { moduleId } of inOrder) this.engine?.openFile({ path: moduleId, names: null });
  }

  async onTestModuleCollected(file: TestModule): Promise<void> {
    const names = namesIn(file, 'pending');
    if (!this.gates(file.project) || !names.length) return;
    await this.begin();
    this.engine?.openFile({ path: file.moduleId, names });
  }

  async onTestRunEnd(files: readonly TestModule[], _errors: unknown, reason: TestRunEndReason): Promise<void> {
    const { engine, address, vitest } = this;
    this.address = undefined;
    if (!engine || !address) return;
    const { report, failure } = await engine.end({
      files: files.filter(({ project }) => this.gates(project)).map(toTestedFile),
      interrupted: reason === 'interrupted',
    });
    vitest?.logger.log(report);
    if (vitest?.config.watch) return;
    if (failure) process.exitCode ||= 1;
    await engine.stop();
  }

  /** `--merge-reports` only replays runs that have been judged. */
  private gates({ config, globalConfig }: TestProject): boolean {
    return config.browser.commands?.[COMMAND] === this.command && !globalConfig.mergeReports;
  }

  private begin(): Promise<string> {
    if (this.address) return this.address;
    const { watch, shard } = this.vitest?.config ?? {};
    if (!this.engine?.isRunning) {
      this.engine = new Engine(outsideVitest());
      this.engine.yieldToTests();
    }
    return (this.address = this.engine.begin({
      ...this.options,
      runner: 'Vitest',
      watch,
      shard: shard && { index: shard.index, total: shard.count },
    }));
  }
}
