import type { Screenshot } from '../model/capture';
import type { Rung } from '../model/rung';
import { digest } from '../project/names';
import { buildId } from '../project/package-files';
import type { Project } from '../project/project';
import type { References } from '../references/find';

/** A capture that has been stored and read again has its keys in the schema's order. */
const withSortedKeys = (_key: string, value: unknown): unknown =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

export const keyOf = (parts: unknown[]): string => digest(JSON.stringify(parts, withSortedKeys));

/** All that a comparison is made from, but for the capture's elements. */
function comparedParts({ config }: Project, rung: Rung, { png, facts }: Screenshot, references: References): unknown[] {
  const { elements: _elements, fallbackFonts: _fonts, findings: _findings, ...seen } = facts;
  const { chosen, exported } = references;
  const reference = [chosen?.kind, chosen?.hash, chosen?.kind === 'baseline' && chosen.record];
  const design = exported && [exported.hash, exported.layers, exported.image.scale, exported.image.scaleFrom];
  return [buildId(), digest(png), rung, seen, reference, design, config.regions, config.layers];
}

/** Changes when anything that the list of differences depends on does. A stored capture has the live one's. */
export const comparisonKey = (...given: Parameters<typeof comparedParts>): string => keyOf(comparedParts(...given));

/** Changes when anything that a live capture's judgement depends on does, but for the project's source files. */
export function judgementKey(project: Project, rung: Rung, shot: Screenshot, references: References): string {
  const { facts, behind } = shot;
  const { chosen, known } = references;
  const more =
    chosen?.kind === 'baseline' ? chosen.readElements() : [chosen?.theme, chosen?.stylesOnly, chosen?.changed];
  const page = [facts.elements, facts.fallbackFonts, behind && digest(behind)];
  return digest(JSON.stringify([comparedParts(project, rung, shot, references), page, more, known]));
}
