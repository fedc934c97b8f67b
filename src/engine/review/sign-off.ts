import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { decodeWithAlpha } from '../../image/png';
import type { CaptureFacts, Screenshot, StoredCapture } from '../../model/capture';
import { isDifference } from '../../model/codes';
import { system } from '../../model/config';
import { GateError } from '../../model/errors';
import type { OwnResult } from '../../model/run-state';
import { imagesDigest } from '../../model/selection';
import type { Decision, SignOff } from '../../model/stored';
import { readable } from '../../project/bounds';
import { currentUser } from '../../project/git';
import { findStale } from '../../project/impact/stale';
import { withLock } from '../../project/lock';
import type { Project } from '../../project/project';
import { transact, type Edit } from '../../project/transaction';
import { readExport } from '../../references/exports';
import { readSigned } from '../../references/find';
import { checkPng, decoding } from '../../references/image-file';
import { baselineFiles, divergenceFiles } from '../../references/paths';
import { discardReports } from '../../report/files';
import { RungFolder } from '../../verdict/rung-folder';
import { findResult, outputIn, requireRun, writeVerdict } from '../../verdict/verdict-file';
import { UNFINISHED } from '../../wording/errors/run';
import { listSome } from '../../wording/words';
import { choose, resultsNamed, type Choice } from './choose';
import { canUndo, editReversibly, lastLot, rememberLot, undoingEdits } from './journal';
import { rejudge, type Rejudged } from './rejudge';
import { withdrawingEdits } from './withdraw';

export interface Request {
  ids: string[];
  reason: string;
  /** The `imagesDigest` of what the person looked at. */
  seen?: string;
  /** Refuses a capture that a later edit may have outdated. */
  onlyCurrent?: boolean;
}

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

function checkSignable(result: OwnResult, { reason }: Request): void {
  if (!reason.trim()) throw new GateError('no-reason', 'a reason is needed. Say why with --reason.');
  if (!result.renderValid)
    throw new GateError(
      'invalid-render',
      `${result.id} has no valid render, so it can be neither accepted nor excused. First mend this: ${result.reason}`,
    );
}

function checkSeen(results: OwnResult[], { seen }: Request): void {
  if (seen && seen !== imagesDigest(results))
    throw new GateError(
      'image-changed',
      `${listSome(results.map(({ id }) => id)) || 'everything'} has been captured again since you looked at it. Look at the new images first.`,
    );
}

function checkCurrent(project: Project, results: OwnResult[], { onlyCurrent }: Request): void {
  const stale = onlyCurrent && findStale(project, requireRun(project));
  const ids = results.map(({ id }) => id).filter((id) => stale && stale.has(id));
  if (ids.length)
    throw new GateError(
      'image-changed',
      `the capture of ${listSome(ids)} is older than an edit that can affect it. Run it again first.`,
    );
}

function signOffOf(
  id: string,
  { browser, framing, origin, background, masks }: CaptureFacts,
  { reason, by, exportHash }: Pick<SignOff, 'reason' | 'by' | 'exportHash'>,
): SignOff {
  return {
    version: 1,
    id,
    reason: reason.trim(),
    by,
    at: new Date().toISOString(),
    browser,
    framing,
    origin,
    background,
    masked: masks.length > 0,
    exportHash,
  };
}

async function recordFor(
  project: Project,
  { rung, facts }: StoredCapture,
  reason: string,
  by: string,
): Promise<SignOff> {
  // A damaged baseline is no reason to refuse its replacement, but a bad export is.
  return signOffOf(rung.id, facts, {
    reason,
    by,
    exportHash: (await (await readExport(project, rung))?.pixelHash()) ?? null,
  });
}

/** A renamed rung takes its baselines with it, those of other systems too. */
function moveEdits(project: Project, { id, source, renamedFrom }: OwnResult): Edit[] {
  const former = renamedFrom?.same ? renamedFrom.id : undefined;
  return system.options.flatMap((owner): Edit[] => {
    const [from, to] = [
      former && baselineFiles(project, { id: former, source }, owner),
      baselineFiles(project, { id, source }, owner),
    ];
    const signed = from && readSigned(project, from);
    if (!from || !signed) return [];
    const styles = existsSync(from.styles) ? readFileSync(readable(project, from.styles)) : undefined;
    const removals = [from.image, from.record, from.styles].map((file): Edit => [file, undefined]);
    return [
      [to.styles, styles],
      [to.record, signed.record && json({ ...signed.record, id })],
      [to.image, signed.png],
      ...removals,
    ];
  });
}

