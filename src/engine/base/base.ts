import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { BrowserHost } from '../../capture/browser/launch';
import { reach, serveBuild, type Site, type SiteOptions } from '../../capture/storybook/site';
import { storybookRoot } from '../../capture/storybook/story-index';
import { GateError, type Problem } from '../../model/errors';
import type { Rung } from '../../model/rung';
import type { BaseSummary } from '../../model/verdict';
import { storySource, type StorySource } from '../../plan/stories';
import type { Unit } from '../../plan/unit';
import { findBase, type BasePlace } from '../../project/base';
import { Cache } from '../../project/cache';
import { realPath, type Project } from '../../project/project';
import { acceptancesIn, isOf, knownIn } from '../../references/accepted';
import { readDesign } from '../../references/design';
import type { Counterpart } from '../../references/find';
import { baseFailed, baseIsBranch } from '../../wording/errors/base';
import { problemOf } from '../../wording/errors/run';
import { authorizationIn } from '../../wording/secrets';
import { buildOf, type BuildSettings } from './build';
import { captureKey, CaptureStore } from './capture-store';
import { BaseCaptures } from './captures';
import { commitBehind } from './spent';

export interface BaseSettings extends BuildSettings {
  workers?: number;
  onBaseProgress?(done: number, total: number): void;
}

/** The base that a flag or the config names, unless that is the very Storybook under test. */
export function chooseBase(
  project: Project,
  { against, url, dir }: SiteOptions & { against?: string },
): BasePlace | undefined {
  const place = findBase(project, against);
  if (place?.kind === 'build' && dir && place.folder === realPath(resolve(dir))) throw baseIsBranch(dir);
  if (place?.kind === 'url' && url && storybookRoot(place.url).href === storybookRoot(url).href)
    throw baseIsBranch(place.name);
  return place;
}

/** The Storybook that takes the place of stored baselines for one run. Nothing is built until a story needs it. */
export class Base {
  /** Why it could not be used. */
  problem?: Problem;
  /** The paths of the acceptances that it already holds. */
  readonly spent: string[];
  /** The same for what `diverge` agreed. Those may still serve a design or a stored baseline, so they are not unused. */
  private readonly spentKnown: string[];
  private readonly cache = new Cache();
  private opening?: Promise<BaseCaptures>;
  private opened?: { source: StorySource; captures: BaseCaptures; folder: string };
  private preparing: Promise<unknown> = Promise.resolve();
  private readonly progress = { done: 0, total: 0 };

  constructor(
    private readonly project: Project,
    private readonly place: BasePlace,
    private readonly browsers: BrowserHost,
    private readonly settings: BaseSettings,
  ) {
    const commit = commitBehind(project, place);
    this.spent = commit ? acceptancesIn(project, commit) : [];
    this.spentKnown = commit ? knownIn(project, commit) : [];
  }

  get name(): string {
    return this.place.name;
  }

  open(): Promise<BaseCaptures> {
    return (this.opening ??= this.noting(this.start()));
  }

  /**
   * Captures what a unit is likely to need. It returns when all the units that were asked for together are done, so that
   * both Storybooks are gone through file by file.
   */
  async prepare({ base }: Unit): Promise<void> {
    this.preparing = this.noting(Promise.all([this.preparing, this.take(base)]));
    await this.open().catch(() => undefined);
    await this.preparing;
  }

  async counterpartOf({ base, id }: Pick<Rung, 'base' | 'id'>): Promise<Counterpart> {
    const found = await this.noting((await this.open()).find(base, id));
    return { ...found, against: this.name, spent: [...this.spent, ...this.spentKnown].filter(isOf(this.project, id)) };
  }

  /** Captures a rung again if an earlier run took it, and says whether it has changed since, as a remote image may. */
  async renew(rung: Pick<Rung, 'base' | 'id'>): Promise<boolean> {
    const captures = await this.open();
    if (captures.fresh.has(rung.id)) return false;
    const before = await this.counterpartOf(rung);
    captures.forget(rung.id);
    return before.image?.hash !== (await this.counterpartOf(rung)).image?.hash;
  }

