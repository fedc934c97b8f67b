import * as z from 'zod';
import { box, point } from './rung';

export const source = z
  .object({
    file: z.string().describe('From the project root'),
    line: z.int(),
    className: z.string().optional().describe('The utility class that is written there'),
  })
  .describe('What to edit. Absent when in doubt');
export type Source = z.infer<typeof source>;

export const moved = z
  .enum(['design', 'code', 'both'])
  .describe(
    'design: the page has what the design used to have. code: the design has not changed there. Absent where it cannot be known',
  );
export type Moved = z.infer<typeof moved>;

/** One thing that differs between a capture and its reference. */
export const change = z.object({
  kind: z.enum(['style', 'text', 'size', 'move', 'missing', 'extra', 'shape', 'pixels']),
  element: z.string().nullable().describe('Such as button.save'),
  property: z.string().nullable().describe('The CSS property, where there is one'),
  from: z.string().nullable().describe("The reference's value"),
  to: z.string().nullable().describe("The capture's value"),
  token: z.string().nullable().describe('The custom property that is concerned'),
  region: box.describe('Where, in pixels of the candidate'),
  layer: z.string().optional().describe("The name of the design's layer"),
  designRegion: box.optional().describe('Where that layer or element is, in pixels of the reference image'),
  cause: z.string().optional().describe("The id of the verdict's cause that it belongs to"),
  label: z.string().optional().describe('The words that the element shows'),
  look: z.string().optional().describe('The size and the paint of something that is new'),
  tokenRole: z
    .enum(['edited', 'expected', 'used'])
    .optional()
    .describe("The token was edited, or has the reference's value, or gives the element its value"),
  tokenValues: z.object({ from: z.string(), to: z.string() }).optional().describe('Of a token that was edited'),
  source: source.optional(),
  expectedToken: z.string().optional().describe('The token that it should use in place of `token`'),
  mayBeWrongToken: z
    .boolean()
    .optional()
    .describe("Other tokens have the reference's value, so `token` may be the wrong one"),
  tokenOrigin: z.string().optional().describe('The token that its value comes from, through any aliases'),
  estimated: z
    .boolean()
    .optional()
    .describe("`from` was read from the export's pixels, so a colour may be a few levels off"),
  guess: z.boolean().optional().describe('`from` was estimated from the pixels, and not confirmed'),
  moved: moved.optional(),
  designChange: z
    .object({
      at: z.string().describe('When it was synced, imported or committed'),
      was: z.string().optional().describe('What the design had before, where the page has a third value'),
    })
    .optional(),
  knownFrom: z.string().optional().describe('It was a known difference while the design had this value'),
  offset: point.optional().describe('How far it moved, in CSS pixels'),
  displaced: z
    .object({ element: z.string(), label: z.string().optional(), offset: point })
    .optional()
    .describe('The first element that moved as a result'),
});

export type Change = z.infer<typeof change>;

export const changeOf = (given: Pick<Change, 'kind' | 'region'> & Partial<Change>): Change => ({
  element: null,
  property: null,
  from: null,
  to: null,
  token: null,
  ...given,
});

/** What a change says, without its place in one image. */
export const changeValues = change.pick({
  kind: true,
  element: true,
  label: true,
  look: true,
  layer: true,
  property: true,
  from: true,
  to: true,
  offset: true,
  token: true,
  tokenRole: true,
  tokenValues: true,
  tokenOrigin: true,
  estimated: true,
  moved: true,
});
export type ChangeValues = z.infer<typeof changeValues>;

/** Content is gone, new or somewhere else, which is graver than a style. */
export const breaksLayout = ({ kind }: Change): boolean => !['style', 'shape', 'pixels'].includes(kind);
