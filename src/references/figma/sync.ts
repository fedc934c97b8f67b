import { existsSync } from 'node:fs';
import type { Code } from '../../model/codes';
import type { ChangelogEntry } from '../../model/design-change';
import { GateError, type Problem } from '../../model/errors';
import { figmaLink, parseFigmaLink, type FigmaNode } from '../../model/figma-link';
import { groupBy } from '../../model/group';
import type { Rung } from '../../model/rung';
import { store } from '../../project/bounds';
import type { Project } from '../../project/project';
import { readText } from '../../project/read';
import { changelogOf } from '../../wording/changelog';
import { problemOf } from '../../wording/errors/run';
import { noVariantFits } from '../../wording/links';
import { frameNotesFile } from '../paths';
import { readVariables } from '../variables/store';
import { FigmaClient } from './client';
import { coverageOfSets, linkOf, resolveLink, type SetFit } from './links';
import { FileSync, type Cost, type NodeOutcome, type SyncMode } from './sync-file';
import { frameNotes, GENERATED_MARK } from './values';

export interface SyncOptions extends SyncMode {
  dryRun?: boolean;
}

export interface SyncReport {
  rungs: ({ id: string } & (NodeOutcome | { state: 'pending' }))[];
  /** For each linked component set, what its stories and variants lack of each other. */
  sets: SetFit[];
  /** What has changed in the designs, by cause. */
  changes: ChangelogEntry[];
  files: number;
  requests: number;
  /** What a sync would cost, in API requests. */
  cost: Cost;
  /** What ended the sync early. */
  stopped?: Problem;
}

/** A fault of one file, which leaves the others to be synced. */
const FILE_FAULTS: Code[] = ['figma-no-file', 'figma-no-export', 'figma-failed'];

function writeFrameNotes(project: Project, id: string, notes: string): void {
  const file = frameNotesFile(project, id);
  const before = existsSync(file) ? readText(file) : GENERATED_MARK;
  if (before.startsWith(GENERATED_MARK) && before !== notes) store(project, file, notes);
}

function linksOf(rungs: Rung[]): { linked: ({ rung: Rung } & FigmaNode)[]; unusable: SyncReport['rungs'] } {
  const found: ReturnType<typeof linksOf> = { linked: [], unusable: [] };
  for (const rung of rungs) {
    const { id, figmaUrl } = rung;
    const shared = linkOf(rung);
    try {
      const node = figmaUrl ? parseFigmaLink(figmaUrl) : shared;
      if (node) found.linked.push({ rung, ...node });
    } catch (error) {
      found.unusable.push({ id, state: 'failed', why: problemOf(error).text });
    }
  }
  return found;
}

/** Sync writes a damaged record anew. */
function unlessDamaged<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof GateError) return undefined;
    throw error;
  }
}

/** The rungs by the link of each frame, as the files are now. */
const storiesByFrame = <One extends { rung: Rung } & FigmaNode>(project: Project, linked: One[]): Map<string, One[]> =>
  groupBy(linked, (one) => {
    const resolved = unlessDamaged(() => resolveLink(project, one.rung));
    return [...new Set([one, ...(resolved?.kind === 'frame' ? [resolved.node] : [])].map(figmaLink))];
  });

export async function syncFigma(project: Project, rungs: Rung[], options: SyncOptions): Promise<SyncReport> {
  const { linked, unusable } = linksOf(rungs);
  const nodesOf = (file: string): string[] => [
    ...new Set(linked.filter((link) => link.file === file).map(({ node }) => node)),
  ];
  const files = new Map(
    [...new Set(linked.map(({ file }) => file))].map((file) => [
      file,
      new FileSync(project, file, nodesOf(file), options),
    ]),
  );
  const costs = [...files.values()].map((sync) => sync.cost());
  const total = (key: keyof Cost): number => costs.reduce((sum, one) => sum + one[key], 0);
  const cost = { least: total('least'), most: total('most'), frames: total('frames'), unseen: total('unseen') };
  const before = storiesByFrame(project, linked);
  const client = new FigmaClient(options.onNotice);

  let stopped: Problem | undefined;
  for (const [file, sync] of options.dryRun ? [] : files) {
    try {
      await sync.run(client);
    } catch (error) {
      if (error instanceof GateError && FILE_FAULTS.includes(error.code)) {
        for (const node of nodesOf(file))
          if (!sync.outcomes.has(node)) sync.outcomes.set(node, { state: 'failed', why: error.message });
      } else stopped = problemOf(error);
    }
    // A token can be refused for one file and not for another.
    if (stopped && stopped.code !== 'figma-token') break;
  }
  await client.close();

  const hasVariables = readVariables(project).all.length > 0;
  const outcomes = linked.flatMap(({ rung, file, node }): SyncReport['rungs'] => {
    const sync = files.get(file);
    const own = sync?.outcomes.get(node);
    const resolved = own?.state === 'failed' ? undefined : resolveLink(project, rung);
    if (!resolved && !rung.figmaUrl) return [];
    // The variables may serve a later mode that the set does not have.
    if (resolved?.kind === 'no-fit' && rung.rules.first && hasVariables) return [];
    if (resolved?.kind === 'no-fit' && own)
      return [{ id: rung.id, state: 'skipped', why: noVariantFits(resolved.record, resolved.fitting) }];
    const frame = resolved?.kind === 'frame' ? resolved.node.node : node;
    const record = options.dryRun || options.check ? undefined : sync?.recordOf(frame);
    if (record && !rung.cell) writeFrameNotes(project, rung.id, frameNotes(record));
    return [{ id: rung.id, ...(sync?.outcomes.get(frame) ?? { state: 'pending' }) }];
  });
  const after = storiesByFrame(project, linked);
  const changed = [...files].flatMap(([file, sync]) =>
    [...sync.changed].map(([node, design]) => {
      const users = [before, after].flatMap((byFrame) => byFrame.get(figmaLink({ file, node })) ?? []);
      const { of = node, ...rest } = design;
      return { ...rest, link: figmaLink({ file, node: of }), stories: users.map(({ rung }) => rung.base) };
    }),
  );
  return {
    rungs: [...outcomes, ...unusable],
    sets: coverageOfSets(project, rungs),
    changes: changelogOf(changed),
    files: files.size,
    requests: client.requests,
    cost,
    stopped,
  };
}
