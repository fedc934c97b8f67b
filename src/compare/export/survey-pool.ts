import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import { Tinypool } from 'tinypool';
import { memoryOf, withBuffer, type Pixels } from '../../image/pixels';
import { packageFile } from '../../project/package-files';
import { padPair, type Survey, type SurveyFacts, type SurveyOptions } from './survey';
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
  const facts = { framing, origin, backdrop, masks, shapes, leeway };
  const pair = padPair(exported, captured, facts);
  const task: SurveyTask = [pair, facts, options];
  const { survey, shapes: copies = [] } = (await pool.run(task, {
    transferList: memoryOf([pair.built, pair.design]),
  })) as SurveyReply;

  // Callers compare shapes by identity.
  const originals = new Map(copies.map((copy, at) => [copy, shapes?.[at]]));
  for (const located of survey.located) located.shape = originals.get(located.shape) ?? located.shape;
  const { built, design, aligned } = survey;
  return { ...survey, built: withBuffer(built), design: withBuffer(design), aligned: withBuffer(aligned) };
}
