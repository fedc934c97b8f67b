import { isSameCause } from '../../model/cause';
import { changeValues, type Change, type Moved } from '../../model/change';
import { isDifference } from '../../model/codes';
import { GateError } from '../../model/errors';
import type { KnownDifference, KnownRecord, ListedDifference, Listing } from '../../model/known';
import type { OwnResult } from '../../model/run-state';
import type { Signature } from '../../model/stored';
import type { Project } from '../../project/project';
import type { Edit } from '../../project/transaction';
import { newKnownPath, readKnown, removingEdits, writingEdits } from '../../references/known';
import type { RungFolder } from '../../verdict/rung-folder';
import { describeCause, describeChange, describeMark } from '../../wording/notes';
import { partition } from '../known/partition';

export type Agreement = Signature & Pick<KnownRecord, 'todo'>;

function entryOf({ change, ...evidence }: ListedDifference): KnownDifference {
  const [mark] = evidence.follows ? evidence.marks : [];
  return { text: (mark && describeMark(mark)) ?? describeChange(change), ...changeValues.parse(change), ...evidence };
}

const adding = (project: Project, record: KnownRecord): Edit[] =>
  writingEdits(project, { ...record, path: newKnownPath(project, record) });

/** The differences that a result was decided on. */
export function listingOf(result: OwnResult, folder: RungFolder): Listing {
  const { id, code, reason, reference, capture } = result;
  if (!reference)
    throw new GateError(
      'no-reference',
      `${id} has no reference to diverge from. Use \`design-gate accept\` to give it a baseline.`,
    );
  if (!isDifference(code) && code !== 'reference-mismatch' && code !== 'diverged')
    throw new GateError(
      'nothing-to-excuse',
      `${id} does not differ from its reference, so there is no difference to agree on.${reason && ` Its result is ${reason}`}`,
    );
  const listing = folder.readListing();
  if (!listing || listing.capture !== capture?.hash || listing.reference !== reference.hash)
    throw new GateError('no-capture', `the differences of ${id} are not at hand. Run it again first.`);
  return listing;
}

/**
 * The edits that add a rung's unknown differences to its known ones. If it has none, the known ones get this reason.
 * It leaves out the `causes` that are agreed with them, and with `moved` all in which another side moved.
 */
export async function rungEdits(
  project: Project,
  id: string,
  listing: Listing,
  agreement: Agreement,
  { causes = [], spent = [], moved }: { causes?: Change[]; spent?: string[]; moved?: Moved } = {},
): Promise<Edit[]> {
  const own = readKnown(project, id).filter(({ path, differences }) => differences.length && !spent.includes(path));
  const { unknown } = await partition(listing, [...own, ...readKnown(project)]);
  const isRepeat =
    own.length > 0 && own.every(({ reason, todo }) => reason === agreement.reason && todo === agreement.todo);
  if (!unknown.length && isRepeat) return [];
  const differences = (unknown.length ? unknown : listing.differences)
    .filter(({ hasValues, marks, change }) => (hasValues || marks.length) && (!moved || change.moved === moved))
    .filter(({ hasValues, change }) => !hasValues || !causes.some((cause) => isSameCause(change, cause)))
    .map(entryOf);
  const { against, reference } = listing;
  return [
    ...(unknown.length ? [] : own.flatMap((record) => removingEdits(project, record))),
    ...(differences.length
      ? adding(project, { version: 1, rung: id, ...agreement, against, reference, differences })
      : []),
  ];
}

/** The edits that record what could not be measured in a rung. */
export function uncheckedEdits(project: Project, { id, unchecked = [] }: OwnResult, agreement: Agreement): Edit[] {
  const open = unchecked.filter(({ excused }) => !excused).map(({ what }) => what);
  if (!open.length) return [];
  return adding(project, { version: 1, rung: id, ...agreement, against: 'design', differences: [], unchecked: open });
}

/** The edits that agree a change for every rung. One example of each property shows how to find it in a page. */
export function causeEdits(
  project: Project,
  id: string,
  leader: Change,
  listings: Listing[],
  agreement: Agreement,
): Edit[] {
  const examples = listings
    .flatMap(({ differences }) => differences)
    .filter(({ hasValues, change }) => hasValues && isSameCause(change, leader))
    .sort((a, b) => Number(a.change.from === leader.from) - Number(b.change.from === leader.from));
  if (!examples.length)
    throw new GateError(
      'nothing-to-excuse',
      `the cause ${id} has no measured value, so it cannot be agreed for every story. Name its rungs instead.`,
    );
  const differences = [...new Map(examples.map((one) => [one.change.property, one])).values()].map((one) =>
    entryOf({ ...one, marks: [], follows: undefined, place: undefined }),
  );
  return adding(project, {
    version: 1,
    cause: { id, text: describeCause(leader) },
    captures: [...new Set(listings.map(({ capture }) => capture.slice(0, 12)))].sort(),
    ...agreement,
    against: 'design',
    differences,
  });
}
