import { watch, type FSWatcher } from 'node:fs';
import { join, posix } from 'node:path';
import type { StoredRun } from '../../model/run-state';
import { uiMatcher } from '../../project/impact/files';
import type { Project } from '../../project/project';

/** An editor's save is several events. */
const QUIET_TIME = 50;

/** Tells when a file changes that the last results rest on. A style sheet reloads with no event from Storybook. */
export class SourceWatcher {
  private watchers: FSWatcher[] = [];
  private followed?: string;
  private timer?: NodeJS.Timeout;

  constructor(private readonly onChange: () => void) {}

  follow(project: Project, { sources, results, verdict }: StoredRun): void {
    if (this.followed === verdict.generatedAt) return;
    this.followed = verdict.generatedAt;
    const paths = new Set([
      ...Object.values(sources?.snapshots ?? {}).flatMap(({ files }) => Object.keys(files)),
      ...results.flatMap(({ reference }) => reference?.path ?? []),
    ]);
    const isUi = uiMatcher(project);
    const notice = (path: string): void => {
      if (!paths.has(path) && !isUi(path)) return;
      clearTimeout(this.timer);
      this.timer = setTimeout(this.onChange, QUIET_TIME).unref();
    };
    for (const watcher of this.watchers) watcher.close();
    // Folders, as an editor may replace a file; and not recursively, which would take in node_modules.
    this.watchers = [...new Set([...paths].map((path) => posix.dirname(path)))].flatMap((folder) =>
      watchFolder(join(project.root, folder), (name) => notice(posix.join(folder, name))),
    );
  }
}

/** Where the system has no watchers left, the panel still finds out at its next fetch. */
function watchFolder(folder: string, onFile: (name: string) => void): FSWatcher[] {
  try {
    return [watch(folder, { persistent: false }, (_event, name) => onFile(name ?? '')).on('error', () => undefined)];
  } catch {
    return [];
  }
}
