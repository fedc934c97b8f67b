import { afterAll, beforeEach, expect, test, vi } from 'vitest';

// The clock keeps the browser's own timers from before it replaces them.
vi.stubGlobal('window', {
  setTimeout,
  setInterval,
  clearTimeout,
  requestAnimationFrame() {},
  cancelAnimationFrame() {},
});
vi.stubGlobal('matchMedia', () => ({ matches: true }));
const { clock } = await import('../../src/page/time/clock');

beforeEach(() => {
  clock.start();
  clock.beginSettle(0);
});
afterAll(() => clock.stop());

async function settle() {
  while (clock.hasDue()) await clock.tick();
}

test('timers fire in the order of their moments, and time jumps to each', async () => {
  const seen = [];
  const note = (name) => () => seen.push(`${name} ${clock.now()}`);
  clock.add(note('late'), 900);
  clock.add(() => clock.add(note('nested'), 50), 100);
  clock.addFrame(note('frame'));
  clock.remove(clock.add(note('cleared'), 10));
  await settle();
  expect(seen).toEqual(['frame 16', 'nested 150', 'late 900']);
});

test('a timer of over a second fires only if the story asks for that long', async () => {
  const toast = vi.fn();
  clock.add(toast, 1001);
  await settle();
  expect(toast).not.toHaveBeenCalled();
  clock.beginSettle(1500);
  await settle();
  expect(toast).toHaveBeenCalledOnce();
});

test.each([
  [100, 30, 3000],
  [0, 600, 2400],
])('an interval of %i ms stands still after %i turns, at %i ms', async (delay, turns, time) => {
  const turn = vi.fn();
  clock.add(turn, delay, true);
  await settle();
  expect([turn.mock.calls.length, clock.now(), clock.hasLoops()]).toEqual([turns, time, true]);
});

test('a busy wait ends', () => {
  let reads = 0;
  while (clock.now() < 5) reads++;
  expect(reads).toBe(204_999);
});
