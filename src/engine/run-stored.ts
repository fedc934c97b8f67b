import { offer } from '../capture/service';
import { isFramed } from '../model/capture';
import type { OwnResult } from '../model/run-state';
import type { Project } from '../project/project';
import type { Counterpart, Lookup } from '../references/find';
import { RungFolder } from '../verdict/rung-folder';
import { requestFor } from './run-rung';

/** Sends a result's stored capture the rung's way again, with no browser, and against the same base. */
export async function runStored(project: Project, result: OwnResult, lookup: Lookup = {}): Promise<OwnResult> {
  const folder = new RungFolder(project, result.id);
  const { rung, at, shot, alternate } = folder.readCapture(result);
  const counterpartOf = async (): Promise<Counterpart> => {
    const { image, ...rest } = folder.readCounterpart();
    // What the styles showed is in the listing.
    return { ...rest, image: image && { ...image, readElements: () => undefined } };
  };
  const { snapshot, stale, unknownParts, against } = result;
  const { target, use } = await requestFor(project, rung, shot.facts.system, {
    stored: { at, listing: folder.readListing() },
    counterpartOf: against ? counterpartOf : undefined,
    ...lookup,
  });
  const needsOther = alternate && !!target.design !== isFramed(shot);
  const capture = needsOther ? { ...alternate, alternate: shot } : { ...shot, alternate };
  // A capture that was taken for a design of another scale says nothing of this reference.
  if (target.framing && target.framing.scale !== capture.facts.framing.scale) return { ...result, stale: true };
  return { ...(await use(offer(capture))), snapshot, stale, unknownParts };
}
