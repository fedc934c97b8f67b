import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { GateError } from '../model/errors';
import type { Verdict } from '../model/verdict';
import { store } from '../project/bounds';
import { withLock } from '../project/lock';
import { posixPath, type Project } from '../project/project';
import { RungFolder } from '../record/rung-folder';
import { requireVerdict, writeVerdict } from '../record/verdict-file';

interface Part {
  folder: string;
  verdict: Verdict;
}

function checkParts(parts: Part[]): void {
  const [first] = parts;
  const mismatch = (text: string): GateError => new GateError('bad-shards', text);
  for (const {
    folder,
    verdict: { shard, head },
  } of parts) {
    if (!shard) throw mismatch(`${folder} is not the output of a shard. Run each job with --shard i/n.`);
    if (head !== first?.verdict.head)
      throw mismatch(
        `${folder} is from the commit ${head} and ${first?.folder} from ${first?.verdict.head}. Run every shard on one commit.`,
      );
    if (shard.total !== first.verdict.shard?.total)
      throw mismatch(
        `${folder} is one of ${shard.total} shards and ${first.folder} one of ${first.verdict.shard?.total}. Merge the shards of one run.`,
      );
  }
  const total = first?.verdict.shard?.total ?? 0;
  for (let index = 1; index <= total; index++) {
    const copies = parts.filter(({ verdict }) => verdict.shard?.index === index).length;
    if (copies !== 1)
      throw mismatch(
        `shard ${index}/${total} is ${copies ? 'there more than once' : 'missing'}. Give the output folder of each shard once.`,
      );
  }
}

function copyRungs(project: Project, { folder, verdict }: Part): Verdict['rungs'] {
  return verdict.rungs.map((rung) => {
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
    let parts: Part[];
    try {
      parts = folders.map((folder) => ({
        folder: resolve(folder),
        verdict: requireVerdict(join(resolve(folder), 'verdict.json')),
      }));
      checkParts(parts);
    } catch (error) {
      // The output folder may itself be a shard, whose verdict must not be lost.
      if (error instanceof GateError && !folders.some((folder) => resolve(folder) === project.output))
        writeVerdict(project, { head: null, rungs: [], errors: [{ code: error.code, text: error.message }] });
      throw error;
    }
    const verdicts = parts.map(({ verdict }) => verdict);
    const rungs = new Map(parts.flatMap((part) => copyRungs(project, part)).map((rung) => [rung.id, rung]));
    const snapshots = Object.fromEntries(verdicts.flatMap(({ sources }) => Object.entries(sources?.snapshots ?? {})));
    return writeVerdict(project, {
      head: verdicts[0]?.head ?? null,
      rungs: [...rungs.values()],
      errors: verdicts.flatMap(({ errors }) => errors),
      waiver: verdicts.every(({ waiver }) => waiver) ? verdicts[0]?.waiver : undefined,
      policy: verdicts[0]?.policy,
      sources: { snapshots, importers: verdicts[0]?.sources?.importers },
    });
  });
}
