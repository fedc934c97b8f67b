import * as z from 'zod';
import { system } from './config';
import { captureRecord, version } from './stored';

/** A rung as the base shows it. `hash` names what it shows, as an acceptance does. */
export const baseImage = z.object({ hash: z.string(), at: z.string(), record: captureRecord });

/** What the base has for one rung. With no image the rung is new, or `broken` says why the base has none. */
export const counterpart = z.object({
  against: z.string(),
  image: baseImage.optional(),
  broken: z.string().optional(),
  /** The rung's acceptances and known differences that the base already holds. */
  spent: z.array(z.string()),
});

/** The sign-off of a change from a base. It names both images, and holds neither. */
export const acceptance = z.object({
  version,
  id: z.string(),
  reason: z.string(),
  by: z.string(),
  at: z.string(),
  /** For the reader of a pull request. */
  changes: z.array(z.string()),
  /** Null where the base has no image. */
  from: z.string().nullable(),
  to: z.string(),
  /** How far down a margin has moved the story's root, which neither name says. */
  rootShift: z.number().optional(),
  system,
  browser: z.string(),
  /** The git ref that it was made against. */
  against: z.string().optional(),
});

/** The rule of the finding that a rung gets if the base has it, and cannot render it. */
export const BROKEN_IN_BASE = 'broken-in-base';

export const isBrokenInBase = ({ findings }: { findings: { rule: string }[] }): boolean =>
  findings.some(({ rule }) => rule === BROKEN_IN_BASE);

export type BaseImage = z.infer<typeof baseImage>;
export type StoredCounterpart = z.infer<typeof counterpart>;
export type Acceptance = z.infer<typeof acceptance>;
