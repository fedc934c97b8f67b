import { join } from 'node:path';
import type Anthropic from '@anthropic-ai/sdk';
import * as z from 'zod';
import { crop, sameSize, type Pixels } from '../image/pixels';
import { decode, encode, resize } from '../image/png';
import { area, boxOf, grow, intersect, type Box, type Size } from '../model/geometry';
import { storeJson } from '../project/bounds';
import { digest } from '../project/names';
import type { Project } from '../project/project';
import { readCache } from '../project/read';

/** Models read images between these sizes best, and shrink larger ones themselves. */
const SIDE = { least: 200, most: 1568 };

const critique = z.object({ notes: z.array(z.string()) });
const answer = z.object({ holds: z.boolean(), why: z.string() });

/** Thinking counts towards it too. */
const MAX_TOKENS = 16_000;
const MAX_VIEWS = 8;
const CONTEXT = 120;

/** The parts of an image that a model can read at their full size: around `regions`, or else all of it from the top. */
function viewsOf(size: Size, regions: Box[]): Box[] {
  const whole = boxOf(size);
  if (Math.max(size.width, size.height) <= SIDE.most) return [whole];
  const around: Box[] = [];
  for (const region of regions)
    if (!around.some((view) => area(intersect(view, region)) === area(region)))
      around.push(intersect(grow(region, CONTEXT), whole));
  const slices = (box: Box): Box[] => {
    const step = Math.max(SIDE.most, Math.ceil(box.height / MAX_VIEWS));
    return Array.from({ length: Math.ceil(box.height / step) }, (_, at) =>
      intersect({ ...box, y: box.y + at * step, height: step }, box),
    );
  };
  return (around.length ? around : [whole]).flatMap(slices).slice(0, MAX_VIEWS);
}

/** Each view of each image, view by view. */
async function cut(pngs: Buffer[], regions: Box[]): Promise<Pixels[]> {
  const images = await Promise.all(pngs.map((png) => decode(png)));
  const size = {
    width: Math.max(...images.map(({ width }) => width)),
    height: Math.max(...images.map(({ height }) => height)),
  };
  const views = viewsOf(size, regions);
  return views.length === 1 && sameSize(views[0] ?? size, size)
    ? images
    : views.flatMap((view) => images.map((image) => crop(image, view, [255, 255, 255])));
}

async function imageBlock(image: Pixels): Promise<Anthropic.ImageBlockParam> {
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

/** The SDK is an optional peer, as it is larger than Playwright and most projects never ask a model. */
async function loadClient(): Promise<typeof Anthropic> {
  try {
    return (await import('@anthropic-ai/sdk')).default;
  } catch (cause) {
    throw new Error('"vision" needs the package @anthropic-ai/sdk. Add it to your devDependencies', { cause });
  }
}

async function request<Reply extends z.ZodType>(
  { model, timeout }: { model: string; timeout: number },
  images: Pixels[],
  question: string,
  reply: Reply,
): Promise<z.output<Reply>> {
  // Left to itself, the SDK would go on to look for other credentials on the machine.
  if (!process.env.ANTHROPIC_API_KEY && !process.env.ANTHROPIC_AUTH_TOKEN)
    throw new Error('ANTHROPIC_API_KEY is not set');
  const Client = await loadClient();
  const { $schema: _draft, ...schema } = z.toJSONSchema(reply);
  const content = [...(await Promise.all(images.map(imageBlock))), { type: 'text', text: question } as const];
  const signal = AbortSignal.timeout(timeout);
  const message = await new Client({ timeout }).messages
    .create(
      {
        model,
        max_tokens: MAX_TOKENS,
        output_config: { format: { type: 'json_schema', schema } },
        messages: [{ role: 'user', content }],
      },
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
  regions: Box[] = [],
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
  const pending =
    inFlight.get(file) ??
    cut(images, regions)
      .then((views) => request(vision, views, question, reply))
      .finally(() => inFlight.delete(file));
  inFlight.set(file, pending);
  const received = reply.parse(await pending);
  storeJson(project, file, received);
  return received;
}

export async function critiqueImages(
  project: Project,
  {
    reference,
    candidate,
    regions,
    context,
  }: { reference: Buffer; candidate: Buffer; regions: Box[]; context?: string },
): Promise<string[]> {
  const question = [
    'The images come in pairs: a design reference, then the UI as it was built. Of a large page, each pair is one part that differs.',
    'List the differences that a designer would ask to have fixed, the largest first, at most 8.',
    'Each is one short sentence that names the element and what to change. Ignore anti-aliasing.',
    context && `Notes on the design:\n${context.slice(0, 8000)}`,
  ];
  return (await ask(project, [reference, candidate], question.filter(Boolean).join('\n'), critique, regions)).notes.map(
    (note) => note.slice(0, 400),
  );
}

export const checkImage = (project: Project, image: Buffer, statement: string): Promise<z.infer<typeof answer>> =>
  ask(
    project,
    [image],
    `Does this hold for the screenshot? A tall one comes in parts, from the top. Judge only by what it shows, and say why in one sentence.\n${statement}`,
    answer,
  );
