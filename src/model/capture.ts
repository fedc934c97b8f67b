import * as z from 'zod';
import { system } from './config';
import type { Size } from './geometry';
import { box, framing, point, rungSchema } from './rung';
import { edges, leeway, shape } from './shape';
import { finding, unchecked, type Finding } from './verdict';

/** Full Chromium draws text otherwise than the headless shell of the same version. */
export const browserKind = z.enum(['headless shell', 'full']);
export type BrowserKind = z.infer<typeof browserKind>;

export const elementFacts = z.object({
  /** Index of the parent in the same list, or -1. */
  parent: z.int(),
  name: z.string(),
  /** Its own text nodes that are not white space, joined. It identifies the element in what is stored. */
  text: z.string().optional(),
  /** That text as it reads, if there are spaces or breaks between those nodes. */
  spaced: z.string().optional(),
  box,
  styles: z.record(z.string(), z.string()),
  /** Custom properties whose value here differs from the parent's. */
  tokens: z.record(z.string(), z.string()).optional(),
});

/** All that is known about a capture beside its pixels. Boxes are on the page, in CSS pixels. */
export const captureFacts = z.object({
  framing,
  origin: point,
  anchor: point.optional(),
  system,
  browser: z.string(),
  browserKind: browserKind.optional(),
  /** Where it lies in its story's root, or in the viewport if it is fixed there. A tight crop does not show that. */
  place: point.optional(),
  /** Where that root starts on the page, if it is in the page's flow. A margin that collapses through it moves it. */
  rootTop: z.number().optional(),
  /** The page's colour, and the one behind the component. */
  background: z.string(),
  backdrop: z.string(),
  fillsScreen: z.boolean(),
  /** A device's screenshot, which has the system's own bar at the bottom. */
  onDevice: z.boolean().optional(),
  masks: z.array(box),
  hasText: z.boolean().default(true),
  findings: z.array(finding),
  unchecked: z.array(unchecked).optional(),
  fallbackFonts: z.array(z.string()),
  /** What is painted, in document order, and how the image's own edges could move. Only for an export. */
  shapes: z.array(shape).optional(),
  leeway: leeway.optional(),
  /** The pixels to a CSS pixel of the screen that it was laid out on. */
  density: z.number().optional(),
  /** How far the image reaches beyond each edge of its export, in its pixels. */
  overhang: edges.optional(),
  /** The page paints nothing beyond the export's frame, so the image can serve as a baseline too. */
  isWholePage: z.boolean().optional(),
  /** The component's own box. */
  frame: box.optional(),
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
  alternate: z.object({ hash: z.string(), facts: captureFacts }).optional(),
});

export type Framing = z.infer<typeof framing>;
export type ElementFacts = z.infer<typeof elementFacts>;
export type CaptureFacts = z.infer<typeof captureFacts>;
export type StoredCapture = z.infer<typeof storedCapture>;

/** What the page reported that makes its render invalid. */
export interface PageFault {
  event: 'error' | 'rejection' | 'storyThrewException' | 'storyErrored' | 'playFunctionThrewException' | 'storyMissing';
  message: string;
}

export const INCIDENT_RULES = ['console-error', 'failed-request', 'open-request', 'refused-host'] as const;

export interface Incident extends Pick<Finding, 'text' | 'request'> {
  rule: (typeof INCIDENT_RULES)[number];
}

export interface Screenshot {
  png: Buffer;
  facts: CaptureFacts;
  /** What `png` was encoded from, which saves decoding it. */
  pixels?: Size & { data: Buffer };
  /** The same area without the component, as a PNG, where that is not one known colour. */
  behind?: Buffer;
}

/** Whether it was framed and read for an export. */
export const isFramed = ({ facts }: Pick<Screenshot, 'facts'>): boolean => !!facts.shapes;
