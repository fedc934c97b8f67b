import { join, resolve } from 'node:path';
import { decodeWithAlpha } from '../../image/png';
import { isFramed, type Screenshot } from '../../model/capture';
import { GateError } from '../../model/errors';
import type { OwnResult, StoredRun } from '../../model/run-state';
import { changedSince, isDigestOf, type SignOffLine } from '../../model/selection';
import { rootShift, type Signature } from '../../model/stored';
import { currentUser } from '../../project/git';
import { findStale } from '../../project/impact/stale';
import { withLock } from '../../project/lock';
import type { Project } from '../../project/project';
import type { Edit } from '../../project/transaction';
import { checkPng, decoding } from '../../references/image-file';
import { groupCauses } from '../../verdict/causes';
import { RungFolder } from '../../verdict/rung-folder';
import { outputIn, previousRun, requireRun } from '../../verdict/verdict-file';
import { listSome } from '../../wording/words';
import { acceptanceEdits, baselineEdits, moveEdits } from './accept';
import { choose, type Choice, type Chosen } from './choose';
import { causeEdits, listingOf, rungEdits, uncheckedEdits, type Agreement } from './diverge';
import { write, type PlannedPart } from './history';
import { rejudgeAround, type Rejudged } from './rejudge';

/** One sign-off: what becomes a baseline, what differs as intended, and what is drift to fix later. */
export interface Request extends Partial<Record<'accept' | 'intended' | 'todo', Choice>> {
  reason: string;
  /** The `imagesDigest` of what the person looked at. */
  seen?: string;
  /** Another output folder, such as one from CI. Its files are not trusted. */
  from?: string;
  /** Who signs, if not the user of this machine. */
  by?: string;
}

export interface SignedOff extends Rejudged, Pick<Chosen, 'left' | 'stale' | 'incomplete'> {
  /** Those of `ids` that were accepted. */
  accepted: string[];
}

/** The request that a reviewer's line makes. */
export const requestOf = ({ ids, causes, intended, todo, seen, reason }: SignOffLine): Request => ({
  accept: { ids, causes },
  intended: { ids: intended },
  todo: { ids: todo },
  seen,
  reason,
});

const imageChanged = (text: string): GateError => new GateError('image-changed', text);
const outdated = (ids: string[]): GateError =>
  imageChanged(`the capture of ${listSome(ids)} is older than an edit that can affect it. Run it again first.`);

/** A line names causes and rungs in one list. */
function withCauses({ results }: StoredRun, { ids, causes = [], ...rest }: Choice = { ids: [] }): Choice {
  const isCause = (id: string): boolean => /^[\da-f]{8}$/.test(id) && !results.some(({ base }) => base === id);
  return { ...rest, ids: ids.filter((id) => !isCause(id)), causes: [...causes, ...ids.filter(isCause)] };
}

function check({ results }: StoredRun, all: Chosen[], stale: Set<string>, { seen }: Request): void {
  const own = all.flatMap(({ results }) => results);
  const shown = [...new Set([...own, ...all.flatMap(({ causes }) => causes.flatMap(({ results }) => results))])];
  const leftOut = all.flatMap((chosen) => chosen.stale);
  const old = shown.map(({ id }) => id).filter((id) => stale.has(id));
  if (old.length || (leftOut.length && (seen !== undefined || !shown.length))) throw outdated([...old, ...leftOut]);
  if (seen !== undefined && !isDigestOf(seen, shown)) {
    const ids = results.map(({ id }) => id);
    const which = changedSince(seen, shown, ids) ?? (shown.length === 1 ? shown[0]?.id : undefined);
    throw imageChanged(
      `the images are not those that were reviewed: ${which ? `${which} has` : `some of the ${shown.length} have`} been captured again since. Look at the new images first.`,
    );
  }
  const twice = own.find((result, at) => own.indexOf(result) !== at);
  if (twice) throw new GateError('bad-request', `${twice.id} is signed off in two ways. Choose one.`);
  const invalid = own.find(({ renderValid }) => !renderValid);
  if (invalid)
    throw new GateError(
      'invalid-render',
      `${invalid.id} has no valid render, so it can be neither accepted nor excused. First mend this: ${invalid.reason}`,
    );
}

/** Whether these choices record all that differs in a rung: by its id, or by the causes that explain it. */
function isDiverged({ verdict }: StoredRun, id: string, choices: Chosen[]): boolean {
  const { explained, causes = [], reference } = verdict.rungs.find((rung) => rung.id === id) ?? {};
  const agreed = choices.flatMap((chosen) => chosen.causes.map((cause) => cause.id));
  const isByCauses = !!explained && reference?.kind === 'export' && causes.every((cause) => agreed.includes(cause));
  return isByCauses || choices.some(({ results }) => results.some((result) => result.id === id));
}

