import type { GateError } from '../model/errors';
import { LIMITS } from '../model/limits';
import type { OwnResult } from '../model/run-state';
import { isUnplanned, type Rung } from '../model/rung';
import type { Catalogue } from '../plan/catalogue';
import type { Unit } from '../plan/unit';
import { duplicateId, tooManyRungs } from '../wording/errors/run';
import { nearest } from '../wording/words';

/** The units that a run knows of. */
export type KnownUnits = Pick<Catalogue, 'units' | 'knowsStories'>;

/** Which earlier results a run's verdict keeps, of the rungs that it does not redo. */
export type Keeping = 'all' | 'none' | 'all but stories';

/** What a run has planned and found so far, beside what earlier runs found. */
export class RunResults {
  readonly fresh = new Map<string, OwnResult>();
  readonly plans: Rung[] = [];
  /** The bases of the units that were gone through whole, whose earlier results therefore go. */
  readonly redone = new Set<string>();
  /** The units that are tagged `!test` and have no reference. */
  readonly leftOut = new Set<Unit>();
  private readonly owners = new Map<string, { unit: Unit; id: string }>();

  constructor(
    private readonly catalogue: KnownUnits,
    readonly previous: Map<string, OwnResult>,
    private readonly keeping: Keeping,
  ) {}

  /** Gives an id to a unit, or says why not. Ids that differ only in case would share files on macOS and Windows. */
  claim(id: string, unit: Unit): GateError | undefined {
    const key = id.toLowerCase();
    const owner = this.owners.get(key);
    if (owner) return owner.unit === unit && owner.id === id ? undefined : duplicateId(id);
    if (this.owners.size >= LIMITS.rungs) return tooManyRungs();
    this.owners.set(key, { unit, id });
    return undefined;
  }

  /** Whether every rung of the project was planned. */
  get isWhole(): boolean {
    const { units, knowsStories } = this.catalogue;
    return (
      knowsStories &&
      !!units.length &&
      !this.plans.some(isUnplanned) &&
      units.every(({ base }) => this.redone.has(base))
    );
  }

  /** Whether a rung has this id, or could have in a unit that this run did not plan or left out. */
  mayUse(id: string): boolean {
    if (this.fresh.has(id)) return true;
    const isOpen = (unit: Unit): boolean => {
      const own = this.fresh.get(unit.base);
      return !this.redone.has(unit.base) || this.leftOut.has(unit) || (!!own && isUnplanned(own));
    };
    return this.catalogue.units.some((unit) => (id === unit.base || id.startsWith(`${unit.base}--`)) && isOpen(unit));
  }

  /** Whether `id`, as `builtFrom` gives it, has a result that is not stale. */
  hasCurrent(id: string): boolean {
    const results = this.freshAndKept().filter((rung) => [rung.id, rung.base, rung.story].includes(id));
    return results.length > 0 && results.every(({ stale }) => !stale);
  }

  /** The verdict's results, each with those of its `builtFrom` that name no rung. */
  all(): OwnResult[] {
    const rungs = this.freshAndKept();
    const { units, knowsStories } = this.catalogue;
    if (!knowsStories) return rungs;
    const known = new Set([...rungs.map(({ id }) => id), ...units.flatMap(({ base, story }) => [base, story ?? base])]);
    const mayExist = (id: string): boolean =>
      known.has(id) || units.some(({ base }) => id.startsWith(`${base}--`) && !this.redone.has(base));
    return rungs.map((rung) => {
      const unknown = rung.builtFrom
        .filter((id) => !mayExist(id))
        .map((id) => ({ id, nearest: nearest(id, [...known]) }));
      return { ...rung, unknownParts: unknown.length ? unknown : undefined };
    });
  }

  /** This run's results, and those of earlier runs whose rungs still exist and were not redone. */
  private freshAndKept(): OwnResult[] {
    const { units, knowsStories } = this.catalogue;
    const bases = new Set(units.map(({ base }) => base));
    const exists = ({ base, source }: OwnResult): boolean =>
      source === 'story' ? this.keeping === 'all' && (bases.has(base) || !knowsStories) : bases.has(base);
    const planned = new Set([...this.fresh.values()].map(({ base }) => base));
    const isReplaced = (rung: OwnResult): boolean =>
      this.fresh.has(rung.id) || this.redone.has(rung.base) || (isUnplanned(rung) && planned.has(rung.base));
    const kept =
      this.keeping === 'none' ? [] : [...this.previous.values()].filter((rung) => !isReplaced(rung) && exists(rung));
    // A rung was not renamed from one that is back.
    const unrenamed = kept.map((rung) =>
      rung.renamedFrom && this.mayUse(rung.renamedFrom.id) ? { ...rung, renamedFrom: undefined, stale: true } : rung,
    );
    return [...unrenamed, ...this.fresh.values()];
  }
}
