import { existsSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import sirv from 'sirv';
import { readHistory } from '../../engine/review/history';
import type { UndoableWrites } from '../../model/panel';
import type { Verdict } from '../../model/verdict';
import { isInside } from '../../project/bounds';
import { withStaleness } from '../../project/impact/stale';
import type { Project } from '../../project/project';
import { openProject, realPath } from '../../project/project';
import { IDENTITY_PATH, identityOfProject } from '../../project/running-storybook';
import { requireRun } from '../../verdict/verdict-file';
import { problemOf } from '../../wording/errors/run';
import { SourceWatcher } from './source-watcher';

function currentResults(project: Project, watcher: SourceWatcher): Verdict & { undoable: UndoableWrites } {
  const run = requireRun(project);
  watcher.follow(project, run);
  const undoable = readHistory(project).flatMap(({ parts }) => {
    const listed = parts.map(({ kind, id, isCause }) => ({ kind, id, isCause }));
    return parts.slice(0, 1).map(({ at, reason }) => ({ at, reason, parts: listed }));
  });
  return { ...withStaleness(project, run), undoable };
}

/** Serves the verdict, with stale results marked, and its images; nothing else of the output folder. */
export function serveResults(
  folder: string,
  watcher: SourceWatcher,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  const send = (status: number, body: unknown): void =>
    void response
      .writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' })
      .end(JSON.stringify(body));
  try {
    const project = openProject({ cwd: folder });
    const path = decodeURI(new URL(request.url ?? '/', 'http://localhost').pathname);
    if (path === `/${IDENTITY_PATH}`) return send(200, identityOfProject(project));
    if (path === '/verdict.json')
      return send(200, existsSync(project.verdictFile) ? currentResults(project, watcher) : null);
    if (!path.endsWith('.png') || !isInside(project.images, realPath(join(project.output, path))))
      return send(404, null);
    sirv(project.output, { dev: true, etag: true })(request, response);
  } catch (error) {
    send(200, { problem: problemOf(error).text });
  }
}
