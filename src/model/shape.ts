import * as z from 'zod';
import { box } from './rung';

/** Left, top, right and bottom. */
export const edges = z.tuple([z.number(), z.number(), z.number(), z.number()]);

export const stroke = z.object({ width: z.number(), colour: z.string(), dashed: z.boolean().optional() });
export const shadow = z.object({
  x: z.number(),
  y: z.number(),
  blur: z.number(),
  spread: z.number(),
  colour: z.string(),
  inset: z.boolean(),
});

/** A linear gradient. In a box whose sides run from 0 to 1, a point is at `slope[0] * x + slope[1] * y + slope[2]` of it. */
export const gradient = z.object({
  slope: z.tuple([z.number(), z.number(), z.number()]),
  stops: z.array(z.object({ at: z.number(), colour: z.string() })),
});

/** What a box paints, as it is coded. Colours are hex, with their alpha. */
export const paint = z.object({
  fill: z.string().optional(),
  /** Top, right, bottom and left. */
  strokes: z.array(stroke.nullable()).length(4).optional(),
  /** Clockwise from the top left. */
  radii: z.array(z.number()).length(4).optional(),
  shadows: z.array(shadow).optional(),
  /** It also has a gradient or a picture. */
  image: z.boolean().optional(),
  /** That image, where it is one linear gradient. */
  gradient: gradient.optional(),
  outline: stroke.extend({ offset: z.number() }).optional(),
  /** It has a stroke that is not of one colour. */
  unevenStroke: z.boolean().optional(),
});

export const font = z.object({
  family: z.string(),
  /** The family that the font's file names, whatever CSS calls it. */
  face: z.string().optional(),
  size: z.number(),
  weight: z.number(),
  /** The weight that the page asks for, where the browser only thickens a lighter face. */
  thickenedTo: z.number().optional(),
  /** The weight that the name of its style gives, where that is another. */
  namedWeight: z.number().optional(),
  italic: z.boolean(),
  /** Null where the font decides. */
  lineHeight: z.number().nullable(),
  letterSpacing: z.number(),
  colour: z.string().nullable(),
  transform: z.string(),
  decoration: z.string(),
  align: z.string(),
  gradient: gradient.optional(),
  /** `super` or `sub`. */
  position: z.string().optional(),
  /** The styles of `PLAIN_LETTERS` that it sets. */
  extras: z.record(z.string(), z.string()).optional(),
  /** It has more to it than these values say, such as a shadow. */
  effects: z.boolean().optional(),
});

/** How far each edge would move if the page were laid out as Figma does it. */
export const leeway = z.object({
  /** With each line's height rounded to a whole pixel. */
  rounded: edges,
  /** With borders that take no room. */
  borderless: edges,
  /** With each text as much narrower as another version of its font could make it. This can go either way. */
  narrowed: edges,
});

/** One thing that the page paints: a box, a line of text, or an icon or image. */
export const shape = z.object({
  kind: z.enum(['box', 'text', 'graphic']),
  /** Index among the capture's elements. */
  element: z.int(),
  pseudo: z.enum(['::before', '::after', '::marker', '::placeholder']).optional(),
  box,
  /** The DOM gives no box for it, so this one is an estimate. */
  estimated: z.boolean().optional(),
  /** Why no rule can read what it paints. */
  unread: z.string().optional(),
  opacity: z.number(),
  leeway,
  paint: paint.optional(),
  font: font.optional(),
  /** The words of the whole run, on its first line only. */
  text: z.string().optional(),
  /** The width that a text wraps at. */
  room: z.number().optional(),
  /** Of a line that ends in an ellipsis: the width, after its box, of the word that may be cut and of what follows. */
  tail: z.number().optional(),
  /** An ancestor's overflow cuts some of its letters off. */
  clipped: z.boolean().optional(),
  /** Of an image: its `object-fit`. */
  fit: z.string().optional(),
  /** Of a list's marker: its `list-style-type`. */
  marker: z.string().optional(),
  /** Of an icon: the colours that it is drawn in, and the box around its paths. */
  colours: z.array(z.string()).optional(),
  drawn: box.optional(),
});

export type Edges = z.infer<typeof edges>;
export type Stroke = z.infer<typeof stroke>;
export type Shadow = z.infer<typeof shadow>;
export type Gradient = z.infer<typeof gradient>;
export type Paint = z.infer<typeof paint>;
export type Font = z.infer<typeof font>;
export type Leeway = z.infer<typeof leeway>;
export type Shape = z.infer<typeof shape>;

/** Styles to try on an element of the live page. */
export interface Override extends Pick<Shape, 'element' | 'pseudo'> {
  styles: Record<string, string>;
}
