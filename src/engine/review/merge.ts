import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { GateError } from '../../model/errors';
import type { OwnResult, StoredRun } from '../../model/run-state';
import type { Verdict } from '../../model/verdict';
import { store } from '../../project/bounds';
import { currentCiRun } from '../../project/ci';
import { withLock } from '../../project/lock';
import { posixPath, type Project } from '../../project/project';
import { discardReports } from '../../report/files';
import { RungFolder } from '../../verdict/rung-folder';
import { outputIn, requireRun, writeVerdict } from '../../verdict/verdict-file';

interface Part {
  folder: string;
  run: StoredRun;
}

function checkParts(parts: Part[]): void {
  const [first] = parts;
  const mismatch = (text: string): GateError => new GateError('bad-shards', text);
  for (const {
    folder,
    run: { shard, head, against },
  } of parts) {
    if (!shard) throw mismatch(`${folder} is not the output of a shard. Run each job with --shard i/n.`);
    if (head !== first?.run.head)
      throw mismatch(
        `${folder} is from the commit ${head} and ${first?.folder} from ${first?.run.head}. Run every shard on one commit.`,
      );
    if (against?.name !== first.run.against?.name)
      throw mismatch(
        `${folder} was compared with ${against?.name ?? 'stored baselines'} and ${first.folder} with ${first.run.against?.name ?? 'stored baselines'}. Give every shard the same --against.`,
      );
    if (shard.total !== first.run.shard?.total)
      throw mismatch(
        `${folder} is one of ${shard.total} shards and ${first.folder} one of ${first.run.shard?.total}. Merge the shards of one run.`,
      );
  }
  const total = first?.run.shard?.total ?? 0;
  for (let index = 1; index <= total; index++) {
    const copies = parts.filter(({ run }) => run.shard?.index === index).length;
    if (copies !== 1)
      throw mismatch(
        `shard ${index}/${total} is ${copies ? 'there more than once' : 'missing'}. Give the output folder of each shard once.`,
      );
  }
}

function copyRungs(project: Project, { folder, run }: Part): OwnResult[] {
  return run.results.map((rung) => {
    const [from, to] = [new RungFolder(project, rung.id, join(folder, 'rungs')), new RungFolder(project, rung.id)];
    const files =
      existsSync(from.path) && from.path !== to.path
        ? readdirSync(from.path, { withFileTypes: true }).filter((entry) => entry.isFile())
        : [];
    for (const { name } of files) store(project, to.file(name), readFileSync(from.file(name)));
    return {
      ...rung,
      images: Object.fromEntries(
        Object.keys(rung.images).map((name) => [name, posixPath(project.output, to.file(`${name}.png`))]),
      ),
    };
  });
}

/** Joins the output folders of shards into the project's own, with the ladder applied across them. */
export function merge(project: Project, folders: string[]): Promise<Verdict> {
  return withLock(project, () => {
    discardReports(project);
    let parts: Part[];
    try {
      parts = folders.map((folder) => ({
        folder: resolve(folder),
        run: requireRun(outputIn(resolve(folder))),
      }));
      checkParts(parts);
    } catch (error) {
      // The output folder may itself be a shard, whose verdict must not be lost.
      if (error instanceof GateError && !folders.some((folder) => resolve(folder) === project.output))
        writeVerdict(project, { head: null, results: [], errors: [{ code: error.code, text: error.message }] });
      throw error;
    }
    const runs = parts.map(({ run }) => run);
    const rungs = new Map(parts.flatMap((part) => copyRungs(project, part)).map((rung) => [rung.id, rung]));
    const taken = new Set([...rungs.values()].map(({ base }) => base));
    const leftOut = runs
      .flatMap((run) => run.leftOut ?? [])
      .filter((id) => !taken.has(id))
      .sort();
    const snapshots = Object.fromEntries(runs.flatMap(({ sources }) => Object.entries(sources?.snapshots ?? {})));
    const against = runs[0]?.against;
    const removed = [...new Set(runs.flatMap((run) => run.against?.removed ?? []))].sort();
    return writeVerdict(project, {
      against: against && { ...against, removed },
      head: runs[0]?.head ?? null,
      results: [...rungs.values()],
      errors: runs.flatMap(({ errors }) => errors),
      waiver: runs.every(({ waiver }) => waiver) ? runs[0]?.waiver : undefined,
      leftOut: leftOut.length ? leftOut : undefined,
      policy: runs[0]?.policy,
      ciRun: currentCiRun(),
      sources: { snapshots, importers: runs[0]?.sources?.importers },
    });
  });
}
