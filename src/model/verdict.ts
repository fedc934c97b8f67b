import * as z from 'zod';
import { change, moved, source } from './change';
import { CODES } from './codes';
import { packageManager } from './package-manager';
import { box, framing, point, rungIdentity, setCell, size } from './rung';

const severity = z.enum(['warn', 'error']);
const request = z.object({
  type: z.string().describe('Such as font or script'),
  host: z.string(),
  status: z.int().optional(),
});
export const finding = z.object({
  rule: z.string(),
  severity,
  text: z.string(),
  request: request.optional().describe('The request that failed or stayed open'),
});

export const note = z.object({
  text: z.string(),
  by: z.enum(['critic', 'model', 'person']),
  box: box.optional().describe('Where, in pixels of the candidate'),
  source: source.optional(),
});

export const outcome = z.object({
  status: z.enum(['pass', 'fail', 'error', 'skipped']),
  pass: z.boolean().nullable(),
  code: z.enum(['', ...CODES]).describe('Why, for programs; empty for a plain pass'),
  reason: z.string().describe('Why, for people. It starts with the code'),
});

const signature = z.object({ by: z.string(), at: z.string(), reason: z.string() });

const knownChange = change.extend({
  ...signature.shape,
  todo: z.boolean().describe('It is drift to fix later, and not intended'),
  record: z.string().describe('The file that agrees it'),
});

export const unchecked = z.object({
  what: z.string(),
  why: z.string(),
  excused: z.enum(['asked', 'diverged']).optional().describe('The story asked for that, or a sign-off has recorded it'),
});

export const rungResult = rungIdentity.extend({
  ...outcome.shape,
  renderValid: z.boolean(),
  diffRatio: z.number().nullable(),
  threshold: z.number().nullable(),
  thresholdOverridden: z.boolean().optional(),
  match: z.literal('styles').optional().describe('Only the layers were compared, and not their words'),
  variableMode: z
    .string()
    .optional()
    .describe("The mode of Figma's variables that its design's layers were given. No pixels were compared"),
  layers: z
    .object({
      checked: z.int(),
      total: z.int(),
      unmeasured: z
        .array(z.object({ layer: z.string(), what: z.string() }))
        .optional()
        .describe('The first of the rest, and why'),
    })
    .optional()
    .describe('The rest were left to the pixels'),
  unchecked: z.array(unchecked).optional().describe('What neither the layers nor the pixels could measure'),
  changes: z.array(change).describe('What differs and is not known, the largest first'),
  known: z.array(knownChange).optional().describe('What differs as agreed'),
  hasDesign: z.boolean().optional().describe('It has an export, whether or not it was compared with it'),
  against: z.string().optional().describe('The name of the base that takes the place of its baseline'),
  causes: z.array(z.string()).optional().describe("Ids of the verdict's causes that it has"),
  explained: z.boolean().optional().describe('Nothing differs in it but its causes, pixels included'),
  renamedFrom: z
    .object({ id: z.string(), same: z.boolean() })
    .optional()
    .describe('The unused baseline that its capture equals, or resembles and was compared with'),
  notes: z.array(note),
  findings: z.array(finding),
  regions: z.array(box).describe('Changed areas, in pixels of the candidate, the largest first'),
  reference: z
    .object({
      kind: z.enum(['baseline', 'export', 'hint']),
      path: z.string(),
      hash: z.string(),
      madeAt: z.string(),
      layersHash: z.string().optional().describe("Of an export's layers"),
      why: z.string().optional(),
      figmaUrl: z.string().optional().describe('The node that it was synced from'),
      variant: z.string().optional().describe('Which variant of a component set it is'),
      overrides: z.string().optional().describe('For a baseline, the export that it was accepted in place of'),
    })
    .nullable(),
  signOff: signature
    .optional()
    .describe('Of the known difference or the acceptance that excuses it, or else of its baseline'),
  images: z
    .object({
      candidate: z.string(),
      reference: z.string(),
      diff: z.string().describe('Absent for a design that it matches'),
      earlier: z.string().describe('The design as it was, where a change is its doing'),
    })
    .partial()
    .describe('Paths from the output folder'),
  capture: size
    .extend({
      hash: z.string(),
      scale: z.number(),
      origin: point.describe('Where on the page its top left corner lies, in CSS pixels'),
      anchor: point.optional().describe('Where on the page the component starts'),
      layout: framing.pick({ component: true, width: true }).optional().describe('How the story was laid out for it'),
      background: z.string(),
      place: point.optional().describe("Where it lies in its story's root, or in the viewport if it is fixed there"),
      crop: framing.shape.rule,
      browser: z.string(),
      at: z.string(),
    })
    .optional(),
  refreshable: z.boolean().optional().describe('It may differ only by its renderer or its release: see `refresh`'),
  blockedBy: z.array(z.string()).optional(),
  stale: z.boolean().optional(),
});

