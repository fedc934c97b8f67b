import { isDeepStrictEqual } from 'node:util';
import { captureRungs, type CaptureRequest, type Visitable } from '../../capture/service';
import { validate } from '../../capture/validate';
import { changedRegions } from '../../compare/designs/diff-designs';
import { sameSize } from '../../image/pixels';
import { decode, encode } from '../../image/png';
import type { CaptureFacts } from '../../model/capture';
import { sameFrom } from '../../model/cause';
import type { Change } from '../../model/change';
import { isDifference } from '../../model/codes';
import { fromHex } from '../../model/colour';
import { GateError } from '../../model/errors';
import { grow, move, overlaps, scaleBox, type Box } from '../../model/geometry';
import type { Known, ListedDifference, Listing } from '../../model/known';
import type { OwnResult } from '../../model/run-state';
import type { Rung } from '../../model/rung';
import type { Project } from '../../project/project';
import { readDesign } from '../../references/design';
import { earlierDesigns, type EarlierDesigns } from '../../references/earlier';
import type { Export } from '../../references/exports';
import { readKnown } from '../../references/known';
import { RungFolder, type Captured } from '../../verdict/rung-folder';
import { withWhoMoved } from '../../wording/moved';
import { notesOn } from '../../wording/notes';
import { judge } from '../judge';
import type { JudgementCache } from '../judgement-cache';
import { judgementKey } from '../keys';
import { attribute, type Earlier, type Placed } from './attribute';

/** CSS pixels around a difference within which a change of the design may be its cause. */
const AROUND = 2;

/** A rung that differs from its design. */
interface Case extends Captured, EarlierDesigns {
  result: OwnResult;
  listing: Listing;
  current: Export;
  /** What each of `designs` gives. */
  found: (Placed | undefined)[];
}

function placed(differences: ListedDifference[], { origin, anchor = origin, framing }: CaptureFacts): Placed {
  const placeOf = (region: Box): Box =>
    move(scaleBox(region, 1 / framing.scale), origin.x - anchor.x, origin.y - anchor.y);
  return { differences, placeOf };
}

async function caseOf(project: Project, result: OwnResult): Promise<Case | undefined> {
  if (result.reference?.kind !== 'export' || !isDifference(result.code)) return undefined;
  const folder = new RungFolder(project, result.id);
  const listing = folder.readListing();
  const captured = folder.readCapture(result);
  const { exported: current } = await readDesign(project, captured.rung);
  if (!listing || !current) return undefined;
  return {
    ...captured,
    result,
    listing,
    current,
    found: [],
    ...(await earlierDesigns(project, captured.rung, current)),
  };
}

/** The page is framed and laid out for the earlier design, and judged as it would have been then. */
const requestFor = (
  project: Project,
  rung: Rung,
  exported: Export,
  judgements: JudgementCache,
): CaptureRequest<Placed | undefined> => ({
  target: { design: exported.image },
  async use(capture) {
    const validity = capture.fatal ? undefined : await validate(capture, { strict: false, allowBlank: true });
    if (capture.fatal || !validity || validity.problem) return undefined;
    const candidate = { ...capture, facts: await capture.inDetail(), rung, pixels: validity.pixels };
    const references = { chosen: exported, exported };
    const key = judgementKey(project, rung, candidate, references);
    const { measured, listing } = await judgements.through(key, candidate, () => judge(project, candidate, references));
    const isSameComponent = measured && measured.misfit?.sameComponent !== false;
    return isSameComponent ? placed(listing?.differences ?? [], candidate.facts) : undefined;
  },
});

async function earlierOf({ designs, found, current, shot: { facts } }: Case): Promise<Earlier[]> {
  const { scale } = facts.framing;
  const [left = 0, top = 0] = facts.overhang ?? [];
  const earlier: Earlier[] = [];
  for (const [at, { exported, replacedAt }] of designs.entries()) {
    const isAligned = !current.theme && sameSize(exported.image.size, current.image.size);
    const regions = isAligned
      ? await changedRegions({ png: exported.png, scale }, { png: current.png, scale })
      : undefined;
    const hasChanged = (region: Box): boolean | undefined =>
      regions?.some((one) => overlaps(grow(one, AROUND), scaleBox(move(region, -left, -top), 1 / scale)));
    earlier.push({ replacedAt, found: found[at], hasChanged });
  }
  return earlier;
}

