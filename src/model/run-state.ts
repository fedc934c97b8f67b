import * as z from 'zod';
import { setPlan } from './rung';
import { rungResult, type Verdict } from './verdict';

const snapshot = z.object({
  takenAt: z.number(),
  /** The commit that was checked out, which has the text of the files that were not edited. */
  head: z.string().nullish(),
  files: z.record(z.string(), z.string()),
});

/** A rung's own result, before the rules that span rungs, with what the next run needs to know of it. */
export const ownResult = rungResult.extend({
  /** A digest of all that the comparison depended on. */
  judgedWith: z.string().optional(),
  /** Ids in `builtFrom` that name no rung. */
  unknownParts: z.array(z.object({ id: z.string(), nearest: z.string().optional() })).optional(),
  setPlan: setPlan.optional(),
  fakeThemeLevel: z.enum(['off', 'warn', 'error']).optional(),
  /** The keys of the known differences that were found in it. */
  found: z.array(z.string()).optional(),
  /** Its changes are all that differs. */
  accounted: z.boolean().optional(),
  /** The files of design-ref/ that it was judged with. */
  referenceFiles: snapshot.optional(),
  /** Key into `sources.snapshots`. */
  snapshot: z.string().optional(),
});

export const STATE_VERSION = 2;

/** What a verdict was made from. It serves the next run, and no program may rely on it. */
export const runState = z.object({
  /** Another release's is not read: its verdict still opens, and is all stale. */
  version: z.literal(STATE_VERSION),
  /** That of the verdict which it belongs to. */
  generatedAt: z.string(),
  results: z.array(ownResult),
  policy: z.object({ requireReference: z.boolean(), requireReview: z.boolean() }).partial().optional(),
  sources: z
    .object({
      /** Content hashes of the UI files when rungs were captured. */
      snapshots: z.record(z.string(), snapshot),
      /** For each module, those that import it. */
      importers: z.record(z.string(), z.array(z.string())).optional(),
    })
    .optional(),
});

export type OwnResult = z.infer<typeof ownResult>;
export type Snapshot = z.infer<typeof snapshot>;
export type RunState = Omit<z.infer<typeof runState>, 'version' | 'generatedAt'>;
export type Policy = NonNullable<RunState['policy']>;

/** All that a verdict is written from. */
export type RunRecord = RunState &
  Pick<Verdict, 'head' | 'errors' | 'shard' | 'waiver' | 'unused' | 'gone' | 'leftOut' | 'ciRun' | 'against'>;
export type StoredRun = RunRecord & { verdict: Verdict };