/** Works out a sign-off's edits, and writes none. */
class Planner {
  readonly parts: PlannedPart[] = [];

  constructor(
    private readonly project: Project,
    private readonly run: StoredRun,
    private readonly signature: Signature,
    private readonly from?: string,
  ) {}

  private folderOf({ id }: OwnResult): RungFolder {
    return new RungFolder(this.project, id, this.from && join(this.from, 'rungs'));
  }

  private requireReason(): void {
    if (!this.signature.reason) throw new GateError('no-reason', 'a reason is needed. Say why with --reason "…".');
  }

  async accept({ results }: Chosen, renames = false): Promise<void> {
    for (const result of results) {
      // Moving a baseline keeps the reason that it has.
      let edits = renames ? moveEdits(this.project, result) : [];
      const isMoved = edits.length > 0;
      if (!isMoved) {
        this.requireReason();
        const { rung, shot, alternate } = this.folderOf(result).readCapture(result);
        const capture = alternate && isFramed(shot) ? alternate : shot;
        if (this.from) await decoding(result.id, decodeWithAlpha(checkPng(capture.png, result.id)));
        edits = await (result.against
          ? this.acceptanceOf(result, capture)
          : baselineEdits(this.project, rung, capture, this.signature));
      }
      this.parts.push({ ...result, kind: 'accept', edits, renamedFrom: isMoved ? result.renamedFrom : undefined });
    }
  }

  private acceptanceOf(result: OwnResult, capture: Screenshot): Promise<Edit[]> {
    const { image } = this.folderOf(result).readCounterpart();
    return acceptanceEdits(this.project, result, capture, {
      ...this.signature,
      against: this.run.against?.ref,
      rootShift: (image && rootShift(image.record, capture.facts)) || undefined,
    });
  }

  async diverge(choices: [Chosen, todo: boolean][]): Promise<void> {
    const { leaders } = groupCauses(this.run.results, this.run.policy);
    const agreed = choices.flatMap(([{ causes }]) => causes.flatMap(({ id }) => leaders.get(id) ?? []));
    for (const [{ results, causes, moved }, todo] of choices) {
      const agreement: Agreement = { todo, ...this.signature };
      for (const { id, results: seenIn } of causes) {
        const [leader, listings] = [leaders.get(id), seenIn.map((result) => listingOf(result, this.folderOf(result)))];
        const edits = leader ? causeEdits(this.project, id, leader, listings, agreement) : [];
        this.parts.push({ kind: 'diverge', id, base: id, story: null, isCause: true, edits });
      }
      for (const result of results) {
        const edits = moved ? [] : uncheckedEdits(this.project, result, agreement);
        if (!edits.length || result.changes.length) {
          const folder = this.folderOf(result);
          const spent = result.against ? folder.readCounterpart().spent : [];
          edits.push(
            ...(await rungEdits(this.project, result.id, listingOf(result, folder), agreement, {
              causes: agreed,
              spent,
              moved,
            })),
          );
        }
        this.parts.push({ ...result, kind: 'diverge', edits });
      }
      if (results.length + causes.length) this.requireReason();
    }
  }
}

/** Checks everything, and then writes everything as one transaction with one undo. */
export function signOff(project: Project, request: Request): Promise<SignedOff> {
  return withLock(project, async () => {
    const from = request.from && resolve(request.from);
    const run = requireRun(from ? outputIn(from) : project);
    // Another machine's captures cannot be held against this one's files.
    const stale = from ? new Set(run.results.filter((one) => one.stale).map(({ id }) => id)) : findStale(project, run);
    const accept = choose(run, 'accept', request.accept ?? { ids: [] }, stale);
    const intended = choose(run, 'diverge', withCauses(run, request.intended), stale);
    const todo = choose(run, 'diverge', withCauses(run, request.todo), stale);
    check(run, [accept, intended, todo], stale, request);

    const signature = {
      reason: request.reason.trim(),
      by: request.by ?? currentUser(project.root),
      at: new Date().toISOString(),
    };
    const planner = new Planner(project, run, signature, from);
    await planner.accept(accept, request.accept?.renames);
    await planner.diverge([
      [intended, false],
      [todo, true],
    ]);
    const parts = planner.parts.map((part) => ({ ...part, isByAccept: !!request.accept || undefined }));
    return {
      ...(await rejudgeAround(project, from ? previousRun(project) : run, parts, () =>
        write(project, parts, signature.reason),
      )),
      accepted: accept.results.map(({ id }) => id),
      left: accept.left.filter((id) => !isDiverged(run, id, [intended, todo])),
      incomplete: [accept, intended, todo].flatMap((chosen) => chosen.incomplete),
      stale: [accept, intended, todo].flatMap((chosen) => chosen.stale),
    };
  });
}
