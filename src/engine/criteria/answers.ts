import { existsSync, readFileSync } from 'node:fs';
import { firstLine, GateError } from '../../model/errors';
import { rungIdOf, type Criterion } from '../../plan/criteria/parse';
import { currentUser } from '../../project/git';
import { digest } from '../../project/names';
import { RungFolder } from '../../verdict/rung-folder';
import type { Part } from './status';
import type { CriteriaStore } from './store';

/** A recorded answer for this very image, else the vision model's. */
export async function answerCheck(
  criteria: CriteriaStore,
  criterion: Criterion,
  png: Buffer,
  check: string,
): Promise<Part> {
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
    return decided(await (await import('../../explain/vision')).checkImage(project, png, check), 'model');
  } catch (error) {
    return blocked(firstLine(error));
  }
}

/** Records a person's or an agent's answer about the criterion's last screenshot. */
export function recordAnswer(
  criteria: CriteriaStore,
  criterion: Criterion,
  given: { check?: number; holds: boolean; why: string },
): void {
  const screenshot = new RungFolder(criteria.gate, rungIdOf(criterion)).file('candidate.png');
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
