import { compareLoosely } from '../../compare/compare';
import { RATIO_LIMIT } from '../../compare/limits';
import { decode } from '../../image/png';
import type { Screenshot } from '../../model/capture';
import type { OwnResult } from '../../model/run-state';
import type { Project } from '../../project/project';
import type { Edit } from '../../project/transaction';
import { readSigned, type References, type Signed } from '../../references/find';
import { decoding } from '../../references/image-file';
import { divergenceFiles } from '../../references/paths';
import { RungFolder, type Captured } from '../../verdict/rung-folder';
import { baselineEdits } from '../review/accept';
import { listingOf, rungEdits } from '../review/diverge';
import { changeInDrawings } from './same-drawings';
import { changeInStyles } from './same-ui';

/** What would renew a rung if the base shows that its UI is the same, or why nothing can. */
export type Renewal = { kind: 'baseline' | 'divergence'; edits: Edit[] } | { why: string };

/** The picture was compared by the rule for exports, as it may be of another system. */
async function showsSameAs({ path, png, record }: Signed, { png: own, facts }: Screenshot): Promise<boolean> {
  const [picture, capture] = [await decoding(path, decode(png)), await decode(own)];
  const { ratio, regions, resized } = await compareLoosely(picture, capture, facts, { unmasked: !record?.masked });
  return !resized && !regions.length && ratio <= RATIO_LIMIT.text && record?.background === facts.background;
}

async function renewDivergence(
  project: Project,
  result: OwnResult,
  shot: Screenshot,
  picture: Signed,
): Promise<Renewal> {
  if (!picture.record || !(await showsSameAs(picture, shot))) return { why: 'it is not the picture that was agreed' };
  const { by, at, reason } = picture.record;
  const listing = listingOf(result, new RungFolder(project, result.id));
  const known = await rungEdits(project, result.id, listing, { by, at, reason, todo: false });
  return { kind: 'divergence', edits: [...known, [picture.files.image, undefined], [picture.files.record, undefined]] };
}

/** Either keeps who signed the rung off, when and why. */
export async function renewalOf(
  project: Project,
  result: OwnResult,
  { rung, shot }: Captured,
  { chosen, exported }: References,
): Promise<Renewal> {
  const picture = readSigned(project, divergenceFiles(project, rung.id));
  const signed = chosen?.kind === 'baseline' ? chosen.signature : undefined;
  const isCurrent =
    picture?.record?.exportHash === ((await exported?.pixelHash()) ?? null) && picture.record.at >= (signed?.at ?? '');
  if (isCurrent) return renewDivergence(project, result, shot, picture);
  if (chosen?.kind !== 'baseline') return { why: 'its design has changed since its divergence was agreed' };
  if (!signed) return { why: 'its baseline has no record' };
  const why = changeInStyles(chosen.readElements(), shot.facts) ?? (await changeInDrawings(chosen, shot));
  const { by, at, reason } = signed;
  return why ? { why } : { kind: 'baseline', edits: await baselineEdits(project, rung, shot, { by, at, reason }) };
}
