import { byWeight, published } from '../../explain/element-names';
import type { Screenshot } from '../../model/capture';
import type { Listing } from '../../model/known';
import { digest } from '../../project/names';
import type { Project } from '../../project/project';
import type { References } from '../../references/find';
import { differenceIn } from '../../verdict/decide';
import { compareWithReference } from '../compare-stage';
import type { Reading, Subject } from '../reading';
import { prove } from '../prove/prove';
import { Prover } from '../prove/prover';
import { comparisonKey } from '../keys';
import { accountOf, limited, type Account } from './account';
import { listDifferences, scopeOf } from './list';
import { partition } from './partition';

/**
 * Proves what a comparison proposes, and holds the differences against those that are known. A stored capture has no
 * page to try things in, so it comes with the `earlier` listing of the live one.
 */
export async function proveDifferences(
  project: Project,
  subject: Subject & Screenshot,
  references: References,
  proposed: Reading,
  earlier?: Listing,
): Promise<{ reading: Reading; account: Account; listing?: Listing }> {
  const { chosen, known = [] } = references;
  if (!chosen) return { reading: proposed, account: { changes: [] } };
  // A hint, and regions with their rule off, decide nothing and are still described.
  if (!differenceIn(proposed.measured) || chosen.kind === 'hint') {
    const { proved, left } = await prove(new Prover(project.config, subject, proposed, chosen));
    const changes = limited(byWeight([...left, ...proved]).map(published));
    return { reading: proposed, account: { changes, accounted: !changes.length || undefined } };
  }
  const key = comparisonKey(project, subject.rung, subject, references);
  const listing =
    earlier?.key === key
      ? earlier
      : {
          key,
          capture: digest(subject.png),
          ...scopeOf(chosen),
          ...(await listDifferences(project, subject, proposed, chosen, known)),
        };
  const reading = Object.keys(listing.rulings).length
    ? await compareWithReference(subject, chosen, project.config, listing.rulings)
    : proposed;
  return { reading, listing, account: accountOf(await partition(listing, known)) };
}
