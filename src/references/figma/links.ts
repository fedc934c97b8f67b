import { existsSync } from 'node:fs';
import { GateError } from '../../model/errors';
import { figmaLink, parseFigmaLink, type FigmaNode } from '../../model/figma-link';
import { groupBy } from '../../model/group';
import type { Rung } from '../../model/rung';
import { linkRecord, type LinkRecord } from '../../model/stored';
import { readable } from '../../project/bounds';
import type { Project } from '../../project/project';
import { readRecord } from '../../project/read';
import { syncedFiles } from '../paths';
import { readVariables } from '../variables/store';
import { fittingVariants, wishOf } from './variants';

/** What a rung's Figma link comes to, from what has been synced. */
export type Linked =
  | { kind: 'frame'; node: FigmaNode; variant?: string }
  | { kind: 'page'; record: LinkRecord }
  | { kind: 'no-fit'; record: LinkRecord; fitting: LinkRecord['variants'] };

/** Undefined for a link that is not Figma's, which sync reports. */
export function nodeOfLink(link: string | undefined): FigmaNode | undefined {
  try {
    return link ? parseFigmaLink(link) : undefined;
  } catch (error) {
    if (error instanceof GateError) return undefined;
    throw error;
  }
}

export function readLinkRecord(project: Project, node: FigmaNode): LinkRecord | undefined {
  const file = syncedFiles(project, node).link;
  return existsSync(file) ? readRecord(readable(project, file), linkRecord, 'reference-unreadable') : undefined;
}

export const linkOf = ({ figmaUrl, rules }: Rung): FigmaNode | undefined => nodeOfLink(figmaUrl ?? rules.sharedLink);

export function resolveLink(project: Project, rung: Rung): Linked | undefined {
  const node = linkOf(rung);
  const record = node && readLinkRecord(project, node);
  if (!node || !record) return node && rung.figmaUrl ? { kind: 'frame', node } : undefined;
  if (record.kind === 'page') return { kind: 'page', record };
  const fitting = fittingVariants(record.variants, record.defaults, wishOf(rung));
  const [only, ...others] = fitting;
  return only && !others.length
    ? { kind: 'frame', node: { ...node, node: only.node }, variant: only.name }
    : { kind: 'no-fit', record, fitting };
}

export interface SetCoverage {
  name: string;
  /** The variants that no rung shows. */
  uncovered: string[];
  /** The rungs that fit no variant, or several. */
  unfitted: string[];
}

export function coverageOfSets(project: Project, rungs: Rung[]): SetCoverage[] {
  // The variables may serve a later mode that the set does not have.
  const hasVariables = readVariables(project).all.length > 0;
  const bySet = groupBy(rungs, (rung) => [linkOf(rung) ?? []].flat().map(figmaLink));
  return [...bySet].flatMap(([link, linked]) => {
    const record = readLinkRecord(project, parseFigmaLink(link));
    if (record?.kind !== 'set') return [];
    const chosen = linked.map((rung) => {
      const resolved = resolveLink(project, rung);
      return {
        id: rung.id,
        isThemed: hasVariables && !!rung.rules.first,
        variant: resolved?.kind === 'frame' ? resolved.variant : undefined,
      };
    });
    return [
      {
        name: record.name,
        uncovered: record.variants
          .map(({ name }) => name)
          .filter((name) => !chosen.some(({ variant }) => variant === name)),
        unfitted: chosen.filter(({ variant, isThemed }) => !variant && !isThemed).map(({ id }) => id),
      },
    ];
  });
}
