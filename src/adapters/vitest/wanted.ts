import * as find from 'empathic/find';
import { voidVerdict } from '../../engine/void-verdict';
import type { Project } from '../../project/project';
import { CONFIG_NAMES, openProject } from '../../project/project';
import { readText } from '../../project/read';
import { problemOf } from '../../wording/errors/run';
import { printable } from '../../wording/escape';
import { reasonOf } from '../../wording/reasons';
/** The project, if its config turns the gate on under Vitest. A bad config that speaks of Vitest must not pass for off. */
export function projectForVitest(folder: string): Project | undefined {
  const file = find.any(CONFIG_NAMES, { cwd: folder });
  if (!file) return undefined;
  try {
    const project = openProject({ config: file });
    return project.config.vitest ? project : undefined;
  } catch (error) {
    if (!/vitest/i.test(readText(file).replaceAll('\0', ''))) return undefined;
    voidVerdict({ config: file }, error);
    throw Object.assign(new Error(`design-gate: ${printable(reasonOf(problemOf(error)))}`), { stack: '' });
  }
}
