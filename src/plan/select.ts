import { posix } from 'node:path';
import picomatch from 'picomatch';
import { isUnplanned, type RungIdentity } from '../model/rung';
import type { RungResult, Shard } from '../model/verdict';
import { impactOf } from '../project/impact/affected';
import { changedFiles, mergeBase, scriptAt, speaksOfUi, uiAmong } from '../project/impact/changed-files';
import type { Importers } from '../project/impact/graph';
import { fileNameOf } from '../project/names';
import type { Project } from '../project/project';
import type { Unit } from './unit';

export interface Pattern {
  text: string;
  /** It names the unit, and so every rung of it. */
  names(unit: Pick<Unit, 'base' | 'story'>): boolean;
  /** It could name a mode or a state of the unit, which only planning can tell. */
  mayName(unit: Unit): boolean;
  matches(rung: RungIdentity): boolean;
}

export function toPattern(text: string): Pattern {
  const glob = picomatch(text, { dot: true, bash: true, nonegate: true });
  const test = (id: string | null): boolean => !!id && (id === text || glob(id));
  const fixed = /^[^*?[{(]*/.exec(text)?.[0] ?? '';
  const names: Pattern['names'] = ({ base, story }) => test(base) || test(story);
  return {
    text,
    names,
    mayName: ({ base }) => fixed.startsWith(`${base}--`) || (fixed !== text && `${base}--`.startsWith(fixed)),
    matches: (rung) => test(rung.id) || names(rung) || (isUnplanned(rung) && text.startsWith(`${rung.base}--`)),
  };
}

/** Neighbours stay together, so that a story file is loaded by as few shards as possible. */
export function shardOf(units: Unit[], { index, total }: Shard): Unit[] {
  const key = ({ importPath = '', base }: Unit): string => `${importPath} ${base}`;
  const stories = units.filter(({ source }) => source === 'story').sort((a, b) => (key(a) < key(b) ? -1 : 1));
  const own = stories.slice(
    Math.ceil((stories.length * (index - 1)) / total),
    Math.ceil((stories.length * index) / total),
  );
  // Routes share a login and a server, and native screens a device.
  return index === 1 ? [...own, ...units.filter(({ source }) => source !== 'story')] : own;
}

/** What `--changed` found, before any Storybook is opened. */
export type ChangedFiles =
  { everything: string } | { everything?: undefined; sources: string[]; references: string[]; base?: string };

/** Undefined means that nothing of the UI has changed. */
export function readChangedFiles(
  project: Project,
  ref: string,
  taskText = '',
  importers?: Importers,
): ChangedFiles | undefined {
  const changed = changedFiles(project, ref);
  if (!changed) return { everything: `there is no commit in common with ${ref}, as in a shallow clone` };
  const sources = uiAmong(project, changed, Object.keys(importers ?? {}));
  const references = changed.filter((path) => /^design-ref\/(?!history\/)/.test(path) && /\.(png|json)$/i.test(path));
  if (sources.length || references.length) return { sources, references, base: mergeBase(project, ref) };
  return speaksOfUi(taskText) ? { everything: 'no UI file has changed, but the task speaks of the UI' } : undefined;
}

export function unitsChanged(
  project: Project,
  changes: ChangedFiles,
  units: Unit[],
  importers: Importers | undefined,
  previous: RungResult[],
): { units: Unit[]; doubt?: string; widened?: string } {
  if (changes.everything !== undefined) return { units, doubt: changes.everything };
  const { affected, doubt, widened } = impactOf(project, changes.sources, units, importers, (path) =>
    scriptAt(project, changes.base, path),
  );
  // A result that was taken of an uncommitted version cannot be told to be current, so it is redone.
  const stale = new Set(previous.filter((result) => result.stale).map(({ base }) => base));
  if (stale.size)
    for (const unit of impactOf(project, changes.sources, units, importers, () => undefined).affected)
      if (stale.has(unit.base)) affected.add(unit);
  for (const path of changes.references) {
    const known = /^design-ref\/(?:known\/rungs|accepted)\/([^/]+)\//.exec(path)?.[1];
    const name = known ? `${known}.` : posix.basename(path);
    // A ref can name any file, so only a sign-off is sure to belong to the rung of its name.
    const signed = !!known || /^design-ref\/(baselines|divergences)\//.test(path);
    const owners = units.filter(
      ({ base }) => signed && [`${fileNameOf(base)}.`, `${base}--`].some((start) => name.startsWith(start)),
    );
    const users = previous.filter(({ reference }) => reference?.path === path).map(({ base }) => base);
    if (!owners.length && !(signed && users.length))
      return { units, doubt: `the reference ${path} may belong to any rung` };
    for (const unit of units) if (owners.includes(unit) || users.includes(unit.base)) affected.add(unit);
  }
  return { units: units.filter((unit) => affected.has(unit)), doubt, widened };
}
