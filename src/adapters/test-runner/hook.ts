import type { TestRunnerConfig } from '@storybook/test-runner';
import { askEngine } from '../runner/ask-engine';
import { ENGINE_VARIABLE, NO_TIMEOUT, type StoryReply, type StoryRequest } from '../runner/protocol';
import { viewportKeeper } from './viewport';

declare const afterEach: (hook: () => Promise<void>, timeout: number) => void;

function judge(body: StoryRequest): Promise<StoryReply> {
  const address = process.env[ENGINE_VARIABLE];
  if (!address)
    return Promise.resolve({
      failure: "design-gate's Jest config is not in use. Run `design-gate init` to add test-runner-jest.config.mjs.",
    });
  return askEngine(address, body);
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
      pending = judge({ storyId: context.id, headers: await hooks.getHttpHeaders?.(process.env.TARGET_URL ?? '') });
      await applyViewport(page, context.id);
      await (hooks.preVisit ?? hooks.preRender)?.(page, context);
    },
  };
}
