import { wasReloaded } from '../../capture/timeouts';
import { collide, published, undosOf, type Found } from '../../explain/element-names';
import { findSources } from '../../explain/sources/sources';
import { changeValues } from '../../model/change';
import { toNodes, type ElementNode } from '../../model/element-tree';
import { isRenderFault } from '../../model/errors';
import type { Known, ListedDifference, Listing } from '../../model/known';
import type { Project } from '../../project/project';
import type { Export } from '../../references/exports';
import type { Baseline } from '../../references/find';
import type { Reading, Subject } from '../compare-stage';
import { explain } from '../explain-stage';
import { Trials } from '../trials';
import { leftoversOf } from './leftovers';
import { partition, type Partition } from './partition';
import { Names, patchesOf } from './patches';
import { recall } from './recall';

export const scopeOf = ({ kind, hash }: Baseline | Export): Pick<Listing, 'against' | 'reference'> => ({
  against: kind === 'baseline' ? 'baseline' : 'design',
  reference: hash,
});

/** What no critic has looked at is described as its record does. */
function asRecorded({ difference, entry }: Partition['known'][number]): ListedDifference {
  const change = difference.hasValues
    ? difference.change
    : { ...changeValues.parse(entry), region: difference.change.region };
  return { ...difference, change, follows: entry.follows };
}

/** Lists one capture's differences, so that with their patches applied nothing is left but their marks. */
class Lister {
  private readonly nodes: ElementNode[];
  private readonly names: Names;
  private readonly trials: Trials;

  constructor(
    private readonly project: Project,
    private readonly subject: Subject,
    private readonly reading: Reading,
    private readonly reference: Baseline | Export,
    private readonly records: Known[],
  ) {
    this.nodes = toNodes(subject.facts.elements ?? []);
    this.names = new Names(this.nodes);
    this.trials = new Trials(project.config, subject, reference);
  }

  async list(): Promise<ListedDifference[]> {
    return this.listBeside(await recall(this.subject, this.reading, this.names, this.records));
  }

  /** Starts from the page in which some known differences have the reference's values. */
  private async listBeside(recalled: Found[]): Promise<ListedDifference[]> {
    const { live } = this.subject;
    const start =
      live && recalled.length
        ? await this.trials.with(live, undosOf(recalled))
        : { subject: this.subject, reading: this.reading };
    const { subject, reading } = start;
    const known = await this.withPatches(recalled);
    if (!reading) return known;
    if (this.records.length && !reading.layers?.changes.some(({ undo }) => undo)) {
      const all = [...known, ...(await leftoversOf({ subject, reading }, this.reference, this.names, []))];
      const sorted = await partition({ ...scopeOf(this.reference), differences: all }, this.records);
      if (!sorted.unknown.length) return sorted.known.map(asRecorded);
    }

    const trials = this.trials.after(start);
    const changes = await explain(subject, reading, trials);
    // What differs even with the value that was recorded has another value in the reference now.
    const touched = changes.flatMap(({ undo, owner, property }) =>
      undo?.length ? undo : owner && property ? [{ ...owner, styles: { [property]: '' } }] : [],
    );
    const holding = recalled.filter(({ undo = [] }) => !collide(undo, touched));
    if (holding.length < recalled.length) return this.listBeside(holding);

    const patched = subject.live ? changes.filter(({ undo }) => undo?.length) : [];
    const described = changes.filter((change) => !patched.includes(change));
    const end = subject.live && patched.length ? await trials.with(subject.live, undosOf(patched)) : start;
    const left = end.reading
      ? await leftoversOf({ ...end, reading: end.reading }, this.reference, this.names, described)
      : [];
    const byChange = new Map<Found | undefined, ListedDifference>([
      ...(await this.withPatches(patched)).map((one, at) => [patched[at], one] as const),
      ...left.slice(0, described.length).map((one, at) => [described[at], one] as const),
    ]);
    const all = [...changes.flatMap((change) => byChange.get(change) ?? []), ...left.slice(described.length), ...known];
    // Only what fails is looked for in the sources.
    const unknown = new Set<ListedDifference | undefined>(
      (await partition({ ...scopeOf(this.reference), differences: all }, this.records)).unknown,
    );
    const failing = changes.filter((change) => unknown.has(byChange.get(change)));
    for (const [change, source] of live ? await findSources(this.project, live, failing, this.nodes) : []) {
      const listed = byChange.get(change);
      if (listed) listed.change = { ...listed.change, source };
    }
    return all;
  }

  private async withPatches(changes: Found[]): Promise<ListedDifference[]> {
    const { live } = this.subject;
    const patches = live
      ? await patchesOf(
          live,
          this.names,
          changes.map(({ undo = [] }) => undo),
        )
      : [];
    return changes.map((change, at) => ({
      change: published(change),
      hasValues: true,
      patches: patches[at] ?? [],
      marks: [],
    }));
  }
}

/** All that differs between a capture and its reference, the weightiest first. `records` only say what to try first. */
export function listDifferences(
  project: Project,
  subject: Subject,
  reading: Reading,
  reference: Baseline | Export,
  records: Known[],
): Promise<ListedDifference[]> {
  const list = (given: Subject): Promise<ListedDifference[]> =>
    new Lister(project, given, reading, reference, records).list();
  // A page that does not stand being restyled has still been judged.
  return list(subject).catch((error: unknown) =>
    isRenderFault(error) || wasReloaded(error) ? list({ ...subject, live: undefined }) : Promise.reject(error),
  );
}
