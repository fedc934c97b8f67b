// The engine's own process. Jest and Vitest both block their main process for seconds at a time.
import { randomUUID } from 'node:crypto';
import { on } from 'node:events';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { voidVerdict } from '../../engine/void-verdict';
import { listenOnLoopback } from '../../project/loopback';
import { openProject } from '../../project/project';
import { exitOnSignals } from '../../project/signals';
import { problemOf } from '../../wording/errors/run';
import { printable } from '../../wording/escape';
import { reasonOf } from '../../wording/reasons';
import type { Conclusion, EngineMessage, RunnerSettings, StoryReply } from './protocol';
import type { TestRun } from './test-run';

const storyRequest = z.object({ storyId: z.string(), headers: z.record(z.string(), z.string()).optional() });

const explain = (error: unknown): string => printable(reasonOf(problemOf(error)));

let run: Promise<TestRun> | undefined;

/** Answers the runner's tests, and returns the address for them. */
async function serve(): Promise<string> {
  const secret = `/${randomUUID()}`;
  const { origin } = await listenOnLoopback((request, response) => {
    if (request.url !== secret) return void response.writeHead(404).end();
    void json(request)
      .then(async (body) => (await run)?.judgeStory(storyRequest.parse(body)))
      .catch((error: unknown): StoryReply => ({ failure: `Design Gate: ${explain(error)}` }))
      .then((reply) => response.end(JSON.stringify(reply)));
  });
  return origin + secret;
}

async function begin(settings: RunnerSettings): Promise<TestRun> {
  try {
    // Loaded only now, so that the runner does not wait for it.
    return await (await import('./test-run')).TestRun.begin(settings);
  } catch (error) {
    voidVerdict(settings, error);
    throw error;
  }
}

/** A base may have to be built, which the runner must wait for. A bad config is reported by `begin`. */
function hasBase({ config }: RunnerSettings): boolean {
  try {
    return !!openProject({ config }).config.against;
  } catch {
    return false;
  }
}

const failed = (error: unknown): Conclusion => ({ report: `design-gate: ${explain(error)}`, failure: explain(error) });

exitOnSignals();
process.on('disconnect', () => process.exit());

let address: string | undefined;
for await (const [message] of on(process, 'message') as AsyncIterable<[EngineMessage]>) {
  if (message.type === 'begin') {
    run = begin(message.settings);
    // Each story reports a failure to begin, and so does the end.
    const begun = run.catch(() => undefined);
    if (hasBase(message.settings)) await begun;
    process.send?.((address ??= await serve()));
  } else if (message.type === 'file') (await run?.catch(() => undefined))?.openFile(message.file);
  else process.send?.(await run?.then((begun) => begun.finish(message.outcome)).catch(failed));
}
