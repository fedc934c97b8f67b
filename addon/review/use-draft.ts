import { useState } from 'react';
import * as z from 'zod/mini';

const draft = z.object({
  /** By cause or rung. A rung's holds the digest of the image that was ticked, so that it lapses with that. */
  ticks: z.record(z.string(), z.string()),
  /** The rungs that are taken out of a ticked cause. */
  except: z.array(z.string()),
  /** The ticks that mean "fix later". */
  later: z.array(z.string()),
  reason: z.string(),
});

export type Draft = z.infer<typeof draft>;
export const EMPTY: Draft = { ticks: {}, except: [], later: [], reason: '' };

const keyOf = (): string => `design-gate review ${location.pathname}`;

/** Where a sandbox refuses storage, the draft still outlasts a look at a rung. */
let inMemory = EMPTY;

function read(): Draft {
  try {
    return draft.parse(JSON.parse(sessionStorage.getItem(keyOf()) ?? ''));
  } catch {
    return inMemory;
  }
}

/** A reviewer's ticks and reason, which outlast any navigation and a reload. */
export function useDraft(): [Draft, (change: Partial<Draft>) => void] {
  const [current, setCurrent] = useState(read);
  const edit = (change: Partial<Draft>): void => {
    setCurrent((inMemory = { ...read(), ...change }));
    try {
      sessionStorage.setItem(keyOf(), JSON.stringify(inMemory));
    } catch {
      // It is in memory.
    }
  };
  return [current, edit];
}

export const toggled = (list: string[], item: string, isIn: boolean): string[] => [
  ...list.filter((other) => other !== item),
  ...(isIn ? [item] : []),
];
