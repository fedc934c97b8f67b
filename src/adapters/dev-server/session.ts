import { planOf } from '../../capture/service';
import { placeDrop, placeVariables } from '../../engine/review/drop';
import type { Rejudged } from '../../engine/review/rejudge';
import { requestOf, signOff } from '../../engine/review/sign-off';
import { undo, withdraw } from '../../engine/review/undo';
import { runGate } from '../../engine/run-gate';
import { GateError } from '../../model/errors';
import type { Activity, DropOutcome, DroppedDesign, PanelRequest } from '../../model/panel';
import type { OwnResult } from '../../model/run-state';
import type { RungIdentity } from '../../model/rung';
import { Catalogue } from '../../plan/catalogue';
import { takeSnapshot } from '../../project/impact/snapshot';
import { openProject, type Project } from '../../project/project';
import { titleOf } from '../../report/names';
import { previousRun } from '../../verdict/verdict-file';

/** How long the browser stays open for the next run. */
const KEEP_WARM = 10 * 60_000;

const storiesAmong = (rungs: RungIdentity[], ids: string[]): string[] => [
  ...new Set(rungs.flatMap(({ id, story }) => (story && ids.includes(id) ? [story] : []))),
];

const resultsOf = (project: Project): OwnResult[] => previousRun(project)?.results ?? [];

/** What a story's modes lack, where an import of variables has left them with nothing to compare with. */
function stillLacking(project: Project, story: string | undefined): string[] {
  return resultsOf(project)
    .filter((result) => result.story === story && result.mode && !result.state && result.code === 'no-reference')
    .map(
      ({ mode }) =>
        `"${mode}" still has no design. It needs layers for the story's first mode that are bound to these variables, and the file of a mode of that name.`,
    );
}

/** Does what the panel asks for, inside `storybook dev`. */
export class PanelSession {
  activity: Activity = null;
  private abort?: AbortController;
  private warm?: { catalogue: Catalogue; config: string; sources: string; timer: NodeJS.Timeout };

  constructor(
    private readonly folder: string,
    private readonly url: string,
    private readonly announce: (activity: Activity) => void,
  ) {}

  async handle(request: Exclude<PanelRequest, { type: 'mark-sidebar' }>): Promise<DropOutcome | void> {
    if (request.type === 'hello') return this.announce(this.activity);
    if (request.type === 'cancel') return this.abort?.abort();
    if (this.activity) throw new GateError('busy', 'a run is in progress. Wait for it, or cancel it.');
    const project = openProject({ cwd: this.folder });
    switch (request.type) {
      case 'run':
        return this.run(project, request.story ? [request.story] : []);
      case 'run-beside-vitest':
        // Where Vitest gates, its run is the run.
        return project.config.vitest ? undefined : this.run(project, []);
      case 'sign-off':
        return void (await signOff(project, requestOf(request)));
      case 'withdraw':
        return this.runIfReframed(project, resultsOf(project), await withdraw(project, request.decision, request.id));
      case 'undo':
        return this.runIfReframed(
          project,
          resultsOf(project),
          await undo(project, { kind: request.write, ids: request.ids, at: request.at }),
        );
      case 'variables': {
        const files = request.files.map(({ name, base64 }) => ({ name, bytes: Buffer.from(base64, 'base64') }));
        const { lines, problems } = await placeVariables(project, files);
        await this.run(project, request.story ? [request.story] : []);
        return { ids: [], variables: lines, problems: [...problems, ...stillLacking(project, request.story)] };
      }
      case 'export':
        return this.drop(project, request.story, request.id, request.files);
    }
  }

  /** A rung is cut for its reference, so one that has another kind of reference now is captured again. */
  private async runIfReframed(project: Project, before: OwnResult[], { ids, verdict }: Rejudged): Promise<void> {
    const kinds = new Map(before.map(({ id, reference }) => [id, reference]));
    const reframed = (verdict?.rungs ?? []).filter(
      ({ id, reference, stale }) =>
        ids.includes(id) &&
        (stale || (reference && reference.kind !== 'baseline' && reference.hash !== kinds.get(id)?.hash)),
    );
    const stories = storiesAmong(reframed, ids);
    if (stories.length) await this.run(project, stories);
  }

