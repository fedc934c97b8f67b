import { join } from 'node:path';
import { groupBy } from '../model/group';
import type { Verdict } from '../model/verdict';
import { posixPath, type Project } from '../project/project';
import { printable } from '../wording/escape';
import { placeOf } from '../wording/notes';
import { listSome } from '../wording/words';

/** GitHub shows no more errors than this for one step. */
const MAX_ANNOTATIONS = 10;

export const commandData = (text: string): string => printable(text).replace(/[%\r\n]/g, encodeURIComponent);
const property = (text: string): string => commandData(text).replace(/[:,]/g, encodeURIComponent);

/** The commands that make GitHub Actions mark each line to edit in the diff, the widest first. None elsewhere. */
export function annotationsOf({ root, repository }: Project, { rungs, waiver }: Verdict): string[] {
  if (process.env.GITHUB_ACTIONS !== 'true' || waiver) return [];
  const placed = rungs
    .filter(({ pass, stale }) => pass === false && !stale)
    .flatMap(({ id, notes }) => notes.flatMap(({ text, source }) => (source ? [{ id, text, source }] : [])));
  return [...groupBy(placed, ({ source }) => [placeOf(source)]).values()]
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_ANNOTATIONS)
    .map((all) => {
      const [{ text, source }] = all;
      const title = `Design Gate: ${listSome([...new Set(all.map(({ id }) => id))])}`;
      return `::error file=${property(posixPath(repository, join(root, source.file)))},line=${source.line},title=${property(title)}::${commandData(text)}`;
    });
}
