import { existsSync } from 'node:fs';
import type { Screenshot } from '../../model/capture';
import type { OwnResult } from '../../model/run-state';
import { rungIdOf, type Criterion } from '../../plan/criteria/parse';
import { criteriaSource, type CriteriaSites } from '../../plan/criteria/source';
import type { Source } from '../../plan/unit';
import { posixPath, type Project } from '../../project/project';
import { baselineFiles } from '../../references/paths';
import { RungFolder } from '../../verdict/rung-folder';
import { findResult } from '../../verdict/verdict-file';
import { signOff } from '../review/sign-off';
import { Run } from '../run';
import { answerCheck } from './answers';
import { wholeStatus, type CriterionResult, type Part } from './status';
import type { CriteriaStore } from './store';

function describeFailure({ status, reason, notes, findings }: OwnResult): Part {
  const occluded = findings.find(({ rule }) => rule === 'occluded');
  if (occluded) return { status: 'fail', detail: `occluded: ${occluded.text}` };
  return {
    status: status === 'error' ? 'blocked' : 'fail',
    detail: [reason, ...notes.map(({ text }) => text)].join('; '),
  };
}

/** A sound capture is recorded if it has no baseline or `record` is set, unless it breaks a rule. */
const isToRecord = ({ renderValid, code, findings }: OwnResult, record: boolean): boolean =>
  renderValid && (record || code === 'no-reference') && !findings.some(({ severity }) => severity === 'error');

async function runAsRungs(gate: Project, source: Source): Promise<OwnResult[]> {
  try {
    const run = await Run.begin(gate, { units: source.units, knowsStories: true });
    try {
      for (const unit of source.units) await run.take(unit);
    } finally {
      await run.finish();
    }
    return [...run.results.fresh.values()];
  } finally {
    await source.close();
  }
}

async function conclude(
  store: CriteriaStore,
  criterion: Criterion,
  result: OwnResult,
  capture: Screenshot | undefined,
  recorded: boolean,
): Promise<CriterionResult> {
  const { gate } = store;
  const folder = new RungFolder(gate, result.id);
  const parts: Part[] = [];
  if (!capture || (result.pass === false && !recorded)) parts.push(describeFailure(result));
  else {
    const stored = result.code === 'no-reference' ? 'baseline-recorded' : 'baseline-rerecorded';
    parts.push({ status: 'pass', detail: recorded ? stored : 'matches the baseline' });
    for (const check of criterion.checks) parts.push(await answerCheck(store, criterion, capture.png, check));
  }
  const status = wholeStatus(parts);
  const baseline = baselineFiles(gate, result, capture?.facts.system ?? gate.config.platform).image;
  return {
    acId: criterion.acId,
    status: status === 'empty' ? 'blocked' : status,
    detail: parts.map(({ detail }) => detail).join('; '),
    baseline: existsSync(baseline) ? posixPath(gate.root, baseline) : null,
    screenshot: result.images.candidate ? posixPath(gate.root, folder.file('candidate.png')) : null,
  };
}

/** Runs the criteria as rungs, accepts the captures that are to be baselines, and asks the free-text checks. */
export async function checkCriteria(
  store: CriteriaStore,
  criteria: Criterion[],
  options: CriteriaSites & { record?: boolean },
): Promise<CriterionResult[]> {
  const results = await runAsRungs(store.gate, criteriaSource(store.gate, criteria, options));
  const ids = results.filter((result) => isToRecord(result, !!options.record)).map(({ id }) => id);
  const captures = new Map(
    results
      .filter(({ renderValid }) => renderValid)
      .map((result) => [result.id, new RungFolder(store.gate, result.id).readCapture(result).shot]),
  );
  if (ids.length) await signOff(store.gate, { accept: { ids }, reason: 'recorded for an acceptance criterion' });
  const concluded: CriterionResult[] = [];
  for (const criterion of criteria) {
    const id = rungIdOf(criterion);
    concluded.push(await conclude(store, criterion, findResult(results, id), captures.get(id), ids.includes(id)));
  }
  return concluded;
}