function baselineEdits(project: Project, { png, rung, facts }: StoredCapture & Screenshot, record: SignOff): Edit[] {
  const files = baselineFiles(project, rung, facts.system);
  const divergence = divergenceFiles(project, rung.id);
  // A capture that only confirmed its baseline has no styles of its own, and the stored ones still hold.
  const styles: Edit[] = facts.elements
    ? [[files.styles, `${JSON.stringify({ version: 1, elements: facts.elements })}\n`]]
    : [];
  return [
    [files.image, png],
    [files.record, json(record)],
    ...styles,
    [divergence.image, undefined],
    [divergence.record, undefined],
  ];
}

export interface Acceptance extends Request, Choice {
  /** Another output folder, such as one from CI. Its files are not trusted. */
  from?: string;
  /** Who signs, if not the user of this machine. */
  by?: string;
}

export function accept(project: Project, request: Acceptance): Promise<Rejudged> {
  return withLock(project, async () => {
    const from = request.from && resolve(request.from);
    const { chosen, left } = choose(requireRun(from ? outputIn(from) : project), request);
    const read = (result: OwnResult): ReturnType<RungFolder['readCapture']> =>
      new RungFolder(project, result.id, from ? join(from, 'rungs') : undefined).readCapture(result);
    const by = request.by ?? currentUser(project.root);
    const moves = (result: OwnResult): Edit[] => (request.renames ? moveEdits(project, result) : []);

    // Everything is checked before anything is written.
    checkSeen(chosen, request);
    checkCurrent(project, chosen, request);
    const records = new Map<OwnResult, SignOff>();
    for (const result of chosen.filter((one) => !moves(one).length)) {
      checkSignable(result, request);
      const capture = read(result);
      if (from) await decoding(result.id, decodeWithAlpha(checkPng(capture.png, result.id)));
      records.set(result, await recordFor(project, capture, request.reason, by));
    }
    const ids = chosen.map(({ id }) => id);
    if (ids.length) rememberLot(project, ids);
    for (const result of chosen) {
      const record = records.get(result);
      editReversibly(
        project,
        result.id,
        'accept',
        record ? baselineEdits(project, read(result), record) : moves(result),
      );
    }
    return { ...(await rejudge(project, ids)), left };
  });
}

export function diverge(project: Project, request: Request): Promise<Rejudged> {
  return withLock(project, async () => {
    const results = resultsNamed(requireRun(project).results, request.ids);
    checkSeen(results, request);
    checkCurrent(project, results, request);
    for (const result of results) {
      checkSignable(result, request);
      const { code, reason, reference } = result;
      if (!reference)
        throw new GateError(
          'no-reference',
          `${result.id} has no reference to diverge from. Use \`design-gate accept\` to give it a baseline.`,
        );
      if (!isDifference(code) && code !== 'reference-mismatch' && code !== 'diverged')
        throw new GateError(
          'nothing-to-excuse',
          `${result.id} does not differ from its reference, so there is no difference to agree on.${reason && ` Its result is ${reason}`}`,
        );
    }
    for (const result of results) {
      const capture = new RungFolder(project, result.id).readCapture(result);
      const files = divergenceFiles(project, result.id);
      transact(project, [
        [files.image, capture.png],
        [files.record, json(await recordFor(project, capture, request.reason, currentUser(project.root)))],
      ]);
    }
    return rejudge(
      project,
      results.map(({ id }) => id),
    );
  });
}

/** Undoes an accept, or withdraws a divergence. With no ids, an accept is undone for all the rungs that it took. */
export function undo(project: Project, decision: Decision, named: string[]): Promise<Rejudged> {
  return withLock(project, () => {
    const run = requireRun(project);
    const ids = named.length
      ? resultsNamed(run.results, named).map(({ id }) => id)
      : lastLot(project).filter((id) => decision === 'accept' && canUndo(project, id, decision));
    if (!ids.length)
      throw new GateError(
        'nothing-to-undo',
        'no accept on this machine is left to undo. Restore the files with git instead.',
      );
    const edits = ids.map((id) =>
      decision === 'accept'
        ? undoingEdits(project, id, decision)
        : withdrawingEdits(project, findResult(run.results, id), decision),
    );
    // Until the rungs have been judged again, their passes may be false.
    discardReports(project);
    const results = run.results.map((result) => (ids.includes(result.id) ? { ...result, stale: true } : result));
    writeVerdict(project, { ...run, results, errors: [...run.errors, UNFINISHED] });
    for (const own of edits) transact(project, own);
    return rejudge(project, ids, run);
  });
}
