import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ownResult } from '../decide/gather';
import type { CaptureFacts, StoredCapture } from '../model/capture';
import { codeOf, GateError } from '../model/errors';
import type { Decision, SignOff } from '../model/stored';
import type { RungResult, Verdict } from '../model/verdict';
import { discard } from '../project/bounds';
import { currentUser } from '../project/git';
import { withLock } from '../project/lock';
import type { Project } from '../project/project';
import { RungFolder } from '../record/rung-folder';
import { findResult, requireVerdict } from '../record/verdict-file';
import { baselineFiles, divergenceFiles } from '../reference/paths';
import { readExport } from '../reference/exports';
import { canUndo, editReversibly, undoEdits, type Edit } from './journal';
import { rejudge, type Rejudged } from './rejudge';

export interface Request {
  ids: string[];
  reason: string;
  /** The hash of the image that the person looked at. */
  seen?: string;
}

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** An id names one rung, or every mode and state of a story that has no rung of that very id. */
function resultsNamed(verdict: Verdict, ids: string[]): RungResult[] {
  return [
    ...new Set(
      ids.flatMap((id) => {
        const family = verdict.rungs.some((rung) => rung.id === id)
          ? []
          : verdict.rungs.filter(({ base }) => base === id);
        return family.length ? family : [findResult(verdict, id)];
      }),
    ),
  ];
}

function checkSignable(result: RungResult, { reason, seen }: Request): void {
  if (!reason.trim()) throw new GateError('no-reason', 'a reason is needed. Say why with --reason.');
  if (!result.renderValid)
    throw new GateError(
      'invalid-render',
      `${result.id} has no valid render, so it can be neither accepted nor excused. First mend this: ${result.reason}`,
    );
  if (seen && seen !== result.capture?.hash)
    throw new GateError(
      'image-changed',
      `${result.id} has been captured again since you looked at it. Look at the new image first.`,
    );
}

export function signOffOf(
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
  return signOffOf(rung.id, facts, { reason, by, exportHash: (await readExport(project, rung))?.pixelHash ?? null });
}

/** What `accept --all` takes: sound captures that no export judges and no baseline already matches. */
function isAcceptableInBulk(result: RungResult): boolean {
  const { renderValid, status, reference, reason, images } = ownResult(result);
  const differs = !reference || reference.kind === 'hint' || !!images.diff || codeOf(reason) === 'background';
  return (
    renderValid &&
    status !== 'error' &&
    reference?.kind !== 'export' &&
    differs &&
    !['flaky', 'diverged'].includes(codeOf(reason))
  );
}

export function accept(project: Project, request: Request & { all?: boolean; from?: string }): Promise<Rejudged> {
  return withLock(project, async () => {
    const from = request.from && resolve(request.from);
    const verdict = requireVerdict(from ? join(from, 'verdict.json') : project.verdictFile);
    const results = [
      ...new Set([
        ...resultsNamed(verdict, request.ids),
        ...(request.all ? verdict.rungs.filter(isAcceptableInBulk) : []),
      ]),
    ];
    const read = (result: RungResult): ReturnType<RungFolder['readCapture']> =>
      new RungFolder(project, result.id, from ? join(from, 'rungs') : undefined).readCapture(result);
    const by = currentUser(project.root);

    // Everything is checked before anything is written.
    const records: [RungResult, SignOff][] = [];
    for (const result of results) {
      checkSignable(result, request);
      records.push([result, await recordFor(project, read(result), request.reason, by)]);
    }
    for (const [result, record] of records) {
      const { png, rung, facts } = read(result);
      const files = baselineFiles(project, rung, facts.system);
      const divergence = divergenceFiles(project, rung.id);
      // A capture that only confirmed its baseline has no styles of its own, and the stored ones still hold.
      const styles: Edit[] = facts.elements
        ? [[files.styles, `${JSON.stringify({ version: 1, elements: facts.elements })}\n`]]
        : [];
      editReversibly(project, rung.id, 'accept', [
        [files.image, png],
        [files.record, json(record)],
        ...styles,
        [divergence.image, undefined],
        [divergence.record, undefined],
      ]);
    }
    return rejudge(
      project,
      results.map(({ id }) => id),
    );
  });
}

export function diverge(project: Project, request: Request): Promise<Rejudged> {
  return withLock(project, async () => {
    const results = resultsNamed(requireVerdict(project.verdictFile), request.ids);
    for (const result of results) {
      checkSignable(result, request);
      const { reason, reference } = ownResult(result);
      if (!reference)
        throw new GateError(
          'no-reference',
          `${result.id} has no reference to diverge from. Use \`design-gate accept\` to give it a baseline.`,
        );
      if (!/^(ratio|regions|size|background|reference-mismatch|diverged)$/.test(codeOf(reason)))
        throw new GateError(
          'nothing-to-excuse',
          `${result.id} does not differ from its reference, so there is no difference to agree on.${reason && ` Its result is ${reason}`}`,
        );
    }
    for (const result of results) {
      const capture = new RungFolder(project, result.id).readCapture(result);
      const files = divergenceFiles(project, result.id);
      editReversibly(project, result.id, 'diverge', [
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

export function undo(project: Project, decision: Decision, named: string[]): Promise<Rejudged> {
  return withLock(project, () => {
    const ids = resultsNamed(requireVerdict(project.verdictFile), named).map(({ id }) => id);
    for (const id of ids) {
      const { image, record } = divergenceFiles(project, id);
      // A divergence that was agreed elsewhere can simply be withdrawn.
      if (decision === 'diverge' && !canUndo(project, id, decision) && existsSync(image))
        for (const file of [record, image]) discard(project, file);
      else undoEdits(project, id, decision);
    }
    return rejudge(project, ids);
  });
}