const cause = z.object({
  id: z.string(),
  text: z.string(),
  rungs: z.array(z.string()).describe('All that have it, explained or not'),
  source: source.optional().describe('Where all of them have one line to edit'),
  example: z.string().describe('The rung that shows it best'),
  moved: moved.optional(),
});

const standing = z.object({
  match: z.int(),
  partial: z.int().default(0).describe('They match in all that was measured, and have something unchecked'),
  agreed: z.int().describe('They differ as intended, or have a baseline in place of their design'),
  todo: z.int().describe('They have drift to fix'),
  fail: z.int(),
  unchecked: z.int().describe('They have a design, and were skipped'),
  noDesign: z.int(),
});

const parity = standing.extend({
  drift: z
    .array(
      z.object({
        text: z.string(),
        rungs: z.array(z.string()),
        clears: z.int().describe('How many of them have no other drift'),
      }),
    )
    .describe('What to fix, by the rungs that it would clear'),
});

const gone = z.object({
  record: z.string(),
  text: z.string(),
  entry: z.string().optional().describe('Which of its differences, if not the whole record'),
});

const cellStatus = z.enum(['match', 'known', 'differs', 'not-built', 'not-checked']);

/** How a component set with `variants: 'all'` stands. */
const setCoverage = z.object({
  name: z.string(),
  link: z.string(),
  story: z.string().describe('The one that is rendered'),
  text: z.string(),
  notBuilt: z.array(
    z.object({
      property: z.string(),
      value: z.string(),
      why: z
        .enum(['no-counterpart', 'no-effect'])
        .describe('No arg, mode or action makes it, or its arg changes nothing'),
      variants: z.array(z.string()),
    }),
  ),
  cells: z.array(setCell.extend({ status: cellStatus })),
});

/** The Storybook that a run was compared with in place of stored baselines. */
const baseSummary = z.object({
  name: z.string(),
  ref: z.string().optional().describe('The git ref, if it is one'),
  commit: z.string().optional().describe("That ref's merge base with HEAD"),
  removed: z.array(z.string()).describe('The stories and rungs that only the base has'),
});

export const verdictSchema = z.object({
  version: z.literal(1, 'written by a later release; upgrade storybook-addon-design-gate'),
  head: z.string().nullable(),
  generatedAt: z.string(),
  overall: z.enum(['pass', 'fail', 'error']),
  rungs: z.array(rungResult),
  causes: z.array(cause).default([]).describe('Equal changes across rungs, the widest first'),
  against: baseSummary.optional(),
  parity: parity.optional().describe('How the rungs stand to their designs'),
  coverage: z.array(setCoverage).optional().describe("The component sets that have `variants: 'all'`"),
  gone: z.array(gone).optional().describe('After a full run, the known differences that were not found'),
  added: z
    .array(z.string())
    .optional()
    .describe('After a full run, or one against a base, the rungs that have no reference of their own'),
  unused: z.array(z.string()).optional().describe('After a full run, the references that no rung uses'),
  leftOut: z.array(z.string()).optional().describe('Stories that are tagged !test and have no reference'),
  ciRun: z.object({ id: z.string(), url: z.string() }).optional().describe('The GitHub Actions run that made it'),
  packageManager: packageManager.optional().describe("The project's, for the commands that reports give"),
  errors: z.array(z.object({ code: z.enum(CODES), text: z.string() })).describe('Faults of the run as a whole'),
  shard: z.object({ index: z.int(), total: z.int() }).optional(),
  waiver: z
    .object({
      status: z.enum(['SKIP', 'SKIP_WARN', 'SKIP_USER_APPROVED', 'MANUAL']),
      reason: z.string(),
      head: z.string().nullable(),
    })
    .optional(),
});

export type BaseSummary = z.infer<typeof baseSummary>;
export type Cause = z.infer<typeof cause>;
export type CellStatus = z.infer<typeof cellStatus>;
export type SetCoverage = z.infer<typeof setCoverage>;
export type Gone = z.infer<typeof gone>;
export type KnownChange = z.infer<typeof knownChange>;
export type Unchecked = z.infer<typeof unchecked>;
export type Parity = z.infer<typeof parity>;
export type Standing = z.infer<typeof standing>;
export type Finding = z.infer<typeof finding>;
export type Severity = z.infer<typeof severity>;
export type Note = z.infer<typeof note>;
export type Outcome = z.infer<typeof outcome>;
export type RungResult = z.infer<typeof rungResult>;
export type Verdict = z.infer<typeof verdictSchema>;
export type Shard = NonNullable<Verdict['shard']>;
