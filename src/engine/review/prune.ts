import { join } from 'node:path';
import { groupBy } from '../../model/group';
import type { StoredRun } from '../../model/run-state';
import type { Rung } from '../../model/rung';
import type { Gone } from '../../model/verdict';
import { baseCommitOf } from '../../project/base';
import { ReferenceFiles } from '../../project/impact/reference-files';
import { findStale } from '../../project/impact/stale';
import { withLock } from '../../project/lock';
import type { Project } from '../../project/project';
import type { Edit } from '../../project/transaction';
import { acceptancesIn, readAllAcceptances } from '../../references/accepted';
import { readAllKnown, removingEdits, writingEdits } from '../../references/known';
import { unusedReferences } from '../../references/unused';
import { previousRun, writeVerdict } from '../../verdict/verdict-file';
import { keyOfEntry } from '../known/partition';
import { caughtUpHistory } from '../moved/caught-up';
import { write } from './history';

export interface Pruned {
  unused: string[];
  gone: Gone[];
  /** Files that no rung uses, and that are kept as a new rung may be theirs under another name. */
  renamed: string[];
  /** Known differences were not looked at, as the last run is partial or out of date. */
  unchecked: boolean;
}

function goneEdits(project: Project, gone: Gone[]): Edit[] {
  const keys = new Set(gone.map(({ entry }) => entry));
  const pictures = gone.filter(({ entry }) => !entry).flatMap(({ record }) => [record, record.replace(/json$/, 'png')]);
  return [
    ...pictures.map((path): Edit => [join(project.root, path), undefined]),
    ...readAllKnown(project).flatMap((record) => {
      const differences = record.differences.filter((entry) => !keys.has(keyOfEntry(record, entry)));
      if (differences.length === record.differences.length) return [];
      return [
        ...removingEdits(project, record),
        ...(differences.length ? writingEdits(project, { ...record, differences }) : []),
      ];
    }),
  ];
}

/** What was gone bore on no result. */
function restamped(project: Project, { results }: StoredRun): StoredRun['results'] {
  const references = new ReferenceFiles(project);
  return results.map((result) => references.stamp(result));
}

function isCurrent(project: Project, run: StoredRun, rungs: Rung[]): boolean {
  const ran = new Set([...run.results.map(({ id }) => id), ...(run.leftOut ?? [])]);
  return !findStale(project, run).size && rungs.every(({ id, base }) => ran.has(id) || ran.has(base));
}

/** Those that the base holds, or whose image it shows. Where nothing names a base, each is held against its own. */
function spentAcceptances(project: Project, run: StoredRun | undefined): string[] {
  const named = run?.against ? run.against.ref : project.config.against;
  const shown = new Set(
    run?.results.flatMap(({ id, against, reference }) => (against ? `${id} ${reference?.hash}` : [])),
  );
  return [...groupBy(readAllAcceptances(project), ({ against }) => [named ?? against ?? ''])].flatMap(([ref, all]) => {
    const base = ref ? baseCommitOf(project, ref) : undefined;
    const held = new Set(base && acceptancesIn(project, base.commit));
    return all
      .filter(({ path, id, from, to }) => held.has(path) || (from !== to && shown.has(`${id} ${to}`)))
      .map(({ path }) => path);
  });
}

/** Lists the references that none of `rungs` uses and the known differences that are gone, and may delete them. */
export function prune(project: Project, rungs: Rung[], isDeleting: boolean): Promise<Pruned> {
  return withLock(project, () => {
    const run = previousRun(project);
    const planned = new Map(rungs.map((rung) => [rung.id, rung]));
    const formers = (run?.results ?? []).flatMap(({ id, renamedFrom }) => {
      const rung = planned.get(id);
      return rung && renamedFrom ? [{ ...rung, id: renamedFrom.id }] : [];
    });
    const current = run && isCurrent(project, run, rungs) ? run : undefined;
    const spent = [...spentAcceptances(project, run), ...(current ? caughtUpHistory(project, current.results) : [])];
    const unused = unusedReferences(project, [...rungs, ...formers], spent);
    const renamed = formers.length ? unusedReferences(project, rungs).filter((path) => !unused.includes(path)) : [];
    const gone = current?.gone;
    const pruned = { unused, renamed, gone: gone ?? [], unchecked: !gone && readAllKnown(project).length > 0 };
    if (!isDeleting) return pruned;
    const edits = [
      ...goneEdits(project, pruned.gone),
      ...unused.map((path): Edit => [join(project.root, path), undefined]),
    ];
    if (edits.length) write(project, [{ kind: 'prune', id: '', base: '', story: null, edits }]);
    if (run && edits.length)
      writeVerdict(project, {
        ...run,
        results: gone ? restamped(project, run) : run.results,
        unused: run.unused && renamed,
        gone: gone && [],
      });
    return pruned;
  });
}
