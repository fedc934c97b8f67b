import { published } from '../../explain/element-names';
import type { Screenshot } from '../../model/capture';
import { digest } from '../../project/names';
import type { Project } from '../../project/project';
import type { References } from '../../references/find';
import { differenceIn } from '../../verdict/decide';
import { RungFolder } from '../../verdict/rung-folder';
import type { Reading, Subject } from '../compare-stage';
import { explain } from '../explain-stage';
import { comparisonKey } from '../result';
import { Trials } from '../trials';
import { accountOf, limited, type Account } from './account';
import { listDifferences, scopeOf } from './list';
import { partition } from './partition';

/** Lists what differs in a rung, and holds that against the differences that are known. */
export async function accountFor(
  project: Project,
  subject: Subject & Screenshot,
  references: References,
  reading: Reading,
): Promise<Account> {
  const { chosen, known = [] } = references;
  if (!chosen) return { changes: [] };
  const difference = differenceIn(reading.measured);
  if (!difference || chosen.kind === 'hint') {
    const changes = await explain(subject, reading, new Trials(project.config, subject, chosen));
    return { changes: limited(changes.map(published)), accounted: !changes.length || undefined };
  }
  const folder = new RungFolder(project, subject.rung.id);
  const key = comparisonKey(project, subject.rung, subject, references);
  // A stored capture has no page to try things in, so what the live one showed is kept.
  let listing = subject.live ? undefined : folder.readListing();
  if (listing?.key !== key) {
    const differences = await listDifferences(project, subject, reading, chosen, known);
    folder.saveListing((listing = { key, capture: digest(subject.png), ...scopeOf(chosen), differences }));
  }
  const account = accountOf(await partition(listing, known));
  // Where an export of something else differs says nothing of the UI.
  return difference.code === 'reference-mismatch' && !account.known ? { changes: [] } : account;
}
