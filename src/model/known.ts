import * as z from 'zod';
import { change, changeValues } from './change';
import { box, size } from './rung';
import { shape } from './shape';
import { version } from './stored';

const styles = z.record(z.string(), z.string());

/** How to give one element the reference's values. It applies only while the element has the `built` ones. */
const patch = z.object({
  element: z.string(),
  label: z.string().optional(),
  /** Which of the elements with this name and label, if not the first. */
  nth: z.int().optional(),
  pseudo: shape.shape.pseudo,
  reference: styles,
  built: styles,
});

/** A difference that no style undoes. Lengths are in CSS pixels, and `at` is its place in the reference. */
const mark = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('gap'), between: z.string(), by: z.number(), at: box.optional() }),
  z.object({ kind: z.literal('size'), by: size }),
  z.object({
    kind: z.literal('crop'),
    /** A PNG of the reference above the build: its file's name in a record, and else its bytes in base64. */
    image: z.string(),
    scale: z.number().positive(),
    at: box.optional(),
    /** The lines of text in it, in its pixels. Each system draws them differently, so `styles` stands for them. */
    texts: z.array(box),
    /** A hash of the words and styles of the elements in it. */
    styles: z.string(),
  }),
]);

/** Where a difference is in its reference. It outlasts the names of elements, and tells like ones apart. */
const place = z.object({
  /** In CSS pixels. */
  box,
  /** Which of the layers with its layer's name it is. */
  nth: z.int().optional(),
});

const evidence = {
  place: place.optional(),
  /** Its values were measured, and identify it. Else only its marks do. */
  hasValues: z.boolean(),
  patches: z.array(patch),
  marks: z.array(mark),
  /** It may only follow from another, so it is noted only when no other is. */
  follows: z.boolean().optional(),
};

/** One difference between a capture and its reference. */
const difference = z.object({ change, ...evidence });

const against = z.enum(['design', 'baseline']);

/** The proposals that were ruled out, by their keys: as the `same` paint, or as `refuted` by the export. */
const rulings = z.record(z.string(), z.enum(['same', 'refuted']));

/** All that differs in one capture: with the patches applied, only the marks are left. */
export const listing = z.object({
  /** A digest of the capture, the reference and the settings. */
  key: z.string(),
  capture: z.string(),
  against,
  /** The hash of the reference's file. */
  reference: z.string(),
  differences: z.array(difference),
  rulings,
});

/** What one `diverge` agreed for one rung, or for one cause in every rung. */
export const knownRecord = z.object({
  version,
  rung: z.string().optional(),
  cause: z.object({ id: z.string(), text: z.string() }).optional(),
  /** Of a cause: the start of the hash of each capture that it was agreed in. */
  captures: z.array(z.string()).optional(),
  todo: z.boolean(),
  reason: z.string(),
  by: z.string(),
  at: z.string(),
  against,
  reference: z.string().optional(),
  differences: z.array(changeValues.extend({ text: z.string(), ...evidence })),
  /** What could not be measured in the rung, and need not be. */
  unchecked: z.array(z.string()).optional(),
});

export type Rulings = z.infer<typeof rulings>;
export type Place = z.infer<typeof place>;
export type Patch = z.infer<typeof patch>;
export type Mark = z.infer<typeof mark>;
export type Crop = Extract<Mark, { kind: 'crop' }>;
export type ListedDifference = z.infer<typeof difference>;
export type Listing = z.infer<typeof listing>;
export type KnownRecord = z.infer<typeof knownRecord>;
export type KnownDifference = KnownRecord['differences'][number];

/** A record as it was read: with its path from the project root, and with the bytes of its crops. */
export interface Known extends KnownRecord {
  path: string;
}