/** What the design had when this value of the page was agreed, if it has another now. */
function knownFrom(change: Change, records: Known[]): string | undefined {
  const { property, to, layer, element } = change;
  const entry = records
    .flatMap(({ against, differences }) => (against === 'design' ? differences : []))
    .find(
      (one) =>
        one.hasValues && one.property === property && one.to === to && one.layer === layer && one.element === element,
    );
  return (entry && !sameFrom(entry, change) && entry.from) || undefined;
}

async function conclude(project: Project, one: Case): Promise<OwnResult> {
  const { result, listing, shot, designs, current } = one;
  const moves = await attribute(placed(listing.differences, shot.facts), await earlierOf(one), one.isWhole);
  const records = [...readKnown(project, result.id), ...readKnown(project)];
  const differences = listing.differences.map(({ change, ...rest }, at) => ({
    ...rest,
    change: {
      ...change,
      ...moves[at],
      knownFrom: moves[at]?.moved === 'code' ? undefined : knownFrom(change, records),
    },
  }));
  const keyOf = ({ kind, element, layer, property, from, to, region }: Change): unknown => [
    kind,
    element,
    layer,
    property,
    from,
    to,
    region,
  ];
  const changes = result.changes.map((change) => {
    const { moved, designChange, knownFrom } =
      differences.find((other) => isDeepStrictEqual(keyOf(other.change), keyOf(change)))?.change ?? {};
    return { ...change, moved, designChange, knownFrom };
  });

  const folder = new RungFolder(project, result.id);
  folder.saveListing({ ...listing, differences });
  const [oldest] = changes.flatMap(({ designChange }) => designChange?.at ?? []).sort();
  const shown = current.theme ? undefined : designs.find(({ replacedAt }) => replacedAt === oldest)?.exported.png;
  const earlier =
    shown && folder.addImage('earlier', await encode(await decode(shown, fromHex(shot.facts.backdrop)), 2));
  return {
    ...result,
    changes,
    reason: withWhoMoved(result.reason, changes),
    notes: [...notesOn(changes), ...result.notes.filter(({ by }) => by !== 'critic')],
    images: earlier ? { ...result.images, earlier } : result.images,
  };
}

/** Of a unit's results, those that differ from their designs, with who moved in each change. */
export async function findWhoMoved(
  project: Project,
  unit: Visitable,
  results: OwnResult[],
  judgements: JudgementCache,
  signal?: AbortSignal,
): Promise<OwnResult[]> {
  const cases = new Map<string, Case>();
  for (const result of results) {
    // A history that cannot be read leaves a failure as it is.
    const one = await caseOf(project, result).catch((error: unknown) =>
      error instanceof GateError ? undefined : Promise.reject(error),
    );
    if (one) cases.set(result.id, one);
  }
  const rounds = Math.max(0, ...[...cases.values()].map(({ designs }) => designs.length));
  for (let round = 0; round < rounds; round++) {
    const designOf = ({ id }: Rung): Export | undefined => cases.get(id)?.designs[round]?.exported;
    await captureRungs<Placed | undefined>(
      unit,
      {
        choose: (plan) => plan.map(({ rung }) => rung).filter(designOf),
        async requestFor(rung) {
          const design = designOf(rung);
          if (!design) throw new Error(`${rung.id} has no earlier design`);
          return requestFor(project, rung, design, judgements);
        },
        keep({ id }, found) {
          const one = cases.get(id);
          if (one) one.found[round] = found;
        },
        // Who moved is then not known.
        fail: () => undefined,
      },
      signal,
    );
  }
  return signal?.aborted ? [] : Promise.all([...cases.values()].map((one) => conclude(project, one)));
}
