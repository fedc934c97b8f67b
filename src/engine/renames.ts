import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { distance as editDistance } from 'fastest-levenshtein';
import { globSync } from 'tinyglobby';
import { pairUp } from '../compare/layers/pairs';
import { sameSize } from '../image/pixels';
import { isPng, sizeOfPng } from '../image/png';
import { isBrokenInBase } from '../model/base';
import type { ElementFacts } from '../model/capture';
import type { System } from '../model/config';
import { boxOf, scaleBox, type Size } from '../model/geometry';
import type { OwnResult } from '../model/run-state';
import { rungId, type Rung } from '../model/rung';
import { signOff, storedStyles } from '../model/stored';
import { readable } from '../project/bounds';
import { digest, fileNameOf } from '../project/names';
import { posixPath, type Project } from '../project/project';
import { readCache } from '../project/read';
import { scaleInName } from '../references/exports';
import type { Counterpart, Lookup } from '../references/find';
import { baselineFiles, suffixOf } from '../references/paths';
import { RungFolder } from '../verdict/rung-folder';
import type { Base } from './base/base';
import { runStored } from './run-stored';

/** The share of their elements that two captures must have in common to resemble each other. */
const RESEMBLANCE = 0.6;
/** The share by which their sizes may differ. */
const NEAR_SIZE = 0.25;

interface Picture {
  id: string;
  hash: string;
  size: Size;
  background?: string;
  elements: string[];
}

/** A baseline that no rung has. */
interface Unused extends Picture {
  lookup: Lookup;
}

const signatures = (elements: ElementFacts[] = []): string[] =>
  elements.slice(2).flatMap(({ name, text }) => (text ? [name, text] : [name]));

function unusedBaselines(project: Project, system: System, isUsed: (id: string) => boolean): Unused[] {
  const folder = dirname(baselineFiles(project, { id: 'any', source: 'story' }, system).image);
  return globSync('*.png', { cwd: folder, followSymbolicLinks: false }).flatMap((name) => {
    const stem = name.slice(0, -'.png'.length);
    if (isUsed(stem)) return [];
    const record = readCache(readable(project, join(folder, `${stem}.json`)), signOff);
    const [id, png] = [record?.id ?? stem, readFileSync(readable(project, join(folder, name)))];
    if (isUsed(id) || fileNameOf(id) !== stem || !isPng(png)) return [];
    const styles = readCache(readable(project, join(folder, `${stem}.styles.json`)), storedStyles);
    return [
      {
        id,
        hash: digest(png),
        size: sizeOfPng(png),
        background: record?.background,
        elements: signatures(styles?.elements),
        lookup: { formerId: id },
      },
    ];
  });
}

async function unusedInBase(base: Base, isUsed: (id: string) => boolean): Promise<Unused[]> {
  return (await base.removedRungs(isUsed)).flatMap(({ id, counterpart }) => {
    const { image } = counterpart;
    if (!image) return [];
    const picture = { id, hash: digest(image.png), size: sizeOfPng(image.png), background: image.record.background };
    const counterpartOf = async (rung: Rung): Promise<Counterpart> => ({ ...(await base.counterpartOf(rung)), image });
    return [{ ...picture, elements: signatures(image.readElements()), lookup: { counterpartOf } }];
  });
}

const isSame = (a: Picture, b: Picture): boolean =>
  a.hash === b.hash && (b.background ?? a.background) === a.background;

/** The lower, the likelier that `now` is `before` under another name. */
function costOf(now: Picture, before: Picture): number {
  const names = editCost(now.id, before.id);
  if (isSame(now, before)) return names;
  const known = new Set(before.elements);
  const shared =
    now.elements.filter((signature) => known.has(signature)).length /
    Math.max(1, now.elements.length, before.elements.length);
  const isNear = (side: keyof Size): boolean =>
    Math.abs(now.size[side] - before.size[side]) <= before.size[side] * NEAR_SIZE;
  const resembles =
    known.size && now.elements.length
      ? shared >= RESEMBLANCE && isNear('width') && isNear('height')
      : sameSize(now.size, before.size);
  return resembles ? 3 - shared + names / 2 : Infinity;
}

export interface RenameScope {
  isUsed(id: string): boolean;
  isFirstMode(id: string): boolean;
  base?: Base;
  /** The results of the run before, in which a former id may still stand. */
  previous: Map<string, OwnResult>;
  /** Captures a rung again, for the export of another id. */
  runAs(result: OwnResult, formerId: string): Promise<OwnResult | undefined>;
}

/** What a story had before it gained modes is its first mode's. */
const mayInherit = ({ id, base, mode, state }: OwnResult, formerId: string, scope: RenameScope): boolean =>
  !mode || scope.isFirstMode(id) || formerId.split('--').length > rungId(base, state).split('--').length;

const editCost = (a: string, b: string): number => editDistance(a, b) / Math.max(a.length, b.length);

