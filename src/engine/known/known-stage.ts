import { byWeight, published } from '../../explain/element-names';
import type { Screenshot } from '../../model/capture';
import { digest } from '../../project/names';
import type { Project } from '../../project/project';
import type { References } from '../../references/find';
import { differenceIn } from '../../verdict/decide';
import { RungFolder } from '../../verdict/rung-folder';
import { compareWithReference } from '../compare-stage';
import type { Reading, Subject } from '../reading';
import { prove } from '../prove/prove';
import { Prover } from '../prove/prover';
import { comparisonKey } from '../result';
import { accountOf, limited, type Account } from './account';
import { listDifferences, scopeOf } from './list';
import { partition } from './partition';

/** Proves what a comparison proposes, and holds the differences against those that are known. */
export async function proveDifferences(
  project: Project,
  subject: Subject & Screenshot,
  references: References,
  proposed: Reading,
): Promise<{ reading: Reading; account: Account }> {
  const { chosen, known = [] } = references;
  if (!chosen) return { reading: proposed, account: { changes: [] } };
  // A hint, and regions with their rule off, decide nothing and are still described.
  if (!differenceIn(proposed.measured) || chosen.kind === 'hint') {
    const { proved, left } = await prove(new Prover(project.config, subject, proposed, chosen));
    const changes = limited(byWeight([...left, ...proved]).map(published));
    return { reading: proposed, account: { changes, accounted: !changes.length || undefined } };
  }
  const folder = new RungFolder(project, subject.rung.id);
  const key = comparisonKey(project, subject.rung, subject, references);
  // A stored capture has no page to try things in, so what the live one showed is kept.
  let listing = subject.live ? undefined : folder.readListing();
  if (listing?.key !== key) {
    const listed = await listDifferences(project, subject, proposed, chosen, known);
    folder.saveListing((listing = { key, capture: digest(subject.png), ...scopeOf(chosen), ...listed }));
  }
  const reading = Object.keys(listing.rulings).length
    ? await compareWithReference(subject, chosen, project.config, listing.rulings)
    : proposed;
  return { reading, account: accountOf(await partition(listing, known)) };
}