  private setActivity(activity: Activity): void {
    this.announce((this.activity = activity));
  }

  /** Pages stay open only while no source has changed, so that none can be showing old code. */
  private async catalogueFor(project: Project, snapshot = takeSnapshot(project, [])): Promise<Catalogue> {
    const [config, sources] = [JSON.stringify(project.config), JSON.stringify(snapshot.files)];
    const last = this.warm;
    clearTimeout(last?.timer);
    const catalogue = last?.config === config ? last.catalogue : new Catalogue(project, { url: this.url });
    const cool = (): void => {
      this.warm = undefined;
      void catalogue.close();
    };
    const timer = setTimeout(() => (this.activity ? timer.refresh() : cool()), KEEP_WARM).unref();
    this.warm = { catalogue, config, sources, timer };
    if (last && last.catalogue !== catalogue) await last.catalogue.close();
    else if (last?.sources !== sources) await catalogue.forgetStories();
    return catalogue;
  }

  private async drop(
    project: Project,
    story: string | undefined,
    id: string | undefined,
    files: DroppedDesign[],
  ): Promise<DropOutcome> {
    const { stories, units } = await (await this.catalogueFor(project)).storybook();
    const title = stories.find((entry) => entry.id === story)?.title;
    // Several files may be for any story of the component.
    const wanted = stories
      .filter((entry) => !story || (files.length > 1 ? entry.title === title : entry.id === story))
      .map((entry) => entry.id);
    const plans = await Promise.all(units.filter((one) => wanted.includes(one.story ?? '')).map(planOf));
    const rungs = plans.flat().map(({ rung }) => rung);
    const shown = story ? rungs.find((rung) => (id ? rung.id === id : rung.story === story)) : undefined;
    if (story && !shown)
      throw new GateError(
        'unknown-rung',
        `this story is not in the gate${id ? ` as "${id}"` : ''}. Check that its parameters do not skip it.`,
      );
    const dropped = await placeDrop(project, { rungs, stories }, shown, files);
    if (dropped.ids.length) await this.run(project, storiesAmong(rungs, dropped.ids));
    return { ...dropped, titles: rungs.filter((rung) => dropped.ids.includes(rung.id)).map(titleOf) };
  }

  /** With no stories named, it takes them all. */
  private async run(project: Project, named: string[]): Promise<void> {
    const story = named.length === 1 ? named[0] : undefined;
    const { signal } = (this.abort = new AbortController());
    this.setActivity({ story, done: 0, total: 0 });
    try {
      const snapshot = takeSnapshot(project, []);
      const catalogue = await this.catalogueFor(project, snapshot);
      const { stories } = await catalogue.storybook();
      if (story && !stories.some(({ id }) => id === story))
        throw new GateError('unknown-rung', `Storybook has no story "${story}".`);
      const onProgress = (done: number, total: number): void => void (done && this.setActivity({ story, done, total }));
      const onStep = (step: string, done = 0, total = 0): void => this.setActivity({ story, step, done, total });
      const onBaseProgress = (done: number, total: number): void =>
        void (done && onStep(`Captured ${done} of ${total} stories of the base`, done, total));
      const { verdict } = await runGate(
        project,
        { patterns: named, only: 'story', snapshot, signal, onProgress, onBaseProgress, onNotice: onStep },
        // A base is a build, and a dev server may order style sheets otherwise. So the run makes a build of its own.
        project.config.against ? undefined : catalogue,
      );
      if (verdict.overall === 'error' && this.warm) this.warm.sources = '';
    } catch (error) {
      if (this.warm) this.warm.sources = '';
      throw error;
    } finally {
      this.setActivity(null);
    }
  }
}
