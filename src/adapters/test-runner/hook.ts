import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import type { TestRunnerConfig } from '@storybook/test-runner';
import { ENGINE_VARIABLE, type StoryReply, type StoryRequest } from './protocol';
import { viewportKeeper } from './viewport';

/** The engine bounds its own waits, and a story can have many modes and states. */
const NO_TIMEOUT = 2 ** 31 - 1;

declare const afterEach: (hook: () => Promise<void>, timeout: number) => void;

function askEngine(body: StoryRequest): Promise<StoryReply> {
  const address = process.env[ENGINE_VARIABLE];
  if (!address)
    return Promise.resolve({
      failure:
        "design-gate's Jest config is not in use. Run `npx design-gate init` to add test-runner-jest.config.mjs.",
    });
  return new Promise<StoryReply>((resolve, reject) => {
    request(address, { method: 'POST', agent: false }, (response) => resolve(json(response) as Promise<StoryReply>))
      .on('error', reject)
      .end(JSON.stringify(body));
  }).catch((error: unknown) => ({ failure: `design-gate's engine did not answer: ${String(error)}` }));
}

/**
 * Adds the gate to the hooks of `.storybook/test-runner.*`. Each story is captured in a page of the engine's own while
 * the test-runner tests it, so the pixels are those of `design-gate run`.
 */
export function withDesignGate(hooks: TestRunnerConfig = {}): TestRunnerConfig {
  let pending: Promise<StoryReply> | undefined;
  const applyViewport = viewportKeeper();
  return {
    ...hooks,
    setup() {
      // Unlike postVisit, this also runs after a story has hung, and outside the test's time limit.
      afterEach(async () => {
        const { failure } = (await pending) ?? {};
        pending = undefined;
        if (failure) throw Object.assign(new Error(failure), { stack: failure });
      }, NO_TIMEOUT);
      return hooks.setup?.();
    },
    async preVisit(page, context) {
      pending = askEngine({ storyId: context.id, headers: await hooks.getHttpHeaders?.(process.env.TARGET_URL ?? '') });
      await applyViewport(page, context.id);
      await (hooks.preVisit ?? hooks.preRender)?.(page, context);
    },
  };
}
