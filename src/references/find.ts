import { existsSync } from 'node:fs';
import type { CaptureTarget } from '../capture/target';
import type { Acceptance, BaseImage, StoredCounterpart } from '../model/base';
import type { ElementFacts } from '../model/capture';
import { system as systems, type System } from '../model/config';
import { GateError, type Problem } from '../model/errors';
import type { Known } from '../model/known';
import type { Rung } from '../model/rung';
import { signOff, storedStyles, type CaptureRecord, type Signature, type SignOff } from '../model/stored';
import { readable } from '../project/bounds';
import { posixPath, type Project } from '../project/project';
import { readCache, readRecord } from '../project/read';
import { imageMissing } from '../wording/errors/project';
import { problemOf } from '../wording/errors/run';
import { documentsOnly, noVariantFits } from '../wording/links';
import { readAcceptances } from './accepted';
import { readDesign } from './design';
import type { Export } from './exports';
import { resolveLink } from './figma/links';
import { readReference, type ReferenceFile } from './image-file';
import { readKnown } from './known';
import { baselineFiles, type FileSet } from './paths';

export interface Signed extends ReferenceFile {
  record?: SignOff;
  files: FileSet;
}

export interface Baseline extends ReferenceFile {
  kind: 'baseline';
  record?: CaptureRecord;
  signature?: Signature;
  /** The styles of its elements. */
  readElements(): ElementFacts[] | undefined;
}

export interface Counterpart extends StoredCounterpart {
  image?: BaseImage & Pick<Baseline, 'png' | 'readElements'>;
}

/** Where a rung's references are looked for. */
export interface Lookup {
  /** Take the references of this id, which it may have had before it was renamed. */
  formerId?: string;
  /** Takes the place of the stored baseline of a story that has no design. */
  counterpartOf?(rung: Rung): Promise<Counterpart>;
}

export interface References {
  /** What the rung is compared with. */
  chosen?: Baseline | Export;
  exported?: Export;
  known?: Known[];
  /** What the base has, where that takes the place of a stored baseline. */
  counterpart?: Counterpart;
  /** The rung's acceptances that the base does not hold yet. */
  acceptances?: Acceptance[];
  /** Why they could not be read. */
  problem?: Problem;
  /** Why there is none, where there is more to say than that. */
  absence?: string;
}

export function readSigned(project: Project, files: FileSet): Signed | undefined {
  if (!existsSync(files.image)) {
    if (existsSync(files.record)) throw imageMissing(posixPath(project.root, files.record));
    return undefined;
  }
  const file = readReference(project, files.image);
  const record = readRecord(readable(project, files.record), signOff, 'reference-unreadable');
  return { ...file, files, record, madeAt: record?.at ?? file.madeAt };
}

function explainAbsence(project: Project, rung: Rung, system: System): string | undefined {
  const elsewhere = systems.options.filter(
    (other) => other !== system && existsSync(baselineFiles(project, rung, other).image),
  );
  if (elsewhere.length)
    return `only ${elsewhere.join(' and ')} has a baseline, and text is drawn differently on ${system}`;
  const linked = resolveLink(project, rung);
  if (linked?.kind === 'page') return documentsOnly(linked.record.name);
  if (linked?.kind === 'no-fit') return noVariantFits(linked.record, linked.fitting);
  return linked ? 'its Figma link has no copy here yet (run `design-gate figma sync`)' : rung.rules.unlinked;
}

function asBaseline(project: Project, { files, ...signed }: Signed): Baseline {
  const readElements = (): ElementFacts[] | undefined =>
    readCache(readable(project, files.styles), storedStyles)?.elements;
  return { ...signed, kind: 'baseline', signature: signed.record, readElements };
}

function inBase(project: Project, { id }: Rung, counterpart: Counterpart): References {
  const { image, against, spent } = counterpart;
  return {
    counterpart,
    chosen: image && { ...image, kind: 'baseline', path: against, madeAt: image.at },
    acceptances: readAcceptances(project, id).filter(({ path }) => !spent.includes(path)),
    known: readKnown(project, id).filter(({ path }) => !spent.includes(path)),
  };
}

async function readReferences(project: Project, rung: Rung, system: System, lookup: Lookup): Promise<References> {
  const { formerId = rung.id, counterpartOf } = lookup;
  const own = await readDesign(project, rung);
  const { exported, absence } =
    own.exported || formerId === rung.id ? own : await readDesign(project, { ...rung, id: formerId });
  if (counterpartOf && rung.source === 'story' && exported?.kind !== 'export')
    return inBase(project, rung, await counterpartOf(rung));
  const baseline = readSigned(project, baselineFiles(project, { ...rung, id: formerId }, system));
  const known = [...new Set([rung.id, formerId])].flatMap((id) => readKnown(project, id));
  // Only a record can show that the baseline was accepted in place of this very export.
  // One that was accepted with no design in sight is the rung's own reference, which a design for all themes leaves alone.
  const isOwn = exported?.theme && !baseline?.record?.exportHash;
  const outdated =
    exported?.kind === 'export' && baseline && !isOwn && baseline.record?.exportHash !== (await exported.pixelHash());
  if (baseline && !outdated) return { chosen: asBaseline(project, baseline), exported, known };
  if (!exported) return { absence: absence ?? explainAbsence(project, rung, system) };
  return {
    chosen: { ...exported, changed: !!baseline },
    exported,
    known: [...known, ...readKnown(project)],
  };
}

/** A bad reference does not stop the capture: an invalid render is the more urgent news. */
export async function findReferences(
  project: Project,
  rung: Rung,
  system: System,
  lookup: Lookup,
): Promise<References> {
  try {
    return await readReferences(project, rung, system, lookup);
  } catch (error) {
    if (error instanceof GateError) return { problem: problemOf(error) };
    throw error;
  }
}

export function captureTargetFor({ chosen }: References): CaptureTarget {
  if (!chosen) return {};
  return chosen.kind === 'baseline' ? { framing: chosen.record?.framing } : { design: chosen.image };
}
