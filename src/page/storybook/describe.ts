import { textOf } from '../faults';
import { clock } from '../time/clock';
import { reseed } from '../time/install';
import { argKindsOf, toolbarOf, type ArgKind } from './arg-kinds';
import { connect, globalsOf, type Globals, type Preview } from './preview';

export interface StoryDescription {
  designGate?: unknown;
  chromatic?: unknown;
  viewport?: unknown;
  /** Only the links of `parameters.design`, which can also hold an access token. */
  designLinks: { url: string; name?: string }[];
  args?: Globals;
  /** These two are read only for a story that has `variants`. */
  argKinds?: Record<string, ArgKind>;
  toolbar?: Record<string, string[]>;
  storyGlobals: Globals;
  initialGlobals: Globals;
  allowedGlobals: string[];
}

export type Described = StoryDescription | { error: string };

function figmaLinks(design: unknown): StoryDescription['designLinks'] {
  return [design].flat().flatMap((entry) => {
    const { type, url, name } = Object(entry) as Record<string, unknown>;
    return typeof url === 'string' && /fig(ma|spec)/.test(String(type))
      ? [{ url, name: typeof name === 'string' ? name : undefined }]
      : [];
  });
}

/** Globals can hold anything, cycles included; plans only compare plain values. */
function plain(globals: Globals): Globals {
  return Object.fromEntries(
    Object.entries(globals).map(([key, value]) => {
      try {
        return [key, JSON.parse(JSON.stringify(value ?? null)) as unknown];
      } catch {
        return [key, String(value)];
      }
    }),
  );
}

async function describeStory(preview: Preview, storyId: string): Promise<Described> {
  try {
    const { parameters, storyGlobals = {}, initialArgs = {}, argTypes = {} } = await preview.loadStory({ storyId });
    const { initialGlobals, allowedGlobalNames } = globalsOf(preview);
    return {
      designGate: parameters.designGate,
      chromatic: parameters.chromatic,
      viewport: parameters.viewport,
      designLinks: figmaLinks(parameters.design),
      args: Object.fromEntries(
        Object.entries(initialArgs).filter(([, value]) => ['string', 'number', 'boolean'].includes(typeof value)),
      ),
      ...(!!(Object(parameters.designGate) as Globals).variants && {
        argKinds: argKindsOf(argTypes),
        toolbar: toolbarOf(preview.storyStoreValue?.projectAnnotations?.globalTypes ?? {}),
      }),
      storyGlobals: plain(storyGlobals),
      initialGlobals: plain(initialGlobals),
      allowedGlobals: [...allowedGlobalNames],
    };
  } catch (error) {
    return { error: textOf(error) };
  }
}

/** Loads a story file, without rendering anything, and describes stories of it. */
export async function describeStories({
  storyIds,
  epoch,
}: {
  storyIds: string[];
  epoch: number;
}): Promise<Described[]> {
  const { preview } = await connect();
  clock.epoch = epoch;
  reseed();
  return Promise.all(storyIds.map((id) => describeStory(preview, id)));
}
