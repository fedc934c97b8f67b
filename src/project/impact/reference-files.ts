import { posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { groupBy } from '../../model/group';
import type { OwnResult } from '../../model/run-state';
import { digest, fileNameOf } from '../names';
import { posixPath, type Project } from '../project';
import { readIfFile } from './files';

const [CAUSES, LINKS, VARIABLES] = ['/causes', '/links', '/variables'];

/** The id, as a file's name, that a file of design-ref/ is for. */
function ownerOf(path: string): string[] {
  const [top, next, third = ''] = path.split('/');
  if (top === 'known') return [next === 'causes' ? CAUSES : third];
  if (top === 'accepted') return [next ?? ''];
  if (top === 'variables') return [VARIABLES];
  if (top === 'figma') return path.endsWith('/file.json') || path.endsWith('.link.json') ? [LINKS] : [];
  return [posix.basename(path).replace(/(@[\d.]+[xwh])?\.(png|json|figma\.json)$/i, '')];
}

/** The files of design-ref/ that bear on each rung, so that one which is added, changed or removed makes its result stale. */
export class ReferenceFiles {
  private readonly byOwner: Map<string, string[]>;
  private readonly all: Set<string>;

  constructor(private readonly project: Project) {
    const paths = globSync('**/*.{png,json}', {
      cwd: project.references,
      ignore: ['**/*.styles.json', 'criteria/**', 'history/**'],
    }).sort();
    const fromRoot = (path: string): string => `${posixPath(project.root, project.references)}/${path}`;
    this.byOwner = new Map([...groupBy(paths, ownerOf)].map(([owner, own]) => [owner, own.map(fromRoot)]));
    this.all = new Set(paths.map(fromRoot));
  }

  of({ id, reference, figmaUrl, layers: checked, mode, against }: OwnResult): string[] {
    const owners = [
      fileNameOf(id),
      reference?.kind === 'export' && CAUSES,
      figmaUrl && LINKS,
      (checked ?? (mode && !reference)) && VARIABLES,
    ];
    const used = against ? [] : [reference?.path, reference?.overrides].filter((path) => path !== undefined);
    const layers = used.flatMap((path) => ['.layers.json', '.figma.json'].map((end) => path.replace(/\.png$/, end)));
    return [
      ...new Set([
        ...owners.flatMap((owner) => this.byOwner.get(owner || '') ?? []),
        ...used,
        ...layers.filter((path) => this.all.has(path)),
      ]),
    ];
  }

  /** Notes in a result what those files hold now. */
  stamp(result: OwnResult): OwnResult {
    const files = this.of(result).map((path) => [path, digest(readIfFile(this.project, path) ?? '')] as const);
    return { ...result, referenceFiles: { takenAt: Date.now(), files: Object.fromEntries(files) } };
  }
}
