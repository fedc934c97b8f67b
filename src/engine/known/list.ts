import { wasReloaded } from '../../capture/timeouts';
import { byWeight, collide, published, type Found } from '../../explain/element-names';
import { findSources } from '../../explain/sources/sources';
import { isSameCause } from '../../model/cause';
import { changeValues } from '../../model/change';
import { toNodes, type ElementNode } from '../../model/element-tree';
import { isRenderFault } from '../../model/errors';
import type { Known, ListedDifference, Listing } from '../../model/known';
import type { Project } from '../../project/project';
import type { Export } from '../../references/exports';
import type { Baseline } from '../../references/find';
import { differenceIn } from '../../verdict/decide';
import type { Reading, Subject } from '../compare-stage';
import { prove } from '../prove/prove';
import { Prover, type Trial } from '../prove/prover';
import { leftoversOf } from './leftovers';
import { hasSameValues, partition, type Partition } from './partition';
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

export type Listed = Pick<Listing, 'differences' | 'rulings'>;

/** Lists one capture's differences, so that with their patches applied nothing is left but their marks. */
class Lister {
  private readonly nodes: ElementNode[];
  private readonly names: Names;

  constructor(
    private readonly project: Project,
    private readonly subject: Subject,
    private readonly reading: Reading,
    private readonly reference: Baseline | Export,
    private readonly records: Known[],
  ) {
    this.nodes = toNodes(subject.facts.elements ?? []);
    this.names = new Names(this.nodes);
  }

  async list(): Promise<Listed> {
    return this.listBeside(await recall(this.subject, this.reading, this.names, this.records));
  }

  /** Starts from the page in which some known differences have the reference's values. */
  private async listBeside(recalled: Found[]): Promise<Listed> {
    const prover = new Prover(this.project.config, this.subject, this.reading, this.reference);
    const { rulings } = prover;
    const known = await this.withPatches(recalled);
    await prover.keepAll(recalled);
    if (!differenceIn(prover.state.reading.measured)) return { differences: known, rulings };
    if (this.records.length && !prover.state.reading.layers?.changes.some(({ undo }) => undo)) {
      const sorted = await this.sort([...known, ...(await this.leftIn(prover.state, []))]);
      if (!sorted.unknown.length) return { differences: sorted.known.map(asRecorded), rulings };
    }

    const { proved, left } = await prove(prover, (change) => this.isKnown(change));
    const changes = this.reference.kind === 'baseline' ? [...left, ...proved] : byWeight([...left, ...proved]);
    // What differs even with the value that was recorded has another value in the reference now.
    const touched = changes.flatMap(({ undo, owner, property }) =>
      undo?.length ? undo : owner && property ? [{ ...owner, styles: { [property]: '' } }] : [],
    );
    const holding = recalled.filter(({ undo = [] }) => !collide(undo, touched));
    if (holding.length < recalled.length) return this.listBeside(holding);

    const marked = await this.leftIn(prover.state, left);
    const listed = new Map<Found | undefined, ListedDifference>([
      ...(await this.withPatches(proved)).map((one, at) => [proved[at], one] as const),
      ...marked.slice(0, left.length).map((one, at) => [left[at], one] as const),
    ]);
    const differences = [
      ...changes.flatMap((change) => listed.get(change) ?? []),
      ...marked.slice(left.length),
      ...known,
    ];
    // Only what fails is looked for in the sources.
    const unknown = new Set<ListedDifference | undefined>((await this.sort(differences)).unknown);
    const failing = changes.filter((change) => unknown.has(listed.get(change)));
    const { live } = this.subject;
    for (const [change, source] of live ? await findSources(this.project, live, failing, this.nodes) : []) {
      const difference = listed.get(change);
      if (difference) difference.change = { ...difference.change, source };
    }
    return { differences, rulings };
  }

  private isKnown(change: Found): boolean {
    return this.records.some(({ cause, differences }) =>
      differences.some((entry) => (cause ? isSameCause : hasSameValues)(change, entry)),
    );
  }

  private sort(differences: ListedDifference[]): Promise<Partition> {
    return partition({ ...scopeOf(this.reference), differences }, this.records);
  }

  private async leftIn(state: Trial, described: Found[]): Promise<ListedDifference[]> {
    return differenceIn(state.reading.measured) ? leftoversOf(state, this.reference, this.names, described) : [];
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
): Promise<Listed> {
  const list = (given: Subject): Promise<Listed> => new Lister(project, given, reading, reference, records).list();
  // A page that does not stand being restyled has still been judged.
  return list(subject).catch((error: unknown) =>
    isRenderFault(error) || wasReloaded(error) ? list({ ...subject, live: undefined }) : Promise.reject(error),
  );
}
