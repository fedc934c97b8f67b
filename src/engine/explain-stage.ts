import { critique } from '../explain/critic';
import type { Change } from '../model/change';
import { storedStyles } from '../model/stored';
import { readable } from '../project/bounds';
import type { Project } from '../project/project';
import { readCache } from '../project/read';
import type { References } from '../references/find';
import type { Reading, Subject } from './compare-stage';

/** What differs between a capture and its reference, the largest change first. */
export function explainRung(
  project: Project,
  { facts }: Subject,
  { chosen }: References,
  { comparison, measured }: Reading,
): Change[] {
  if (!chosen || !comparison.detail) return [];
  const known =
    chosen.kind === 'baseline'
      ? { elements: readCache(readable(project, chosen.files.styles), storedStyles)?.elements }
      : { values: chosen.values };
  // Images of two sizes do not line up, so only the design's own values say anything.
  return critique(measured.misfit ? { ...comparison, regions: [], text: [] } : comparison, facts, known);
}
