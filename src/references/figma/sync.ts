import { existsSync } from 'node:fs';
import type { Code } from '../../model/codes';
import { GateError, type Problem } from '../../model/errors';
import { parseFigmaLink, type FigmaNode } from '../../model/figma-link';
import type { Rung } from '../../model/rung';
import { store } from '../../project/bounds';
import type { Project } from '../../project/project';
import { readText } from '../../project/read';
import { problemOf } from '../../wording/errors/run';
import { noVariantFits } from '../../wording/links';
import { frameNotesFile } from '../paths';
import { readVariables } from '../variables/store';
import { FigmaClient } from './client';
import { coverageOfSets, linkOf, resolveLink, type SetCoverage } from './links';
import { FileSync, type Cost, type NodeOutcome } from './sync-file';
import { frameNotes, GENERATED_MARK } from './values';

export interface SyncOptions {
  force?: boolean;
  dryRun?: boolean;
  onNotice(text: string): void;
}

export interface SyncReport {
  rungs: ({ id: string } & (NodeOutcome | { state: 'pending' }))[];
  /** For each linked component set, what its stories and variants lack of each other. */
  sets: SetCoverage[];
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

export async function syncFigma(project: Project, rungs: Rung[], options: SyncOptions): Promise<SyncReport> {
  const { linked, unusable } = linksOf(rungs);
  const nodesOf = (file: string): string[] => [
    ...new Set(linked.filter((link) => link.file === file).map(({ node }) => node)),
  ];
  const files = new Map(
    [...new Set(linked.map(({ file }) => file))].map((file) => [
      file,
      new FileSync(project, file, nodesOf(file), !!options.force),
    ]),
  );
  const costs = [...files.values()].map((sync) => sync.cost());
  const total = (key: keyof Cost): number => costs.reduce((sum, one) => sum + one[key], 0);
  const cost = { least: total('least'), most: total('most'), frames: total('frames'), unseen: total('unseen') };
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
    const record = options.dryRun ? undefined : sync?.recordOf(frame);
    if (record) writeFrameNotes(project, rung.id, frameNotes(record));
    return [{ id: rung.id, ...(sync?.outcomes.get(frame) ?? { state: 'pending' }) }];
  });
  return {
    rungs: [...outcomes, ...unusable],
    sets: coverageOfSets(project, rungs),
    files: files.size,
    requests: client.requests,
    cost,
    stopped,
  };
}
