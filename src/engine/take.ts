import type { Camera } from '../capture/camera';
import { ownResult } from '../decide/gather';
import type { Capture, Shot } from '../model/capture';
import type { System } from '../model/config';
import { GateError, problemOf } from '../model/errors';
import type { Rung } from '../model/rung';
import type { RungResult } from '../model/verdict';
import type { Project } from '../project/project';
import { RungFolder } from '../record/rung-folder';
import { aimAt, pickReference } from '../reference/pick';
import { judge, judgementKey, type Picked } from './judge';
import { withOpinions } from './opinions';
import { checkSteadiness } from './repeat';

/** A bad reference does not stop the capture: an invalid render is the more urgent news. */
export async function pick(project: Project, rung: Rung, system: System): Promise<Picked> {
  try {
    return await pickReference(project, rung, system);
  } catch (error) {
    if (error instanceof GateError) return { obstacle: problemOf(error) };
    throw error;
  }
}

function matchesBaseline({ png, facts }: Shot, chosen: Picked['chosen']): boolean {
  if (chosen?.kind !== 'baseline' || facts.findings.some(({ severity }) => severity === 'error')) return false;
  return png.equals(chosen.png) && (chosen.record?.background ?? facts.background) === facts.background;
}

export interface TakeOptions {
  previous?: RungResult;
  repeat?: number;
}

/** One rung, all the way. */
export async function takeRung(
  project: Project,
  rung: Rung,
  camera: Camera,
  { previous: gathered, repeat = 1 }: TakeOptions,
): Promise<RungResult> {
  const picked = await pick(project, rung, await camera.system());
  const aim = aimAt(picked);
  const previous = gathered && ownResult(gathered);
  const isUnchanged = (shot: Shot): boolean =>
    !!previous &&
    previous.judgedWith === judgementKey(project, rung, shot, picked) &&
    new RungFolder(project, rung.id).holds(previous);
  const resultOf = (capture: Capture): Promise<RungResult> | RungResult =>
    !capture.fatal && previous && isUnchanged(capture)
      ? { ...previous, stale: undefined, unknownParts: undefined }
      : judge(project, rung, capture, picked);

  // A reused page may only confirm a match: with the baseline, or with a clean capture that passed.
  const { chosen } = picked;
  const mayConfirm = repeat === 1 && (chosen?.kind === 'baseline' || previous?.pass === true);
  const glance = mayConfirm ? await camera.glance?.(aim) : undefined;
  const confirms = (shot: Shot): boolean =>
    matchesBaseline(shot, chosen) || (previous?.pass === true && isUnchanged(shot));
  const capture = glance && !glance.fatal && confirms(glance) ? glance : await camera.shoot(aim);

  const result = await resultOf(capture);
  return withOpinions(
    project,
    repeat > 1 && result.renderValid && !capture.fatal
      ? await checkSteadiness(result, capture, repeat, () => camera.shoot(aim))
      : result,
  );
}
