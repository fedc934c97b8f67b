import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { RenderFault } from '../capture/fault';
import { judge } from '../engine/judge';
import type { Shot } from '../model/capture';
import { firstLine, GateError, problemOf, reasonOf } from '../model/errors';
import type { RungResult } from '../model/verdict';
import { store, storeJson } from '../project/bounds';
import { currentUser } from '../project/git';
import { digest } from '../project/names';
import { posixPath } from '../project/project';
import { readCache } from '../project/read';
import { RungFolder } from '../record/rung-folder';
import type { FileSet } from '../reference/paths';
import { aimAt, readSigned, type References } from '../reference/pick';
import { signOffOf } from '../review/sign-off';
import type { CriterionCameras } from './cameras';
import type { Criterion } from './parse';
import type { CriteriaStore } from './store';

type Status = 'pass' | 'fail' | 'blocked';
interface Part {
  status: Status;
  detail: string;
}

export interface CriterionResult extends Part {
  acId: string;
  baseline: string | null;
  screenshot: string | null;
}

export function wholeStatus(parts: { status: Status }[]): Status | 'empty' {
  return (
    (['fail', 'blocked', 'pass'] as const).find((status) => parts.some((part) => part.status === status)) ?? 'empty'
  );
}

async function answerCheck(criteria: CriteriaStore, criterion: Criterion, png: Buffer, check: string): Promise<Part> {
  const { project } = criteria;
  const decided = ({ holds, why }: { holds: boolean; why: string }, by: string): Part => ({
    status: holds ? 'pass' : 'fail',
    detail: `"${check}" ${holds ? 'holds' : 'does not hold'} (${by}: ${why})`,
  });
  const recorded = criteria.answersFor(criterion, digest(png)).get(check);
  if (recorded) return decided(recorded, recorded.by);
  const blocked = (why: string): Part => ({
    status: 'blocked',
    detail: `"${check}" has no answer: ${why}. Look at the screenshot, then use \`design-gate answer\``,
  });
  if (!project.config.vision) return blocked('no vision model is configured');
  try {
    return decided(await (await import('../explain/vision')).checkImage(project, png, check), 'model');
  } catch (error) {
    return blocked(firstLine(error));
  }
}

function recordBaseline({ project }: CriteriaStore, { acId }: Criterion, files: FileSet, { png, facts }: Shot): void {
  store(project, files.image, png);
  storeJson(
    project,
    files.record,
    signOffOf(acId, facts, {
      reason: 'recorded for an acceptance criterion',
      by: currentUser(project.root),
      exportHash: null,
    }),
  );
  store(project, files.styles, `${JSON.stringify({ version: 1, elements: facts.elements ?? [] })}\n`);
}

function describeFailure({ status, reason, notes, findings }: RungResult): Part {
  const occluded = findings.find(({ rule }) => rule === 'occluded');
  if (occluded) return { status: 'fail', detail: `occluded: ${occluded.text}` };
  return {
    status: status === 'error' ? 'blocked' : 'fail',
    detail: [reason, ...notes.map(({ text }) => text)].join('; '),
  };
}

async function checkWithBrowser(
  criteria: CriteriaStore,
  cameras: CriterionCameras,
  criterion: Criterion,
  record: boolean,
): Promise<CriterionResult> {
  const { project } = criteria;
  const { rung, camera } = await cameras.for(criterion, criterion.acId);
  const files = criteria.baselineFiles(criterion, await camera.system());
  const existed = existsSync(files.image);
  const baseline = record ? undefined : readSigned(project, files);
  const references: References = baseline ? { chosen: { ...baseline, kind: 'baseline' } } : {};
  const capture = await camera.shoot(aimAt(references));
  const result = await judge(project, rung, capture, references);

  const parts: Part[] = [];
  if (capture.fatal || result.pass === false) parts.push(describeFailure(result));
  else {
    if (!baseline) recordBaseline(criteria, criterion, files, capture);
    parts.push({
      status: 'pass',
      detail: baseline ? 'matches the baseline' : existed ? 'baseline-rerecorded' : 'baseline-recorded',
    });
    for (const check of criterion.checks) parts.push(await answerCheck(criteria, criterion, capture.png, check));
  }
  const status = wholeStatus(parts);
  return {
    acId: criterion.acId,
    status: status === 'empty' ? 'blocked' : status,
    detail: parts.map(({ detail }) => detail).join('; '),
    baseline: existsSync(files.image) ? posixPath(project.root, files.image) : null,
    screenshot: result.images.candidate ? posixPath(project.root, join(project.output, result.images.candidate)) : null,
  };
}

export async function checkCriterion(
  criteria: CriteriaStore,
  cameras: CriterionCameras,
  criterion: Criterion,
  record: boolean,
): Promise<CriterionResult> {
  try {
    if (process.env.FORGE_DISABLE_PLAYWRIGHT === '1')
      throw new GateError('capture-unavailable', 'FORGE_DISABLE_PLAYWRIGHT is set. Unset it to check this criterion.');
    return await checkWithBrowser(criteria, cameras, criterion, record);
  } catch (error) {
    const status =
      error instanceof RenderFault || (error instanceof GateError && error.code === 'story-missing')
        ? 'fail'
        : 'blocked';
    return { acId: criterion.acId, status, detail: reasonOf(problemOf(error)), baseline: null, screenshot: null };
  }
}

/** Other tools keep their own keys in the same file. */
export function writeProgress(criteria: CriteriaStore, task: string, results: CriterionResult[]): string {
  const file = criteria.progressFile(task);
  storeJson(criteria.project, file, {
    ...readCache(file, z.record(z.string(), z.unknown())),
    task_id: task,
    last_updated: new Date().toISOString(),
    visual_acs: results,
  });
  return file;
}

/** Records a person's or an agent's answer about the criterion's last screenshot. */
export function recordAnswer(
  criteria: CriteriaStore,
  criterion: Criterion,
  given: { check?: number; holds: boolean; why: string },
): void {
  const screenshot = new RungFolder(criteria.project, criterion.acId).file('candidate.png');
  if (!existsSync(screenshot))
    throw new GateError(
      'no-capture',
      `${criterion.acId} has no screenshot to answer for. Run \`design-gate criteria\` first.`,
    );
  const check = criterion.checks[(given.check ?? (criterion.checks.length === 1 ? 1 : 0)) - 1];
  if (!check)
    throw new GateError(
      'no-check',
      `say which check of ${criterion.acId} with --check: ${criterion.checks.map((text, at) => `${at + 1} "${text}"`).join(', ') || 'it has none'}.`,
    );
  criteria.saveAnswers(criterion, digest(readFileSync(screenshot)), [
    [check, { holds: given.holds, why: given.why, by: currentUser(criteria.project.root) }],
  ]);
}
