import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import { Tinypool } from 'tinypool';
import { withBuffer, type Pixels } from '../../image/pixels';
import { packageFile } from '../../project/package-files';
import type { Survey, SurveyFacts, SurveyOptions } from './survey';
import type { SurveyReply, SurveyTask } from './survey-worker';

let pool: Tinypool | undefined;

/** `surveyExport` in another thread, so that this one can drive the browser meanwhile. */
export async function surveyInThread(
  exported: Pixels,
  captured: Pixels,
  { framing, origin, backdrop, masks, shapes, leeway }: SurveyFacts,
  options: SurveyOptions,
): Promise<Survey> {
  pool ??= new Tinypool({
    filename: pathToFileURL(packageFile('dist', 'survey-worker.js')).href,
    minThreads: 1,
    // The browser needs the other cores.
    maxThreads: Math.ceil(availableParallelism() / 2),
    idleTimeout: 10_000,
  });
  const task: SurveyTask = [exported, captured, { framing, origin, backdrop, masks, shapes, leeway }, options];
  const { survey, shapes: copies = [] } = (await pool.run(task)) as SurveyReply;

  // Callers compare shapes by identity.
  const originals = new Map(copies.map((copy, at) => [copy, shapes?.[at]]));
  for (const located of survey.located) located.shape = originals.get(located.shape) ?? located.shape;
  const { built, design, aligned } = survey;
  return { ...survey, built: withBuffer(built), design: withBuffer(design), aligned: withBuffer(aligned) };
}
