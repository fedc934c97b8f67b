import { clock } from './clock';
import { installDate } from './date';
import { installTimers } from './timers';

const FIRST_SEED = 0x2545f491;
let seed = FIRST_SEED;

export function reseed(): void {
  seed = FIRST_SEED;
}

export const hasDrawnRandom = (): boolean => seed !== FIRST_SEED;

/** Marsaglia's xorshift. */
function random(): number {
  seed ^= seed << 13;
  seed ^= seed >>> 17;
  seed ^= seed << 5;
  return (seed >>> 0) / 2 ** 32;
}

export function installTime(epoch: number): void {
  clock.epoch = epoch;
  installDate();
  installTimers();
  reseed();
  Math.random = random;
}