  /** The rungs that only the base has, with their captures. */
  async removedRungs(isUsed: (id: string) => boolean): Promise<{ id: string; counterpart: Counterpart }[]> {
    const captures = await this.open();
    const gone = captures.inventory.filter(({ base }) => !isUsed(base));
    await Promise.all(gone.map(({ base }) => this.take(base)));
    const rungs = captures.inventory.flatMap(({ base, ids = [] }) => ids.map((id) => ({ base, id })));
    return Promise.all(
      rungs
        .filter(({ id }) => !isUsed(id))
        .map(async (rung) => ({ id: rung.id, counterpart: await this.counterpartOf(rung) })),
    );
  }

  summarise(isUsed: (id: string) => boolean): BaseSummary {
    const { name, ref, commit } = { ref: undefined, commit: undefined, ...this.place };
    const ids = this.opened?.captures.inventory.flatMap(({ base, ids }) => ids ?? [base]) ?? [];
    return { name, ref, commit, removed: ids.filter((id) => !isUsed(id)).sort() };
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.opening, this.preparing]);
    const { opened } = this;
    await opened?.source.close();
    if (opened && this.place.kind === 'url') rmSync(opened.folder, { recursive: true, force: true });
    if (opened?.captures.fresh.size) await this.cache.trim();
    this.cache.release();
  }

  private noting<Result>(work: Promise<Result>): Promise<Result> {
    work.catch((error: unknown) => (this.problem ??= problemOf(error)));
    return work;
  }

  private async take(base: string): Promise<void> {
    const captures = await this.open();
    if (captures.isTaken(base)) return;
    const { progress, settings } = this;
    const lacksDesign = (rung: Rung): Promise<boolean> =>
      readDesign(this.project, rung).then(
        ({ exported }) => exported?.kind !== 'export',
        () => false,
      );
    settings.onBaseProgress?.(progress.done, ++progress.total);
    await captures.take(base, lacksDesign);
    settings.onBaseProgress?.(++progress.done, progress.total);
  }

  /** With the site comes what names its content. What a server serves can change at any time, so it gets a new name. */
  private async openSite(): Promise<[Site, string]> {
    const { project, place, cache, settings } = this;
    const starting = (site: Promise<Site>): Promise<Site> =>
      site.catch((error: unknown) =>
        Promise.reject(error instanceof GateError ? baseFailed(place.name, 'start', error.message) : error),
      );
    if (place.kind === 'build') return [await starting(serveBuild(place.folder)), place.hash];
    if (place.kind === 'url')
      return [await starting(reach(place.url, authorizationIn('DESIGN_GATE_BASE_AUTHORIZATION'))), randomUUID()];
    const folder = await buildOf(project, place, cache, settings);
    return [await starting(serveBuild(folder)), basename(dirname(folder))];
  }

  private async start(): Promise<BaseCaptures> {
    const { project, browsers, settings } = this;
    const renderer = await browsers.any();
    const [site, content] = await this.openSite();
    const folder = this.cache.use('captures', [content, captureKey(renderer, project.config)]);
    // An image is wanted even of a story that logs an error, and a story that the base lacks is only new.
    const rungs = project.config.rungs.filter(({ story }) => site.stories.some(({ id }) => id === story));
    const config = { ...project.config, strict: false, rungs };
    const source = storySource(site, browsers, { ...project, config }, settings.workers);
    const captures = new BaseCaptures(
      this.name,
      site.root.hostname,
      source.units,
      new CaptureStore(folder),
      settings.signal,
    );
    this.opened = { source, captures, folder };
    if (!source.units.length) throw baseFailed(this.name, 'start', 'It has no stories.');
    return captures;
  }
}
