import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { GateError } from '../../model/errors';
import type { Undoable } from '../../model/panel';
import { store } from '../../project/bounds';
import { digest } from '../../project/names';
import type { Project } from '../../project/project';
import { readCache } from '../../project/read';
import {
  isAsEdited,
  journal,
  journalOf,
  reversalOf,
  transact,
  type Edit,
  type Journal,
} from '../../project/transaction';
import { RungFolder } from '../../verdict/rung-folder';

const journalFile = (project: Project, id: string, kind: Undoable): string =>
  new RungFolder(project, id).file(`undo-${kind}.json`);

/** Changes a rung's stored files, all or none, and writes down how to change them back. */
export function editReversibly(project: Project, id: string, kind: Undoable, edits: Edit[]): void {
  const file = journalFile(project, id, kind);
  const entries = journalOf(project, edits);
  const last = readCache(file, journal) ?? [];
  // Accepting the same image again, as after an interruption, must not lose the way back.
  const images = entries.filter(({ path, after }) => path.endsWith('.png') && after);
  const isRepeat =
    images.length > 0 &&
    images.every((image) => isAsEdited(project, image)) &&
    last.every((entry) => isAsEdited(project, entry));
  const earlier = new Map(isRepeat ? last.map((entry) => [entry.path, entry]) : []);
  const kept = entries.map((entry) => ({ ...entry, before: (earlier.get(entry.path) ?? entry).before }));
  const rest = [...earlier.values()].filter(({ path }) => !entries.some((entry) => entry.path === path));
  transact(project, [...edits, [file, JSON.stringify([...kept, ...rest])]]);
}

export const canUndo = (project: Project, id: string, kind: Undoable): boolean =>
  existsSync(journalFile(project, id, kind));

/** The edits that undo the last write of this kind. */
export function undoingEdits(project: Project, id: string, kind: Undoable): Edit[] {
  const file = journalFile(project, id, kind);
  const entries = readCache(file, journal);
  // An earlier release could be interrupted with some of the files still as they were.
  const isUntouched = ({ path, before }: Journal[number]): boolean =>
    isAsEdited(project, { path, before, after: before && digest(Buffer.from(before, 'base64')) });
  if (!entries?.every((entry) => isAsEdited(project, entry) || isUntouched(entry)))
    throw new GateError(
      'nothing-to-undo',
      `the files of ${id} have changed since, or no ${kind} was made on this machine. Restore them with git instead.`,
    );
  return [...reversalOf(project, entries), [file, undefined]];
}

const lotFile = (project: Project): string => join(project.output, 'undo-accept.json');

/** Notes which rungs one accept takes, so that one undo can put them all back. */
export const rememberLot = (project: Project, ids: string[]): void =>
  store(project, lotFile(project), JSON.stringify(ids));

export const lastLot = (project: Project): string[] => readCache(lotFile(project), z.array(z.string())) ?? [];
