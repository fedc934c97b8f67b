import * as z from 'zod';
import { LIMITS } from './limits';

export const name = z.string().min(1);
export const selector = z.string().min(1).max(LIMITS.selector);
const ISO_TIME = 'expected an ISO time, such as 2026-03-01T09:30:00Z';
const strictTime = z.union([z.iso.datetime({ offset: true, local: true }), z.iso.date()]);
const withT = (time: string): string => time.trim().replace(' ', 'T');
export const isoTime = z.string(ISO_TIME).refine((time) => strictTime.safeParse(withT(time)).success, ISO_TIME);
export const colorScheme = z.enum(['light', 'dark']);

export const action = z.discriminatedUnion('type', [
  z.strictObject({ type: z.enum(['click', 'wait-for-selector']), selector }),
  z.strictObject({
    type: z.enum(['hover', 'focus', 'hold']),
    selector: selector.optional().describe("Default: the component's own control"),
  }),
  z.strictObject({
    type: z.literal('press'),
    selector: selector.optional(),
    key: z.enum(['Enter', 'Escape', 'Space', 'Tab', 'ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight']),
  }),
]);
export const actions = z.array(action).max(LIMITS.actions);

const level = z.enum(['off', 'warn', 'error']).optional();
export const invariantLevels = z.strictObject({
  'contrast-aa': level,
  overlap: level,
  'row-misalign': level,
  'shadow-clipped': level,
  'rogue-slab': level,
  'monochrome-surface': level,
  'fake-theme': level,
});

/** What a story's parameters, a declared rung and a route can all set. */
export const rungOptions = z.strictObject({
  ref: z
    .union([name, z.record(name, name), z.literal(false)])
    .optional()
    .describe(
      'The export: a path from the project root or a Figma link, or a map of those by mode or state. false: no design',
    ),
  hint: z.boolean().optional().describe('The ref was drawn by a third-party renderer: it is shown, and cannot gate'),
  kind: z
    .enum(['text', 'opaque'])
    .optional()
    .describe('Picks the ratio limit for an export. Default: text if the capture shows any'),
  match: z
    .enum(['exact', 'styles'])
    .optional()
    .describe("styles compares the design's layers alone, and not their words"),
  ignore: z
    .union([name, z.array(name)])
    .optional()
    .describe("Names of the design's layers to leave out, with what the page has in their place"),
  variant: z
    .record(name, z.union([z.string(), z.number(), z.boolean()]))
    .optional()
    .describe("Which variant of a linked component set, such as { Size: 'Large' }"),
  threshold: z.number().min(0).max(1).optional().describe('Overrides the ratio limit'),
  level: name.optional().describe('atom, molecule, organism, screen…'),
  builtFrom: z.array(name).optional().describe('Ids of the rungs that this one is made of'),
  mask: z
    .union([selector, z.array(selector)])
    .optional()
    .describe('Selectors to leave out of the comparison'),
  crop: selector.optional().describe('A selector to crop to'),
  unroll: z.boolean().optional().describe('Also capture what is scrolled out of sight inside elements. Default: true'),
  now: isoTime.optional().describe('The date that the page sees'),
  width: z.number().positive().max(16384).optional().describe('CSS pixels to lay a block component out in'),
  allowBlank: z.boolean().optional().describe('Painting nothing is a valid render'),
  invariants: invariantLevels.optional(),
});

const scalar = z.union([z.string(), z.number(), z.boolean()]);

/** How the code makes one value of a property in Figma. */
const recipe = z.strictObject({
  args: z.record(name, z.unknown()).optional().describe('null leaves an arg unset'),
  globals: z.record(name, z.unknown()).optional(),
  actions: actions.optional(),
});

const everyVariant = z.strictObject({
  only: z
    .record(name, z.union([scalar, z.array(scalar)]))
    .optional()
    .describe("Take only the variants with these values, such as { Size: ['Small', 'Large'] }"),
  map: z
    .record(
      z.string().regex(/^[^=,]+=[^,]+$/, 'expected a property and a value, such as Tone=Neon'),
      z.union([recipe, z.literal(false)]),
    )
    .optional()
    .describe("How to make a value, such as { 'Tone=Neon': { args: { tone: 'bright' } } }. false: it is not built"),
});

export const storyParameters = rungOptions.extend({
  modes: z.record(name, z.record(z.string(), z.unknown())).optional(),
  states: z.record(name, actions).optional(),
  variants: z
    .union([z.literal('all'), z.literal(false), everyVariant])
    .optional()
    .describe('Also a rung for each variant of its component set that no story covers'),
  skip: z.boolean().optional(),
});

export type Action = z.infer<typeof action>;
export type Recipe = z.infer<typeof recipe>;
export type EveryVariant = z.infer<typeof everyVariant>;
export type InvariantLevels = z.infer<typeof invariantLevels>;
export type InvariantRule = keyof InvariantLevels;
export type RungOptions = z.infer<typeof rungOptions>;
export type StoryParameters = z.infer<typeof storyParameters>;

/** A time with no offset is UTC, so that it does not depend on the machine. */
export const epochOf = (time: string): number => Date.parse(withT(time).replace(/T[^Z+-]*$/, '$&Z'));
