import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { CaptureFacts, StoredCapture } from '../../model/capture';
import { isDifference } from '../../model/codes';
import { GateError } from '../../model/errors';
import type { OwnResult } from '../../model/run-state';
import type { Decision, SignOff } from '../../model/stored';
import { discard } from '../../project/bounds';
import { currentUser } from '../../project/git';
import { withLock } from '../../project/lock';
import type { Project } from '../../project/project';
import { readExport } from '../../references/exports';
import { baselineFiles, divergenceFiles } from '../../references/paths';
import { RungFolder } from '../../verdict/rung-folder';
import { findResult, outputIn, requireRun } from '../../verdict/verdict-file';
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
function resultsNamed(results: OwnResult[], ids: string[]): OwnResult[] {
  return [
    ...new Set(
      ids.flatMap((id) => {
        const family = results.some((rung) => rung.id === id) ? [] : results.filter(({ base }) => base === id);
        return family.length ? family : [findResult(results, id)];
      }),
    ),
  ];
}

function checkSignable(result: OwnResult, { reason, seen }: Request): void {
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
  return signOffOf(rung.id, facts, { reason, by, exportHash: (await readExport(project, rung))?.pixelHash ?? null });
}

/** What `accept --all` takes: sound captures that no export judges and no baseline already matches. */
function isAcceptableInBulk(result: OwnResult): boolean {
  const { renderValid, status, reference, code, images } = result;
  const differs = !reference || reference.kind === 'hint' || !!images.diff || code === 'background';
  return (
    renderValid &&
    status !== 'error' &&
    reference?.kind !== 'export' &&
    differs &&
    !['flaky', 'diverged'].includes(code)
  );
}

export function accept(project: Project, request: Request & { all?: boolean; from?: string }): Promise<Rejudged> {
  return withLock(project, async () => {
    const from = request.from && resolve(request.from);
    const run = requireRun(from ? outputIn(from) : project);
    const results = [
      ...new Set([
        ...resultsNamed(run.results, request.ids),
        ...(request.all ? run.results.filter(isAcceptableInBulk) : []),
      ]),
    ];
    const read = (result: OwnResult): ReturnType<RungFolder['readCapture']> =>
      new RungFolder(project, result.id, from ? join(from, 'rungs') : undefined).readCapture(result);
    const by = currentUser(project.root);

    // Everything is checked before anything is written.
    const records: [OwnResult, SignOff][] = [];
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
    const results = resultsNamed(requireRun(project).results, request.ids);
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
    const ids = resultsNamed(requireRun(project).results, named).map(({ id }) => id);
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
