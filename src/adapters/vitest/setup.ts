// Runs in Vitest's browser, before each test file.
import { afterEach } from 'vitest';
import { commands } from 'vitest/browser';
import { NO_TIMEOUT } from '../runner/protocol';
import { COMMAND, type Judge } from './command';

declare module 'vitest/browser' {
  interface BrowserCommands {
    [COMMAND]: Judge;
  }
}

// Unlike a preview's afterEach, this also runs after a play function has failed.
afterEach(async ({ task }) => {
  const { storyId } = task.meta as { storyId?: string };
  const failure = storyId && (await commands[COMMAND](task.id, storyId));
  if (failure) throw Object.assign(new Error(failure), { name: 'DesignGateError', stack: '' });
}, NO_TIMEOUT);
