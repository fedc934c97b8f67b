import { existsSync, readFileSync } from 'node:fs';
import { firstLine } from '../model/errors';
import type { OwnResult } from '../model/run-state';
import { readable } from '../project/bounds';
import type { Project } from '../project/project';
import { readText } from '../project/read';
import { frameNotesFile } from '../references/paths';
import { RungFolder } from '../verdict/rung-folder';
import { MAX_NOTES, modelNote } from '../wording/notes';

/** Of the notes on a rung, the model may take this many from the built-in critic. */
const MODEL_SHARE = 3;

async function modelNotes(project: Project, result: OwnResult, folder: RungFolder): Promise<string[]> {
  if (!project.config.vision || result.status !== 'fail' || !result.images.diff) return [];
  const { critiqueImages } = await import('../explain/vision');
  const frame = frameNotesFile(project, result.id);
  const [reference, candidate] = [
    readFileSync(folder.file('reference.png')),
    readFileSync(folder.file('candidate.png')),
  ];
  return critiqueImages(project, {
    reference,
    candidate,
    regions: result.regions,
    context: existsSync(frame) ? readText(readable(project, frame)) : undefined,
  });
}

/** Adds the notes of people and of the vision model to a result that is already decided. */
export async function withAddedNotes(project: Project, result: OwnResult): Promise<OwnResult> {
  if (!result.capture) return result;
  const folder = new RungFolder(project, result.id);
  const findings = result.findings.filter(({ rule }) => rule !== 'vision-unavailable');
  const said = await modelNotes(project, result, folder).catch((error: unknown) => {
    findings.push({
      rule: 'vision-unavailable',
      severity: 'warn',
      text: `the vision critic gave no notes: ${firstLine(error)}`,
    });
    return [];
  });
  const measured = result.notes
    .filter(({ by }) => by === 'critic')
    .slice(0, MAX_NOTES - Math.min(MODEL_SHARE, said.length));
  const critics = [...measured, ...said.map(modelNote)].slice(0, MAX_NOTES);
  return { ...result, findings, notes: [...critics, ...folder.readNotes(result.capture.hash)] };
}