/** The exports that are named after no rung, with their sizes in CSS pixels. Those that a `ref` names have other names. */
function unusedExports(
  project: Project,
  isUsed: (id: string) => boolean,
  inUse: Set<string | undefined>,
): { id: string; size: Size }[] {
  return globSync('*--*.png', { cwd: project.references, followSymbolicLinks: false }).flatMap((name) => {
    const [id, file] = [name.slice(0, -`${suffixOf(name)}.png`.length), join(project.references, name)];
    const png =
      isUsed(id) || inUse.has(posixPath(project.root, file)) ? undefined : readFileSync(readable(project, file));
    return png && isPng(png) ? [{ id, size: scaleBox(boxOf(sizeOfPng(png)), 1 / (scaleInName(name) ?? 1)) }] : [];
  });
}

/** A design may differ from its build in anything, and a block takes any width. So the name and the height must do. */
async function findRenamedDesigns(
  project: Project,
  fresh: OwnResult[],
  all: OwnResult[],
  scope: RenameScope,
): Promise<OwnResult[]> {
  const inUse = new Set(
    [...all, ...[...scope.previous.values()].filter(({ id }) => scope.isUsed(id))].flatMap(({ reference }) => [
      reference?.path,
      reference?.overrides,
    ]),
  );
  const pairs = pairUp(fresh, unusedExports(project, scope.isUsed, inUse), (now, before) => {
    const { id, capture, importPath } = now;
    if (!mayInherit(now, before.id, scope)) return Infinity;
    if (before.id === rungId(now.base, now.state)) return 0;
    const isNear = [1, 2].some(
      (scale) => Math.abs((capture?.height ?? 0) * scale - before.size.height) <= before.size.height * NEAR_SIZE,
    );
    const isKin =
      scope.previous.get(before.id)?.importPath === importPath ||
      id.split('--').some((part) => before.id.split('--').includes(part));
    return isNear || (isKin && scope.previous.has(before.id))
      ? editCost(id, before.id) + Number(!isNear) + Number(!isKin)
      : Infinity;
  });
  const renamed: OwnResult[] = [];
  for (const [now, before] of pairs) {
    const result = await scope.runAs(now, before.id);
    if (!result) continue;
    // An export of something else says that this is no rename. The rung's own capture is then put back.
    if (result.code === 'reference-mismatch') renamed.push((await scope.runAs(now, now.id)) ?? now);
    else renamed.push({ ...result, renamedFrom: { id: before.id, same: !!result.pass } });
  }
  return renamed;
}

async function findRenamedBaselines(
  project: Project,
  fresh: OwnResult[],
  scope: RenameScope,
  findUnused: (system: System) => Unused[] | Promise<Unused[]>,
): Promise<OwnResult[]> {
  const folderOf = ({ id }: OwnResult): RungFolder => new RungFolder(project, id);
  const [first] = fresh;
  const unused = first ? await findUnused(folderOf(first).readCapture(first).shot.facts.system) : [];
  if (!unused.length) return [];

  const pictures = fresh.map((result) => {
    const { png, facts } = folderOf(result).readCapture(result).shot;
    const hash = digest(png);
    return {
      result,
      id: result.id,
      hash,
      size: sizeOfPng(png),
      background: facts.background,
      elements: signatures(facts.elements),
    };
  });
  const renamed: OwnResult[] = [];
  const pairs = pairUp(pictures, unused, (now, before) =>
    mayInherit(now.result, before.id, scope) ? costOf(now, before) : isSame(now, before) ? 1 : Infinity,
  );
  for (const [now, before] of pairs) {
    const renamedFrom = { id: before.id, same: isSame(now, before) };
    // A stored baseline is moved first. A base has nothing to move, so an equal capture passes at once.
    const waitsForMove = renamedFrom.same && !now.result.against;
    renamed.push({
      ...(waitsForMove ? now.result : await runStored(project, now.result, before.lookup)),
      renamedFrom,
    });
  }
  return renamed;
}

const isNew = (result: OwnResult): boolean =>
  result.code === 'no-reference' && result.source !== 'native' && !isBrokenInBase(result);

/**
 * Finds new rungs whose references are unused ones under another name. Unless a capture equals such a baseline, it is
 * judged against it, so that a rename cannot hide a change. Returns the results that this changes.
 */
export async function findRenames(project: Project, results: OwnResult[], scope: RenameScope): Promise<OwnResult[]> {
  const fresh = results.filter(isNew);
  if (!fresh.length) return [];
  const { base } = scope;
  const stored = await findRenamedBaselines(
    project,
    fresh.filter(({ against }) => !against),
    scope,
    (system) => unusedBaselines(project, system, scope.isUsed),
  );
  const ofBase = fresh.filter(({ against }) => against);
  const baselines = [
    ...stored,
    ...(base ? await findRenamedBaselines(project, ofBase, scope, () => unusedInBase(base, scope.isUsed)) : []),
  ];
  const taken = new Set(baselines.flatMap(({ id, renamedFrom }) => [id, renamedFrom?.id]));
  const isUsed = (id: string): boolean => taken.has(id) || scope.isUsed(id);
  return [
    ...baselines,
    ...(await findRenamedDesigns(
      project,
      fresh.filter(({ id }) => !taken.has(id)),
      results,
      { ...scope, isUsed },
    )),
  ];
}
