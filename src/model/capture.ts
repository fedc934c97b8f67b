import * as z from 'zod';
import { system } from './config';
import type { Size } from './geometry';
import { box, framing, point, rungSchema } from './rung';
import { finding } from './verdict';

export const elementFacts = z.object({
  /** Index of the parent in the same list, or -1. */
  parent: z.int(),
  name: z.string(),
  text: z.string().optional(),
  box,
  styles: z.record(z.string(), z.string()),
  /** Custom properties whose value here differs from the parent's. */
  tokens: z.record(z.string(), z.string()).optional(),
});

export const textLine = z.object({ box, fontSize: z.number() });

/** All that is known about a capture beside its pixels. Boxes are on the page, in CSS pixels. */
export const captureFacts = z.object({
  framing,
  origin: point,
  anchor: point.optional(),
  system,
  browser: z.string(),
  /** The page's colour, and the one behind the component. */
  background: z.string(),
  backdrop: z.string(),
  fillsScreen: z.boolean(),
  masks: z.array(box),
  lines: z.array(textLine),
  findings: z.array(finding),
  fallbackFonts: z.array(z.string()),
  /** Set when no cut of the page has the export's size. */
  misfit: z.object({ width: z.number(), height: z.number(), sameShape: z.boolean() }).optional(),
  /** The window of each element that scrolls, and where the same content lies in its sheet under the picture. */
  sheets: z.array(z.object({ port: box, copy: box })).optional(),
  elements: z.array(elementFacts).optional(),
});

export const storedCapture = z.object({
  version: z.literal(1),
  rung: rungSchema,
  hash: z.string(),
  at: z.string(),
  facts: captureFacts,
});

export type Framing = z.infer<typeof framing>;
export type ElementFacts = z.infer<typeof elementFacts>;
export type TextLine = z.infer<typeof textLine>;
export type CaptureFacts = z.infer<typeof captureFacts>;
export type StoredCapture = z.infer<typeof storedCapture>;

/** What the page reported that makes its render invalid. */
export interface PageFault {
  event: 'error' | 'rejection' | 'storyThrewException' | 'storyErrored' | 'playFunctionThrewException' | 'storyMissing';
  message: string;
}

export interface Incident {
  rule: 'console-error' | 'failed-request' | 'open-request';
  text: string;
}

export interface Screenshot {
  png: Buffer;
  facts: CaptureFacts;
  /** What `png` was encoded from, which saves decoding it. */
  pixels?: Size & { data: Buffer };
}
