import { resolve } from 'node:path';
import { Base, chooseBase } from '../../engine/base/base';
import { Run } from '../../engine/run';
import { buildToGate } from '../../engine/run-gate';
import { takeParts } from '../../engine/run-selection';
import type { OwnResult, Policy } from '../../model/run-state';
import { Catalogue } from '../../plan/catalogue';
import type { StorySource } from '../../plan/stories';
import { openProject } from '../../project/project';
import { annotationsOf } from '../../report/annotations';
import { terminalReport, type Place } from '../../report/terminal';
import { writeReports } from '../../report/write';
import { gather } from '../../verdict/gather';
import { neverReached, problemOf } from '../../wording/errors/run';
import { printable } from '../../wording/escape';
import { reasonOf } from '../../wording/reasons';
import { suggest } from '../../wording/words';
import { devStorybook } from './dev-storybook';
import type { Conclusion, RunnerOutcome, RunnerSettings, StoryReply, StoryRequest, TestedFile } from './protocol';
import { replyFor } from './reply';
import { Selection } from './selection';

const givenBuild = (): string | undefined =>
  process.env.DESIGN_GATE_BUILD ? resolve(process.env.DESIGN_GATE_BUILD) : undefined;

/** A run whose plan is the tests that Jest or Vitest selects. */
export class TestRun {
  private readonly selection = new Selection();
  /** Opened by the first story, which brings the project's HTTP headers. */
  private source?: StorySource;

  private constructor(
    private readonly run: Run,
    private readonly catalogue: Catalogue,
    private readonly settings: RunnerSettings,
    private readonly policy: Policy,
    private readonly abort: AbortController,
  ) {}

  static async begin(settings: RunnerSettings): Promise<TestRun> {
    const project = openProject({ config: settings.config });
    const { runner, watch, shard } = settings;
    const workers = project.config.workers ?? (settings.workers && Math.min(8, settings.workers));
    const onNotice = (text: string): void => console.warn(`Design Gate: ${printable(text)}`);
    const given = runner === 'Vitest' && !watch ? givenBuild() : undefined;
    // A base is a build, and a dev server may order style sheets otherwise.
    const needsBuild = runner === 'Vitest' && !given && !!project.config.against;
    if (needsBuild) onNotice('Building Storybook');
    const build = needsBuild ? await buildToGate(project, true) : given;
    const site =
      runner === 'Jest' ? { url: process.env.TARGET_URL } : { dir: build, start: () => devStorybook(project, !!watch) };
    const catalogue = new Catalogue(project, { ...site, workers });
    const policy = { requireReference: settings.requireReference };
    const abort = new AbortController();
    const { signal } = abort;
    const place = chooseBase(project, site);
    const base = place && new Base(project, place, catalogue.browsers, { workers, signal, onNotice });
    const run = await Run.begin(project, catalogue, {
      policy,
      replacesStories: !watch,
      shard,
      build,
      base,
      signal,
      onNotice,
    });
    // While the runner starts its workers. A failure is met again, and reported, by the first story.
    catalogue.browsers.any().catch(() => undefined);
    if (runner === 'Vitest') catalogue.storybook().catch(() => undefined);
    // Before the tests start, as a build would outlast the time limit of the first.
    await base?.open().catch(() => undefined);
    return new TestRun(run, catalogue, settings, policy, abort);
  }

  openFile(file: TestedFile): void {
    this.selection.openFile(file);
    this.takeAhead();
  }

  async judgeStory({ storyId, headers }: StoryRequest): Promise<StoryReply> {
    const { stories } = (this.source = await this.catalogue.storybook(headers));
    this.selection.announce(
      storyId,
      stories.find(({ id }) => id === storyId),
    );
    const taking = this.take(storyId);
    this.takeAhead();
    // A test of a story, which is no story itself, has the story's id and a suffix.
    if (!taking.length && !stories.some(({ id }) => storyId.startsWith(`${id}:`))) {
      const nearest = suggest(
        storyId,
        stories.map(({ id }) => id),
      );
      const text = `${this.settings.runner} tests "${storyId}", which this Storybook does not have. Build or start it again.${nearest}`;
      this.run.errors.push({ code: 'story-missing', text });
      return { failure: `Design Gate: ${printable(reasonOf({ code: 'story-missing', text }))}` };
    }
    const own = (await Promise.all(taking)).flat();
    const parts = this.settings.runner === 'Vitest' ? await takeParts(this.run, this.catalogue.units, own) : [];
    const rungs = gather([...own, ...parts], this.policy).filter(({ id }) => own.some((rung) => rung.id === id));
    return replyFor(rungs, this.place);
  }

  async finish(outcome: RunnerOutcome): Promise<Conclusion> {
    const { run } = this;
    try {
      await this.failUnreached(outcome).catch((error: unknown) => run.errors.push(problemOf(error)));
      const verdict = await run.finish();
      writeReports(run.project, verdict, this.settings.reporters);
      return {
        report: [
          '\nDesign Gate\n',
          terminalReport(verdict, this.place, new Set(run.results.fresh.keys())),
          ...annotationsOf(run.project, verdict),
        ].join('\n'),
        failure: verdict.overall === 'pass' ? undefined : `the Design Gate verdict is ${verdict.overall}`,
      };
    } finally {
      await this.catalogue.close();
    }
  }

  private get place(): Place {
    return { output: this.run.project.output, cwd: process.cwd() };
  }

  private take(storyId: string): Promise<OwnResult[]>[] {
    return (this.source?.units ?? []).filter(({ story }) => story === storyId).map((unit) => this.run.take(unit));
  }

  /** A runner takes longer to load a test file than the engine takes to capture its stories, so the two overlap. */
  private takeAhead(): void {
    if (!this.source) return;
    // A failure is met again when the runner asks for the story.
    for (const { id } of this.selection.foresee(this.source.stories)) void Promise.allSettled(this.take(id));
  }

  /** A selected story that never reached the engine is a failure. */
  private async failUnreached({ files, interrupted }: RunnerOutcome): Promise<void> {
    const { run } = this;
    const { runner, shard } = this.settings;
    if (interrupted) {
      run.errors.push({ code: 'cancelled', text: `${runner} was interrupted. Run again for a whole verdict.` });
      this.abort.abort();
    }
    const { units, stories } = await this.catalogue.storybook();
    const silent = new Set(this.selection.silentIn(files, stories).map(({ id }) => id));
    for (const unit of units) if (silent.has(unit.story ?? '')) await run.miss(unit, neverReached(runner));
    // Vitest's filters may be meant for tests that are not stories.
    if (this.selection.isEmpty && !silent.size && !shard && runner === 'Jest')
      run.errors.push({ code: 'no-match', text: 'Jest selected no story. Check the tags and patterns.' });
  }
}
