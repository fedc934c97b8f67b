import { distanceOf } from '../../compare/export/distance';
import { byWeight, collide, published, undosOf, type Found } from '../../explain/element-names';
import { findSources } from '../../explain/sources/sources';
import { isSameCause } from '../../model/cause';
import { changeOf, changeValues } from '../../model/change';
import { toNodes, type ElementNode } from '../../model/element-tree';
import type { Known, ListedDifference, Listing } from '../../model/known';
import { digest } from '../../project/names';
import type { Project } from '../../project/project';
import type { Export } from '../../references/exports';
import type { Baseline } from '../../references/find';
import { differenceIn } from '../../verdict/decide';
import type { Reading, Subject } from '../reading';
import { prove } from '../prove/prove';
import { Prover, type Trial } from '../prove/prover';
import { cutOffParts } from './hidden';
import { leftoversOf } from './leftovers';
import { cropOf } from './marks';
import { hasSameValues, partition, type Partition } from './partition';
import { Names, patchesOf } from './patches';
import { placeOf } from './place';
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
  private readonly capture: string;

  constructor(
    private readonly project: Project,
    private readonly subject: Subject,
    private readonly reading: Reading,
    private readonly reference: Baseline | Export,
    private readonly records: Known[],
  ) {
    this.nodes = toNodes(subject.facts.elements ?? []);
    this.names = new Names(this.nodes);
    this.capture = digest(subject.png ?? '');
  }

  async list(): Promise<Listed> {
    return this.listBeside(await recall(this.subject, this.reading, this.names, this.records));
  }

  /** Starts from the page in which some known differences have the reference's values. */
  private async listBeside(recalled: Found[]): Promise<Listed> {
    const prover = new Prover(this.project.config, this.subject, this.reading, this.reference);
    const { rulings } = prover;
    await prover.keepAll(recalled);
    const start = prover.state;
    if (this.records.length && !prover.state.reading.layers?.changes.some(({ undo }) => undo)) {
      const [known, rest] = [await this.withPatches(recalled, prover.state), await this.leftIn(prover, [])];
      const sorted = await this.sort([...known, ...rest]);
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
    const hasNewRoom = changes.some((change) => (change.estimated ?? change.offset) && !this.isKnown(change));
    const outdated = hasNewRoom ? await this.outdatedAmong(recalled, start) : undefined;
    if (outdated) return this.listBeside(recalled.filter((one) => one !== outdated));

    const [known, marked] = [await this.withPatches(recalled, prover.state), await this.leftIn(prover, left)];
    const listed = new Map<Found | undefined, ListedDifference>([
      ...(await this.withPatches(proved, prover.state)).map((one, at) => [proved[at], one] as const),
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

  /** An estimate may have stood in for another fault. Once that is fixed, its patch takes the page from the design. */
  private async outdatedAmong(recalled: Found[], { reading }: Trial): Promise<Found | undefined> {
    const prover = new Prover(this.project.config, this.subject, this.reading, this.reference);
    for (const one of recalled.filter(({ estimated }) => estimated)) {
      if (!prover.canTry) break;
      const without = await prover.try(undosOf(recalled.filter((other) => other !== one)));
      if (distanceOf(without.reading.survey) < distanceOf(reading.survey)) return one;
    }
    return undefined;
  }

  private isKnown(change: Found): boolean {
    return this.records.some(({ cause, differences }) =>
      differences.some((entry) => (cause ? isSameCause : hasSameValues)(change, entry)),
    );
  }

  private sort(differences: ListedDifference[]): Promise<Partition> {
    return partition({ ...scopeOf(this.reference), capture: this.capture, differences }, this.records);
  }

  /** What differs with all that is proved undone, and what undoing it has cut off. The first are those `described`. */
  private async leftIn({ state, proved }: Prover, described: Found[]): Promise<ListedDifference[]> {
    const left = differenceIn(state.reading.measured)
      ? await leftoversOf(state, this.reference, this.names, described)
      : [];
    for (const region of cutOffParts(this.subject, state.subject, proved)) {
      const marks = [await cropOf(this.subject, this.reading, region)];
      left.push({ change: changeOf({ kind: 'pixels', region }), hasValues: false, patches: [], marks, follows: true });
    }
    return left;
  }

  private async withPatches(changes: Found[], { subject: patched }: Trial): Promise<ListedDifference[]> {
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
      place: placeOf(change, patched),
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
  return new Lister(project, subject, reading, reference, records).list();
}
