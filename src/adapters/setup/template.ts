import { RUNNERS } from '../../model/package-manager';
import { findLockFile } from '../../project/lock-file';
import { packageFile } from '../../project/package-files';
import type { Project } from '../../project/project';
import { readText } from '../../project/read';

/**
 * A file of templates/, with each `__NAME__` filled in. `__RUN__` runs one of the project's programs. The lines from
 * `# __NAME__` to `# __END__` are kept only if that name has a value.
 */
export function fromTemplate(project: Project, name: string, values: Record<string, string> = {}): string {
  const all: Record<string, string> = { RUN: RUNNERS[findLockFile(project).manager], ...values };
  return readText(packageFile('templates', name))
    .replace(/^ *# __([A-Z]+)__\n(.*?)^ *# __END__\n/gms, (_, key: string, lines: string) => (all[key] ? lines : ''))
    .replace(/__([A-Z_]+?)__/g, (_, key: string) => all[key] ?? '');
}
