import { join } from 'node:path';
import Anthropic from '@anthropic-ai/sdk';
import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import * as z from 'zod';
import { decode, encode, resize } from '../image/png';
import { storeJson } from '../project/bounds';
import { digest } from '../project/names';
import type { Project } from '../project/project';
import { readCache } from '../project/read';

/** Models read images between these sizes best, and shrink larger ones themselves. */
const SIDE = { least: 200, most: 1568 };

const critique = z.object({ notes: z.array(z.string()) });
const answer = z.object({ holds: z.boolean(), why: z.string() });

async function imageBlock(png: Buffer): Promise<Anthropic.ImageBlockParam> {
  const image = await decode(png);
  const factor = Math.min(
    SIDE.most / Math.max(image.width, image.height),
    Math.max(1, SIDE.least / Math.min(image.width, image.height)),
  );
  const sized = await resize(image, {
    width: Math.max(1, Math.round(image.width * factor)),
    height: Math.max(1, Math.round(image.height * factor)),
  });
  return {
    type: 'image',
    source: { type: 'base64', media_type: 'image/png', data: (await encode(sized)).toString('base64') },
  };
}

async function request<Reply extends z.ZodType>(
  { model, timeout }: { model: string; timeout: number },
  images: Buffer[],
  question: string,
  reply: Reply,
): Promise<z.output<Reply>> {
  // Left to itself, the SDK would go on to look for other credentials on the machine.
  if (!process.env.ANTHROPIC_API_KEY && !process.env.ANTHROPIC_AUTH_TOKEN)
    throw new Error('ANTHROPIC_API_KEY is not set');
  const { type, schema } = zodOutputFormat(reply);
  const content = [...(await Promise.all(images.map(imageBlock))), { type: 'text', text: question } as const];
  const signal = AbortSignal.timeout(timeout);
  const message = await new Anthropic({ timeout }).messages
    .create(
      { model, max_tokens: 2048, output_config: { format: { type, schema } }, messages: [{ role: 'user', content }] },
      { signal },
    )
    .catch((cause: unknown) => {
      throw signal.aborted ? new Error(`no reply within ${timeout} ms`, { cause }) : cause;
    });
  if (message.stop_reason !== 'end_turn') throw new Error(`the model stopped with "${message.stop_reason}"`);
  try {
    return reply.parse(JSON.parse(message.content.find((block) => block.type === 'text')?.text ?? ''));
  } catch (cause) {
    throw new Error('the reply was not in the form that was asked for', { cause });
  }
}

const inFlight = new Map<string, Promise<unknown>>();

/** Asks once for each distinct question about distinct images; replies are kept in the output folder. */
async function ask<Reply extends z.ZodType>(
  project: Project,
  images: Buffer[],
  question: string,
  reply: Reply,
): Promise<z.output<Reply>> {
  const { vision } = project.config;
  if (!vision) throw new Error('no vision model is configured');
  const file = join(
    project.output,
    'vision',
    `${digest(JSON.stringify([vision.model, question, images.map(digest)]))}.json`,
  );
  const kept = readCache(file, reply);
  if (kept) return kept;
  const pending = inFlight.get(file) ?? request(vision, images, question, reply).finally(() => inFlight.delete(file));
  inFlight.set(file, pending);
  const received = reply.parse(await pending);
  storeJson(project, file, received);
  return received;
}

export async function critiqueImages(
  project: Project,
  { reference, candidate, context }: { reference: Buffer; candidate: Buffer; context?: string },
): Promise<string[]> {
  const question = [
    'The first image is a design reference and the second is the UI as it was built.',
    'List the differences that a designer would ask to have fixed, the largest first, at most 8.',
    'Each is one short sentence that names the element and what to change. Ignore anti-aliasing.',
    context && `Notes on the design:\n${context.slice(0, 8000)}`,
  ];
  return (await ask(project, [reference, candidate], question.filter(Boolean).join('\n'), critique)).notes.map((note) =>
    note.slice(0, 400),
  );
}

export const checkImage = (project: Project, image: Buffer, statement: string): Promise<z.infer<typeof answer>> =>
  ask(
    project,
    [image],
    `Does this hold for the screenshot? Judge only by what it shows, and say why in one sentence.\n${statement}`,
    answer,
  );
