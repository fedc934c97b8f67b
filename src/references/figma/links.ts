import { figmaLink, nodeOfLink, parseFigmaLink, type FigmaNode } from '../../model/figma-link';
import { groupBy } from '../../model/group';
import type { Rung } from '../../model/rung';
import type { LinkRecord } from '../../model/stored';
import { fittingVariants, wishOf } from '../../plan/sets/fit';
import type { Project } from '../../project/project';
import { readLinkRecord } from '../../project/synced';
import { readVariables } from '../variables/store';
import { readSyncState } from './sync-state';

/** What a rung's Figma link comes to, from what has been synced. */
export type Linked =
  | { kind: 'frame'; node: FigmaNode; variant?: string }
  | { kind: 'page'; record: LinkRecord }
  | { kind: 'no-fit'; record: LinkRecord; fitting: LinkRecord['variants'] };

export const linkOf = ({ figmaUrl, rules }: Rung): FigmaNode | undefined => nodeOfLink(figmaUrl ?? rules.sharedLink);

export function resolveLink(project: Project, rung: Rung): Linked | undefined {
  const node = linkOf(rung);
  const record = node && readLinkRecord(project, node);
  if (!node || !record) return node && rung.figmaUrl ? { kind: 'frame', node } : undefined;
  if (record.kind === 'page') return { kind: 'page', record };
  const fitting = rung.cell
    ? record.variants.filter(({ name }) => name === rung.cell?.variant).slice(0, 1)
    : fittingVariants(record.variants, record.defaults, wishOf(rung));
  const [only, ...others] = fitting;
  return only && !others.length
    ? { kind: 'frame', node: { ...node, node: only.node }, variant: only.name }
    : { kind: 'no-fit', record, fitting };
}

export interface SetFit {
  name: string;
  /** The variants that no rung shows. */
  uncovered: string[];
  /** The rungs that fit no variant, or several. */
  unfitted: string[];
}

export function coverageOfSets(project: Project, rungs: Rung[]): SetFit[] {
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
        uncovered: (linked.some(({ rules }) => rules.hasEveryVariant) ? [] : record.variants)
          .map(({ name }) => name)
          .filter((name) => !chosen.some(({ variant }) => variant === name)),
        unfitted: chosen.filter(({ variant, isThemed }) => !variant && !isThemed).map(({ id }) => id),
      },
    ];
  });
}

/** The published components of the linked files that no rung links to, as far as sync could list them. */
export function unlinkedComponents(
  project: Project,
  rungs: Pick<Rung, 'figmaUrl'>[],
): { name: string; link: string }[] {
  const links = rungs.flatMap(({ figmaUrl }) => nodeOfLink(figmaUrl) ?? []);
  return [...groupBy(links, ({ file }) => [file])].flatMap(([file, own]) => {
    const linked = new Set(own.map(({ node }) => node));
    return (readSyncState(project, file)?.published ?? [])
      .filter(({ node, variants = [] }) => ![node, ...variants].some((one) => linked.has(one)))
      .map(({ name, node }) => ({ name, link: figmaLink({ file, node }) }));
  });
}
