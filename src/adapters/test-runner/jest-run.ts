import { Run } from '../../engine/run';
import type { OwnResult, Policy } from '../../model/run-state';
import { Catalogue } from '../../plan/catalogue';
import type { StorySource } from '../../plan/stories';
import { openProject } from '../../project/project';
import { describeFailure, terminalReport, type Place } from '../../report/terminal';
import { writeReports } from '../../report/write';
import { gather } from '../../verdict/gather';
import { NEVER_REACHED, problemOf } from '../../wording/errors/run';
import { printable } from '../../wording/escape';
import { reasonOf } from '../../wording/reasons';
import { suggest } from '../../wording/words';
import type { Conclusion, JestOutcome, JestSettings, StoryReply, StoryRequest } from './protocol';
import { Selection } from './selection';

/** A run whose plan is the tests that Jest selects. */
export class JestRun {
  private readonly selection = new Selection();
  /** Opened by the first story, which brings the project's HTTP headers. */
  private source?: StorySource;

  private constructor(
    private readonly run: Run,
    private readonly catalogue: Catalogue,
    private readonly settings: JestSettings,
    private readonly policy: Policy,
  ) {}

  static async begin(settings: JestSettings): Promise<JestRun> {
    const project = openProject({ config: settings.config });
    const workers = project.config.workers ?? Math.min(8, settings.workers);
    const catalogue = new Catalogue(project, { url: process.env.TARGET_URL, workers });
    const policy = { requireReference: settings.requireReference };
    const run = await Run.begin(project, catalogue, { policy, replacesStories: true, shard: settings.shard });
    // While Jest starts its workers. A failure is met again, and reported, by the first story.
    catalogue.browsers.get().catch(() => undefined);
    return new JestRun(run, catalogue, settings, policy);
  }

  openFile(path: string): void {
    this.selection.openFile(path);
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
      const text = `Jest tests "${storyId}", which this Storybook does not have. Build it again.${nearest}`;
      this.run.errors.push({ code: 'story-missing', text });
      return { failure: `Design Gate: ${printable(reasonOf({ code: 'story-missing', text }))}` };
    }
    const failures = gather((await Promise.all(taking)).flat(), this.policy)
      .filter(({ pass }) => pass === false)
      .map((rung) => `Design Gate: ${printable(rung.id)}\n${describeFailure(rung, this.place)}`);
    return { failure: failures.join('\n\n') || undefined };
  }

  async finish(outcome: JestOutcome): Promise<Conclusion> {
    const { run } = this;
    try {
      await this.accountFor(outcome).catch((error: unknown) => run.errors.push(problemOf(error)));
      const verdict = await run.finish();
      writeReports(run.project, verdict, this.settings.reporters);
      return {
        report: `\nDesign Gate\n\n${terminalReport(verdict, this.place, new Set(run.fresh.keys()))}`,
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

  /** Jest takes longer to load a test file than the engine takes to capture its stories, so the two overlap. */
  private takeAhead(): void {
    if (!this.source) return;
    // A failure is met again when Jest asks for the story.
    for (const { id } of this.selection.foresee(this.source.stories)) void Promise.allSettled(this.take(id));
  }

  /** A selected story that never reached the engine is a failure. */
  private async accountFor({ files, interrupted }: JestOutcome): Promise<void> {
    const { run } = this;
    if (interrupted)
      run.errors.push({ code: 'cancelled', text: 'Jest was interrupted. Run again for a whole verdict.' });
    const { units, stories } = await this.catalogue.storybook();
    const silent = new Set(this.selection.silentIn(files, stories).map(({ id }) => id));
    for (const unit of units) if (silent.has(unit.story ?? '')) run.miss(unit, NEVER_REACHED);
    if (this.selection.isEmpty && !silent.size && !this.settings.shard)
      run.errors.push({ code: 'no-match', text: 'Jest selected no story. Check the tags and patterns.' });
  }
}
