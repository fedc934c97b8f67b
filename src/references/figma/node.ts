import * as z from 'zod';

const colour = z.object({ r: z.number(), g: z.number(), b: z.number(), a: z.number().default(1) });
const bounds = z
  .object({ x: z.number().default(0), y: z.number().default(0), width: z.number(), height: z.number() })
  .nullish();
const point = z.object({ x: z.number(), y: z.number() });
const number = z.number().optional();
const word = z.string().optional();
const flag = z.boolean().optional();

/** Each is an alias, a list of them or an object of them. */
const boundVariables = z.record(z.string(), z.unknown()).nullish();

const paints = z
  .array(
    z.object({
      type: z.string(),
      visible: flag,
      opacity: number,
      blendMode: word,
      boundVariables,
      color: colour.optional(),
      gradientHandlePositions: z.array(point).optional(),
      gradientStops: z.array(z.object({ position: z.number(), color: colour })).optional(),
    }),
  )
  .optional();
const textStyle = z.object({
  fontFamily: word,
  fontSize: number,
  fontWeight: number,
  italic: flag,
  fontStyle: word,
  lineHeightPx: number,
  lineHeightUnit: word,
  letterSpacing: number,
  textCase: word,
  textDecoration: word,
  textAlignHorizontal: word,
  textAlignVertical: word,
  textAutoResize: word,
  leadingTrim: word,
  fontVariantPosition: word,
  paragraphSpacing: number,
  paragraphIndent: number,
  listSpacing: number,
  opentypeFlags: z.record(z.string(), z.number()).optional(),
  fills: paints,
});

/** The keys of Figma's node that are read here. */
export const figmaNode = z.object({
  id: z.string().default(''),
  name: z.string(),
  type: z.string(),
  visible: flag,
  opacity: number,
  blendMode: word,
  isMask: flag,
  rotation: number,
  clipsContent: flag,
  absoluteBoundingBox: bounds,
  absoluteRenderBounds: bounds,
  fills: paints,
  strokes: paints,
  strokeWeight: number,
  strokeAlign: word,
  strokeCap: word,
  strokeJoin: word,
  cornerSmoothing: number,
  itemReverseZIndex: flag,
  maskType: word,
  fillOverrideTable: z.record(z.string(), z.unknown()).nullish(),
  strokeDashes: z.array(z.number()).optional(),
  arcData: z.object({ startingAngle: z.number(), endingAngle: z.number(), innerRadius: z.number() }).optional(),
  individualStrokeWeights: z
    .object({ top: z.number(), right: z.number(), bottom: z.number(), left: z.number() })
    .optional(),
  cornerRadius: number,
  rectangleCornerRadii: z.array(z.number()).length(4).optional(),
  effects: z
    .array(
      z.object({
        type: z.string(),
        visible: flag,
        blendMode: word,
        showShadowBehindNode: flag,
        radius: number,
        spread: number,
        color: colour.optional(),
        offset: point.optional(),
        boundVariables,
      }),
    )
    .optional(),
  boundVariables,
  explicitVariableModes: z.record(z.string(), z.string()).nullish(),
  layoutMode: word,
  layoutWrap: word,
  layoutSizingHorizontal: word,
  layoutSizingVertical: word,
  primaryAxisAlignItems: word,
  itemSpacing: number,
  counterAxisSpacing: number,
  gridRowGap: number,
  gridColumnGap: number,
  paddingTop: number,
  paddingRight: number,
  paddingBottom: number,
  paddingLeft: number,
  characters: word,
  style: textStyle.optional(),
  characterStyleOverrides: z.array(z.number()).optional(),
  styleOverrideTable: z.record(z.string(), textStyle).optional(),
  lineTypes: z.array(z.string()).optional(),
  componentPropertyReferences: z.object({ visible: word, characters: word }).nullish(),
  componentPropertyDefinitions: z
    .record(z.string(), z.object({ type: z.string(), defaultValue: z.unknown() }))
    .optional(),
  get children() {
    return z.array(figmaNode).optional();
  },
});

export type DesignNode = z.infer<typeof figmaNode>;
export type DesignPaint = NonNullable<DesignNode['fills']>[number];
export type TextStyle = z.infer<typeof textStyle>;

/** Whether JSON nests deeper than any design does, which would overflow the stack of whatever walks it. */
export function isTooDeep(value: unknown): boolean {
  let level = [value];
  for (let depth = 0; level.length; depth++) {
    if (depth > 400) return true;
    level = level.flatMap((one): unknown[] => (one && typeof one === 'object' ? Object.values(one) : []));
  }
  return false;
}
