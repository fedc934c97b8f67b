import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { distance as editDistance } from 'fastest-levenshtein';
import { globSync } from 'tinyglobby';
import { pairUp } from '../compare/layers/pairs';
import { sameSize } from '../image/pixels';
import { isPng, sizeOfPng } from '../image/png';
import type { ElementFacts } from '../model/capture';
import type { System } from '../model/config';
import type { Size } from '../model/geometry';
import type { OwnResult } from '../model/run-state';
import { signOff, storedStyles } from '../model/stored';
import { readable } from '../project/bounds';
import { digest, fileNameOf } from '../project/names';
import type { Project } from '../project/project';
import { readCache } from '../project/read';
import { baselineFiles } from '../references/paths';
import { RungFolder } from '../verdict/rung-folder';
import { runStored } from './run-rung';

/** The share of their elements that two captures must have in common to resemble each other. */
const RESEMBLANCE = 0.6;

interface Picture {
  id: string;
  hash: string;
  size: Size;
  background?: string;
  elements: string[];
}

const signatures = (elements: ElementFacts[] = []): string[] =>
  elements.slice(2).flatMap(({ name, text }) => (text ? [name, text] : [name]));

function unusedBaselines(project: Project, system: System, isUsed: (id: string) => boolean): Picture[] {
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
      },
    ];
  });
}

const isSame = (a: Picture, b: Picture): boolean =>
  a.hash === b.hash && (b.background ?? a.background) === a.background;

/** The lower, the likelier that `now` is `before` under another name. */
function costOf(now: Picture, before: Picture): number {
  const names = editDistance(now.id, before.id) / Math.max(now.id.length, before.id.length);
  if (isSame(now, before)) return names;
  const known = new Set(before.elements);
  const shared =
    now.elements.filter((signature) => known.has(signature)).length /
    Math.max(1, now.elements.length, before.elements.length);
  const isNear = (side: keyof Size): boolean => Math.abs(now.size[side] - before.size[side]) <= before.size[side] / 4;
  const resembles =
    known.size && now.elements.length
      ? shared >= RESEMBLANCE && isNear('width') && isNear('height')
      : sameSize(now.size, before.size);
  return resembles ? 3 - shared + names / 2 : Infinity;
}

/**
 * Finds new rungs that are unused baselines under another name. One that only resembles its baseline is judged against
 * it, so that a rename cannot hide a change. Returns the results that this changes.
 */
export async function findRenames(
  project: Project,
  results: OwnResult[],
  isUsed: (id: string) => boolean,
): Promise<OwnResult[]> {
  const fresh = results.filter(({ code, source }) => code === 'no-reference' && source !== 'native');
  const folderOf = ({ id }: OwnResult): RungFolder => new RungFolder(project, id);
  const [first] = fresh;
  const unused = first ? unusedBaselines(project, folderOf(first).readCapture(first).facts.system, isUsed) : [];
  if (!unused.length) return [];

  const pictures = fresh.map((result) => {
    const { hash, png, facts } = folderOf(result).readCapture(result);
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
  for (const [now, before] of pairUp(pictures, unused, costOf)) {
    const renamedFrom = { id: before.id, same: isSame(now, before) };
    renamed.push({
      ...(renamedFrom.same ? now.result : await runStored(project, now.result, before.id)),
      renamedFrom,
      judgedWith: undefined,
    });
  }
  return renamed;
}
