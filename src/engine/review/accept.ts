import { existsSync, readFileSync } from 'node:fs';
import type { Screenshot, StoredCapture } from '../../model/capture';
import { system } from '../../model/config';
import type { OwnResult } from '../../model/run-state';
import type { SignOff } from '../../model/stored';
import { readable } from '../../project/bounds';
import type { Project } from '../../project/project';
import type { Edit } from '../../project/transaction';
import { readExport } from '../../references/exports';
import { readSigned } from '../../references/find';
import { readKnown, removingEdits } from '../../references/known';
import { baselineFiles, divergenceFiles } from '../../references/paths';

export type Signature = Pick<SignOff, 'reason' | 'by' | 'at'>;

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** A renamed rung takes its baselines with it, those of other systems too. */
export function moveEdits(project: Project, { id, source, renamedFrom }: OwnResult): Edit[] {
  const former = renamedFrom?.same ? renamedFrom.id : undefined;
  return system.options.flatMap((owner): Edit[] => {
    const [from, to] = [
      former && baselineFiles(project, { id: former, source }, owner),
      baselineFiles(project, { id, source }, owner),
    ];
    const signed = from && readSigned(project, from);
    if (!from || !signed) return [];
    const styles = existsSync(from.styles) ? readFileSync(readable(project, from.styles)) : undefined;
    const removals = [from.image, from.record, from.styles].map((file): Edit => [file, undefined]);
    return [
      [to.styles, styles],
      [to.record, signed.record && json({ ...signed.record, id })],
      [to.image, signed.png],
      ...removals,
    ];
  });
}

/** The edits that make a capture its rung's baseline, of which nothing is known to differ. */
export async function baselineEdits(
  project: Project,
  { png, rung, facts }: StoredCapture & Screenshot,
  signature: Signature,
): Promise<Edit[]> {
  const { browser, framing, origin, background, masks, elements } = facts;
  // A damaged baseline is no reason to refuse its replacement, but a bad export is.
  const exportHash = (await (await readExport(project, rung))?.pixelHash()) ?? null;
  const masked = masks.length > 0;
  const record: SignOff = {
    version: 1,
    id: rung.id,
    ...signature,
    browser,
    framing,
    origin,
    background,
    masked,
    exportHash,
  };
  const [files, divergence] = [baselineFiles(project, rung, facts.system), divergenceFiles(project, rung.id)];
  // A capture that only confirmed its baseline has no styles of its own, and the stored ones still hold.
  const styles: Edit[] = elements ? [[files.styles, `${JSON.stringify({ version: 1, elements })}\n`]] : [];
  return [
    [files.image, png],
    [files.record, json(record)],
    ...styles,
    [divergence.image, undefined],
    [divergence.record, undefined],
    ...readKnown(project, rung.id).flatMap((known) => removingEdits(project, known)),
  ];
}
