import * as z from 'zod';
import { invariantLevels, type RungOptions } from './parameters';

export const size = z.object({ width: z.number(), height: z.number() });
export const point = z.object({ x: z.number(), y: z.number() });
export const box = point.extend(size.shape);

/** How an image is cut from the page. A baseline stores it, so that later captures are cut the same way. */
export const framing = z.object({
  rule: z.enum(['paint', 'box', 'extent', 'ink', 'page']),
  scale: z.number().positive(),
  /** The width that a block component was laid out in, to match its export. */
  width: z.number().optional(),
  /** Which of the page's possible components the export shows, if not the first. */
  component: z.int().optional(),
  /** CSS pixels that were added around the page, so that its edge cuts nothing off. */
  room: z.number().optional(),
  /** The colour that was painted behind the component, as its export has it. */
  canvas: z.string().optional(),
  /** The export has a margin around the component. */
  margin: z.literal(true).optional(),
  /** It was laid out as for an export, and so with no scrollbars. */
  forExport: z.literal(true).optional(),
  /** How up to one CSS pixel of rounding was absorbed: what to add to the area that is cut, and to the final size. */
  fit: z.object({ cut: box, size }).optional(),
});

/** A variant's values, by the names that Figma has for them. */
export const variantValues = z.record(z.string(), z.string());

/** One variant of a component set. */
export const setCell = z.object({
  variant: z.string(),
  values: variantValues,
  box: box.optional().describe('Where it lies in the set'),
  rung: z.string().optional(),
  lacks: z.string().optional().describe('The value that the code has no way to make, such as Tone=Neon'),
});

/** What `variants: 'all'` has made of a component set. */
export const setPlan = z.object({
  name: z.string(),
  link: z.string(),
  /** The values of the story that the others are made from. */
  own: variantValues,
  cells: z.array(setCell),
});

/** Who a rung is: the part of its plan that is repeated in the verdict. */
export const rungIdentity = z.object({
  id: z.string(),
  source: z.enum(['story', 'route', 'native']),
  story: z.string().nullable(),
  base: z.string().describe('The id without its mode and state'),
  title: z.string().optional().describe("The story's title and name"),
  component: z.string().optional().describe("The story's title alone, as its name may hold a slash"),
  level: z.string().nullable(),
  mode: z.string().optional().describe('For a route, the viewport'),
  state: z.string().optional(),
  builtFrom: z.array(z.string()),
  viewport: size.optional(),
  colorScheme: z.string().optional(),
  theme: z.string().optional(),
  toolbar: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("The values that Storybook's globals have in its mode"),
  importPath: z.string().optional(),
  files: z.array(z.string()).optional(),
  figmaUrl: z.string().optional(),
  cell: z
    .object({
      variant: z.string(),
      args: z.record(z.string(), z.unknown()).describe('Those that the story is given for it. null unsets one'),
      byArgs: z.array(z.string()).describe("The properties whose values it has from args that are not the story's own"),
    })
    .optional()
    .describe("The variant that `variants: 'all'` has made it for"),
});

const scalars = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));
export type Scalars = z.infer<typeof scalars>;

/** The values in Figma whose props a story does not pass. It is not sure of a word, which may be the prop's default. */
const lacking = z.array(z.object({ property: z.string(), value: z.string(), isSure: z.boolean() }));
export type Lacking = z.infer<typeof lacking>;

/** How a rung's image is judged. */
export const rungRules = z.object({
  ref: z.string().optional(),
  /** It has `ref: false`. */
  noDesign: z.boolean().optional(),
  /** Why Code Connect gives it no link, though it has some for its component. */
  unlinked: z.string().optional(),
  hint: z.boolean().optional(),
  kind: z.enum(['text', 'opaque']).optional(),
  threshold: z.number().optional(),
  allowBlank: z.boolean().optional(),
  invariants: invariantLevels.optional(),
  match: z.enum(['exact', 'styles']).optional(),
  ignore: z.array(z.string()).optional(),
  /** The link that serves the first mode at rest. If it is a component set's, it serves this rung too. */
  sharedLink: z.string().optional(),
  /** What picks its variant of a component set. */
  variant: scalars.optional(),
  args: scalars.optional(),
  /** The values that Code Connect gives the component's properties, from the args. */
  connected: scalars.optional(),
  lacking: lacking.optional(),
  globals: scalars.optional(),
  firstMode: z.boolean().optional(),
  /** On the first rung of the story that renders its set's variants. */
  setPlan: setPlan.optional(),
  /** Its story has `variants`. */
  hasEveryVariant: z.boolean().optional(),
  /** What differs in the same state of the first mode, whose design can serve this one through Figma's variables. */
  first: z
    .object({
      id: z.string(),
      mode: z.string().optional(),
      figmaUrl: z.string().optional(),
      ref: z.string().optional(),
      globals: scalars.optional(),
    })
    .optional(),
});

export const rungSchema = rungIdentity.extend({ rules: rungRules });
export type RungIdentity = z.infer<typeof rungIdentity>;
export type SetCell = z.infer<typeof setCell>;
export type SetPlan = z.infer<typeof setPlan>;
export type Rung = z.infer<typeof rungSchema>;

export const DEFAULT_VIEWPORT = { width: 1280, height: 720 } as const;

export const rungId = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join('--');

export const isLink = (ref: string): boolean => /^(https?:\/\/|(www\.)?figma\.com\/)/i.test(ref.trim());

/** The part of a plan that follows from options alone, whatever the source. */
export function planFrom(
  options: RungOptions,
  ref: string | undefined,
): Pick<Rung, 'level' | 'builtFrom' | 'rules' | 'figmaUrl'> {
  const { hint, kind, threshold, allowBlank, invariants, match, ignore, variant } = options;
  return {
    level: options.level ?? null,
    builtFrom: options.builtFrom ?? [],
    figmaUrl: ref && isLink(ref) ? ref : undefined,
    rules: {
      ref,
      noDesign: options.ref === false || undefined,
      hint,
      kind,
      threshold,
      allowBlank,
      invariants,
      match,
      ignore: typeof ignore === 'string' ? [ignore] : ignore,
      variant,
    },
  };
}

export function identityOf({ rules: _rules, ...identity }: Rung): RungIdentity {
  return identity;
}

/** It stands in for a story or a route case whose modes and states could not be listed. */
export const isUnplanned = ({ source, viewport }: Pick<Rung, 'source' | 'viewport'>): boolean =>
  source !== 'native' && !viewport;

/** A rung about which only the id is known, because its plan could not be made. */
export const bareRung = (id: string, source: Rung['source']): Rung => ({
  id,
  base: id,
  source,
  story: source === 'story' ? id : null,
  level: null,
  builtFrom: [],
  rules: {},
});

/** The values that could name a variant. Long strings are content. */
export const scalarsIn = (values: Record<string, unknown>): Scalars =>
  Object.fromEntries(
    Object.entries(values).filter(
      (entry): entry is [string, Scalars[string]] =>
        ['number', 'boolean'].includes(typeof entry[1]) || (typeof entry[1] === 'string' && entry[1].length <= 64),
    ),
  );
