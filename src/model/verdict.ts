import * as z from 'zod';
import { box, framing, point, rungIdentity, size } from './rung';

const severity = z.enum(['warn', 'error']);
export const finding = z.object({ rule: z.string(), severity, text: z.string() });

export const note = z.object({
  text: z.string(),
  by: z.enum(['critic', 'model', 'person']),
  box: box.optional().describe('Where, in pixels of the candidate'),
});

const outcome = z.object({
  status: z.enum(['pass', 'fail', 'error', 'skipped']),
  pass: z.boolean().nullable(),
  reason: z.string().describe('Starts with a stable code; empty for a plain pass'),
});

export const rungResult = rungIdentity.extend({
  ...outcome.shape,
  renderValid: z.boolean(),
  diffRatio: z.number().nullable(),
  threshold: z.number().nullable(),
  thresholdOverridden: z.boolean().optional(),
  notes: z.array(note),
  findings: z.array(finding),
  regions: z.array(box).describe('Changed areas, in pixels of the candidate, the largest first'),
  reference: z
    .object({
      kind: z.enum(['baseline', 'export', 'hint']),
      path: z.string(),
      hash: z.string(),
      madeAt: z.string(),
      why: z.string().optional(),
    })
    .nullable(),
  images: z
    .object({ candidate: z.string(), reference: z.string(), diff: z.string() })
    .partial()
    .describe('Paths from the output folder'),
  capture: size
    .extend({
      hash: z.string(),
      scale: z.number(),
      origin: point.describe('Where on the page its top left corner lies, in CSS pixels'),
      anchor: point.optional().describe('Where on the page the component starts'),
      background: z.string(),
      crop: framing.shape.rule,
      browser: z.string(),
      at: z.string(),
    })
    .optional(),
  judgedWith: z.string().optional().describe('A digest of all that the comparison depended on'),
  own: outcome
    .optional()
    .describe('The outcome before the ladder and the other rules across rungs, where they changed it'),
  blockedBy: z.array(z.string()).optional(),
  unknownParts: z.array(z.string()).optional().describe('Ids in builtFrom that name no rung'),
  fakeThemeLevel: z.enum(['off', 'warn', 'error']).optional(),
  snapshot: z.string().optional().describe('Key into sources.snapshots'),
  stale: z.boolean().optional(),
});

const snapshot = z.object({ takenAt: z.number(), files: z.record(z.string(), z.string()) });

export const verdictSchema = z.object({
  version: z.literal(1),
  head: z.string().nullable(),
  generatedAt: z.string(),
  overall: z.enum(['pass', 'fail', 'error']),
  rungs: z.array(rungResult),
  errors: z.array(z.object({ code: z.string(), text: z.string() })).describe('Faults of the run as a whole'),
  shard: z.object({ index: z.int(), total: z.int() }).optional(),
  waiver: z
    .object({
      status: z.enum(['SKIP', 'SKIP_WARN', 'SKIP_USER_APPROVED', 'MANUAL']),
      reason: z.string(),
      head: z.string().nullable(),
    })
    .optional(),
  policy: z.object({ requireReference: z.boolean(), requireReview: z.boolean() }).partial().optional(),
  sources: z
    .object({
      snapshots: z.record(z.string(), snapshot).describe('Content hashes of the UI files when rungs were captured'),
      importers: z.record(z.string(), z.array(z.string())).optional().describe('For each module, those that import it'),
    })
    .optional(),
});

/** The keys that programs may rely on. The others serve the next run, and can change with any release. */
export const publishedVerdict = verdictSchema.omit({ sources: true, policy: true }).extend({
  rungs: z.array(
    rungResult.omit({ judgedWith: true, own: true, unknownParts: true, fakeThemeLevel: true, snapshot: true }),
  ),
});

export type Finding = z.infer<typeof finding>;
export type Severity = z.infer<typeof severity>;
export type Note = z.infer<typeof note>;
export type Outcome = z.infer<typeof outcome>;
export type RungResult = z.infer<typeof rungResult>;
export type Snapshot = z.infer<typeof snapshot>;
export type Verdict = z.infer<typeof verdictSchema>;
export type Policy = NonNullable<Verdict['policy']>;
export type Shard = NonNullable<Verdict['shard']>;
