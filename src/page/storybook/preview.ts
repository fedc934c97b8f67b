import { native } from '../native';

export type Globals = Record<string, unknown>;

interface GlobalsStore {
  initialGlobals: Globals;
  allowedGlobalNames: Set<string>;
}

/** The part of Storybook's preview that is used here, as it is in Storybook 8 to 11. */
export interface Preview {
  ready(): Promise<unknown>;
  loadStory(options: { storyId: string }): Promise<{
    parameters: Record<string, unknown>;
    storyGlobals?: Globals;
    initialArgs?: Globals;
    argTypes?: Globals;
  }>;
  onUpdateGlobals(options: { globals: Globals }): Promise<void>;
  teardownRender(render: unknown): Promise<void>;
  currentRender?: unknown;
  storyStoreValue?: {
    userGlobals?: GlobalsStore;
    globals?: GlobalsStore;
    args?: { argsByStoryId: Record<string, Globals> };
    projectAnnotations?: { globalTypes?: Globals };
  };
}

export interface Channel {
  on(event: string, listener: (payload: never) => void): void;
  listeners(event: string): ((payload: unknown) => void)[] | undefined;
  transports?: { send(event: { type: string }, options?: unknown): void }[];
}

const scope = window as { __STORYBOOK_PREVIEW__?: Preview; __STORYBOOK_ADDONS_CHANNEL__?: Channel };

export async function connect(): Promise<{ preview: Preview; channel: Channel }> {
  while (!scope.__STORYBOOK_PREVIEW__ || !scope.__STORYBOOK_ADDONS_CHANNEL__)
    await new Promise((done) => native.setTimeout(done, 5));
  await scope.__STORYBOOK_PREVIEW__.ready();
  return { preview: scope.__STORYBOOK_PREVIEW__, channel: scope.__STORYBOOK_ADDONS_CHANNEL__ };
}

export function globalsOf({ storyStoreValue: store }: Preview): GlobalsStore {
  return store?.userGlobals ?? store?.globals ?? { initialGlobals: {}, allowedGlobalNames: new Set() };
}
