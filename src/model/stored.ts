import * as z from 'zod';
import { browserKind, elementFacts, type CaptureFacts } from './capture';
import { layerTree } from './layer';
import { box, framing, point } from './rung';

export const version = z.literal(1, 'written by a later release; upgrade storybook-addon-design-gate');

export const decision = z.enum(['accept', 'diverge']);

/** What a later capture needs to know of an earlier one. */
export const captureRecord = z.object({
  browser: z.string(),
  browserKind: browserKind.optional(),
  place: point.optional(),
  framing,
  origin: point,
  background: z.string(),
  masked: z.boolean(),
});

export function captureRecordOf(facts: CaptureFacts): CaptureRecord {
  const { browser, browserKind, place, framing, origin, background, masks } = facts;
  return { browser, browserKind, place, framing, origin, background, masked: masks.length > 0 };
}

/**
 * How far down a margin of the story's has moved its root since an earlier capture. Another of Storybook's layouts moves
 * the root too, but also sideways.
 */
export function rootShift(
  then: Pick<CaptureRecord, 'origin' | 'place'>,
  { origin, place, rootTop }: CaptureFacts,
): number {
  if (!then.place || !place || rootTop === undefined) return 0;
  const isSameLayout = Math.abs(origin.x - place.x - (then.origin.x - then.place.x)) < 1;
  return isSameLayout ? Math.trunc(origin.y - then.origin.y - (place.y - then.place.y)) : 0;
}

/** The record beside a baseline or a divergence. */
export const signOff = z.object({
  version,
  id: z.string(),
  reason: z.string(),
  by: z.string(),
  at: z.string(),
  ...captureRecord.shape,
  /** The export's pixels at the time, or null if there was none. */
  exportHash: z.string().nullable(),
});

export const storedStyles = z.object({ version, elements: z.array(elementFacts) });

export const designValues = z.object({
  name: z.string(),
  fill: z.string().optional(),
  radius: z.number().optional(),
  padding: z.array(z.number()).optional(),
  gap: z.number().optional(),
  texts: z.array(
    z.object({
      text: z.string(),
      color: z.string().optional(),
      family: z.string().optional(),
      size: z.number().optional(),
      weight: z.number().optional(),
      lineHeight: z.number().optional(),
    }),
  ),
});

/** The record beside an export that was synced from Figma. */
export const syncRecord = z.object({
  version,
  file: z.string(),
  node: z.string(),
  fileVersion: z.string(),
  scale: z.number(),
  width: z.number(),
  height: z.number(),
  syncedAt: z.string(),
  /** Of the image that sync wrote, so that one that was replaced by hand is known. */
  imageHash: z.string().optional(),
  values: designValues,
});

/** Goes up when more of a node is kept. Layers of an earlier one are still compared, and the next sync renews them. */
export const LAYER_DETAIL = 3;
export const storedLayers = layerTree.extend({ version, detail: z.int().optional() });

/** What is stored for a link that is not one frame. A set's variants are synced as frames are. */
export const linkRecord = z.object({
  version,
  kind: z.enum(['set', 'page']),
  name: z.string(),
  fileVersion: z.string(),
  defaults: z.record(z.string(), z.string()),
  variants: z.array(
    z.object({
      /** The id that its files are named after. */
      node: z.string(),
      /** Its id today, if it has been drawn anew since. */
      redrawnAs: z.string().optional(),
      name: z.string(),
      /** Where it lies in the set. */
      box: box.optional(),
    }),
  ),
});

/** Beside the image of a design that sync or `import` has replaced. */
export const earlierDesign = z.object({
  version,
  replacedAt: z.string(),
  scale: z.number().optional(),
  layers: layerTree.optional(),
});

/** Names the image that `import` wrote, so that one that was replaced by hand is known. */
export const placedDesign = z.object({ version, imageHash: z.string() });

export type LinkRecord = z.infer<typeof linkRecord>;
export type Decision = z.infer<typeof decision>;
export type CaptureRecord = z.infer<typeof captureRecord>;
export type SignOff = z.infer<typeof signOff>;
export type Signature = Pick<SignOff, 'reason' | 'by' | 'at'>;
export type DesignValues = z.infer<typeof designValues>;
export type SyncRecord = z.infer<typeof syncRecord>;
