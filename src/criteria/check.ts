import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { RenderFault } from '../capture/fault';
import { judge } from '../engine/judge';
import type { Shot } from '../model/capture';
import { GateError, problemOf, reasonOf } from '../model/errors';
import type { RungResult } from '../model/verdict';
import { store, storeJson } from '../project/bounds';
import { currentUser } from '../project/git';
import { posixPath } from '../project/project';
import type { FileSet } from '../reference/paths';
import { aimAt, readSigned, type References } from '../reference/pick';
import { signOffOf } from '../review/sign-off';
import { answerCheck } from './answers';
import type { CriterionCameras } from './cameras';
import type { Criterion } from './parse';
import { wholeStatus, type CriterionResult, type Part } from './status';
import type { CriteriaStore } from './store';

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
