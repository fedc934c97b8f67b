import { accept, diverge, undo } from '../../engine/review/sign-off';
import { runGate } from '../../engine/run-gate';
import { GateError } from '../../model/errors';
import type { Activity, PanelRequest } from '../../model/panel';
import type { Rung } from '../../model/rung';
import { Catalogue } from '../../plan/catalogue';
import { takeSnapshot } from '../../project/impact/snapshot';
import { openProject, type Project } from '../../project/project';
import { placeExport, placeLayers } from '../../references/place-export';

/** How long the browser stays open for the next run. */
const KEEP_WARM = 10 * 60_000;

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

  async handle(request: PanelRequest): Promise<void> {
    if (request.type === 'hello') return this.announce(this.activity);
    if (request.type === 'cancel') return this.abort?.abort();
    if (this.activity) throw new GateError('busy', 'a run is in progress. Wait for it, or cancel it.');
    const project = openProject({ cwd: this.folder });
    switch (request.type) {
      case 'run':
        return this.run(project, request.story);
      case 'run-beside-vitest':
        // Where Vitest gates, its run is the run.
        return project.config.vitest ? undefined : this.run(project, undefined);
      case 'sign':
        return void (await { accept, diverge }[request.decision](project, {
          ids: [request.id],
          reason: request.reason,
          seen: request.seen,
        }));
      case 'accept':
        return void (await accept(project, request));
      case 'undo':
        return void (await undo(project, request.decision, request.id ? [request.id] : []));
      case 'export': {
        const { story, id, name, png, node } = request;
        const rung = await this.findRung(project, story, id);
        if (png === undefined) placeLayers(project, rung, name, node ?? '');
        else await placeExport(project, rung, name, Buffer.from(png, 'base64'), node);
        return this.run(project, story);
      }
    }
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

  private async findRung(project: Project, story: string, id: string | undefined): Promise<Rung> {
    const rungs: Rung[] = [];
    for (const unit of (await (await this.catalogueFor(project)).storybook()).units)
      if (unit.story === story)
        await unit.visit(async (planned) => void rungs.push(...planned.map(({ rung }) => rung)));
    const found = id ? rungs.find((rung) => rung.id === id) : rungs[0];
    if (!found)
      throw new GateError(
        'unknown-rung',
        `this story has no rung${id ? ` "${id}"` : ''}. Check that its parameters do not skip it.`,
      );
    return found;
  }

  private async run(project: Project, story: string | undefined): Promise<void> {
    const { signal } = (this.abort = new AbortController());
    this.setActivity({ story, done: 0, total: 0 });
    try {
      const snapshot = takeSnapshot(project, []);
      const catalogue = await this.catalogueFor(project, snapshot);
      const { stories } = await catalogue.storybook();
      if (story && !stories.some(({ id }) => id === story))
        throw new GateError('unknown-rung', `Storybook has no story "${story}".`);
      const onProgress = (done: number, total: number): void => void (done && this.setActivity({ story, done, total }));
      const { verdict } = await runGate(
        project,
        { patterns: story ? [story] : [], only: 'story', snapshot, signal, onProgress },
        catalogue,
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
