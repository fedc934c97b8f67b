import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Acceptance } from '../../model/base';
import type { Screenshot } from '../../model/capture';
import { system } from '../../model/config';
import { jsonFile } from '../../model/json';
import type { OwnResult } from '../../model/run-state';
import type { Rung } from '../../model/rung';
import { captureRecordOf, signOff, type Signature, type SignOff } from '../../model/stored';
import { readable } from '../../project/bounds';
import { fileNameOf } from '../../project/names';
import type { Project } from '../../project/project';
import { readCache } from '../../project/read';
import type { Edit } from '../../project/transaction';
import { imageHash, newAcceptanceFile, readAcceptances } from '../../references/accepted';
import { readDesign } from '../../references/design';
import { nodeFilesOf } from '../../references/figma/node-file';
import { readSigned } from '../../references/find';
import { historyFolder } from '../../references/history';
import { newKnownPath, readKnown, removingEdits, writingEdits } from '../../references/known';
import { baselineFiles, divergenceFiles, frameNotesFile, namedExports } from '../../references/paths';

/** Whether `--renames` takes it. A design stays the reference, so it moves even if the rung differs from it. */
export const isMovable = ({ renamedFrom, reference, against }: OwnResult): boolean =>
  !!renamedFrom && !against && (renamedFrom.same || reference?.kind === 'export');

/** A renamed rung takes all its references with it, the baselines of other systems too. */
export function moveEdits(project: Project, result: OwnResult): Edit[] {
  const { id, source, renamedFrom } = result;
  if (!renamedFrom || !isMovable(result)) return [];
  const former = renamedFrom.id;
  const moving = (from: string, to: string): Edit[] =>
    existsSync(from)
      ? [
          [to, readFileSync(readable(project, from))],
          [from, undefined],
        ]
      : [];
  const sets = [
    ...system.options.map((owner) => [former, id].map((one) => baselineFiles(project, { id: one, source }, owner))),
    [former, id].map((one) => divergenceFiles(project, one)),
  ];
  const renamed = (file: string): string =>
    join(dirname(file), fileNameOf(id) + basename(file).slice(fileNameOf(former).length));
  return [
    ...sets.flatMap(([from, to]): Edit[] => {
      const signed = from && readSigned(project, from);
      if (!from || !to || !signed) return [];
      const record = signed.record && jsonFile({ ...signed.record, id });
      return [
        ...moving(from.styles, to.styles),
        [to.record, record],
        [from.record, undefined],
        ...moving(from.image, to.image),
      ];
    }),
    ...[
      ...namedExports(project, former).flatMap((image) => [image, ...nodeFilesOf(image)]),
      frameNotesFile(project, former),
    ].flatMap((file) => moving(file, renamed(file))),
    ...namedExports(project, former)
      .slice(0, 1)
      .flatMap((image) => {
        const [from, to] = [image, renamed(image)].map((one) => historyFolder(project, one));
        return from && to && existsSync(from)
          ? readdirSync(from).flatMap((name) => moving(join(from, name), join(to, name)))
          : [];
      }),
    ...readKnown(project, former).flatMap((known) => {
      const record = { ...known, rung: id };
      return [
        ...removingEdits(project, known),
        ...writingEdits(project, { ...record, path: newKnownPath(project, record) }),
      ];
    }),
  ];
}

/** The edits that make a capture its rung's baseline, of which nothing is known to differ. */
export async function baselineEdits(
  project: Project,
  rung: Rung,
  { png, facts }: Screenshot,
  signature: Signature,
): Promise<Edit[]> {
  const { elements } = facts;
  // A damaged baseline is no reason to refuse its replacement, but a bad export is.
  const exportHash = (await (await readDesign(project, rung)).exported?.pixelHash()) ?? null;
  const record: SignOff = { version: 1, id: rung.id, ...signature, ...captureRecordOf(facts), exportHash };
  const [files, divergence] = [baselineFiles(project, rung, facts.system), divergenceFiles(project, rung.id)];
  // The same sign-off again, as after an interruption, must not lose the way back.
  const before = readCache(files.record, signOff);
  const isRepeat =
    before && isDeepStrictEqual(before, signOff.parse(JSON.parse(jsonFile({ ...record, at: before.at }))));
  if (isRepeat && existsSync(files.image) && readFileSync(files.image).equals(png)) return [];
  // A capture that only confirmed its baseline has no styles of its own, and the stored ones still hold.
  const styles: Edit[] = elements ? [[files.styles, `${JSON.stringify({ version: 1, elements })}\n`]] : [];
  return [
    [files.image, png],
    [files.record, jsonFile(record)],
    ...styles,
    [divergence.image, undefined],
    [divergence.record, undefined],
    ...readKnown(project, rung.id).flatMap((known) => removingEdits(project, known)),
  ];
}

/** The edits that accept a capture's change from a base, in place of any earlier acceptance of a change from that image. */
export async function acceptanceEdits(
  project: Project,
  { id, reference, notes }: OwnResult,
  shot: Screenshot,
  signed: Signature & Pick<Acceptance, 'against' | 'rootShift'>,
): Promise<Edit[]> {
  const [from, to, { system, browser }] = [reference?.hash ?? null, await imageHash(shot), shot.facts];
  if (from === to && !signed.rootShift) return [];
  const changes = notes.filter(({ by }) => by === 'critic').map(({ text }) => text);
  const record: Acceptance = { version: 1, id, ...signed, changes, from, to, system, browser };
  const replaced = readAcceptances(project, id).filter((one) => one.from === from && one.system === system);
  return [
    ...replaced.map(({ path }): Edit => [join(project.root, path), undefined]),
    [newAcceptanceFile(project, record), jsonFile(record)],
  ];
}
