import { afterEach, expect, test, vi } from 'vitest';
import { FileQueue } from '../../src/capture/storybook/file-queue';

afterEach(() => vi.useRealTimers());

/** How many of three workers take part in one file whose tasks last this long. */
async function workersFor(durations) {
  vi.useFakeTimers();
  const [queue, used] = [new FileQueue(['a', 'b', 'c']), new Set()];
  for (const duration of durations)
    void queue.submit(
      'file',
      (worker) => (used.add(worker), new Promise((done) => setTimeout(done, duration))),
      'first',
    );
  await vi.runAllTimersAsync();
  return used.size;
}

test.each([
  ['ten quick stories after a slow load', [5000, ...Array(9).fill(100)], 1],
  ['a hundred quick stories', Array(100).fill(100), 3],
  ['ten slow stories', Array(10).fill(1500), 3],
])('other workers join a file only if that saves time: %s', async (_, durations, workers) => {
  expect(await workersFor(durations)).toBe(workers);
});
