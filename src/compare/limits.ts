/** The share of pixels that may differ. Two rasterisers disagree on every glyph, so text gets more. */
export const RATIO_LIMIT = { baseline: 0.01, opaque: 0.01, text: 0.05 } as const;

/** Against a baseline, in levels of 255. Rounding inside a rasteriser can move a lone pixel by 2, never a whole block. */
export const BASELINE = { strong: 2, thick: 0 } as const;

/** Against an export, how far a pixel may lie outside the range of the other image's 3×3 neighbourhood. */
export const EXPORT = {
  /** Anti-aliasing of thin strokes differs by up to this much. */
  strong: 48,
  /** For a whole 3×3 block: dithered gradients and blurs differ by up to this much. */
  thick: 6,
  /** For a line, after a 3×3 blur that keeps its amount of ink wherever it falls on the grid; plus a share of its contrast. */
  faint: 6,
  faintShare: 0.15,
  /** CSS pixels that such a line must be long, and square ones that a strong mark must cover. */
  faintLength: 6,
  leastArea: 2,
  /** Levels by which a box's flat fill may differ, as a colour profile can cause. */
  fill: 2,
  /** The factor by which a stroke's amount of ink may differ. */
  stroke: 1.35,
  /** CSS pixels by which a radius may differ, at several corners and at one. */
  radius: 1.5,
  loneRadius: 2.75,
  /** CSS pixels by which the room between two edges may differ: a centred stroke, and each side's snap to the grid. */
  spacing: 1.3,
  size: 1.5,
} as const;

/** Changes this close together, in CSS pixels, are one region. */
export const REGION_GAP = 6;

export const TEXT = {
  /** The em by which a glyph may lie off its place in the line, as it does between two versions of a font. */
  drift: 0.12,
  /** Glyphs are compared through a blur of this many em, which hides their outlines and keeps their skeletons. */
  blur: 0.04,
  /** The least blur, in pixels: below it, where a stem falls on the pixel grid matters more than its shape. */
  minBlur: 0.7,
  /** Each stretch of this many em finds its own drift. About one glyph. */
  window: 0.7,
  /** A difference in coverage, from 0 to 1, that edges alone do not give. */
  changed: 0.3,
  /** How much of that, in em squared, only another glyph has. */
  unlike: 0.012,
  /** The design's amount of ink over the capture's. Chromium draws small text heavier than Figma, light text most. */
  ink: { dark: [0.935, 1.07], light: [0.88, 1.04] },
  /** Added each way, over the root of the amount, as a short word varies more. */
  inkNoise: 0.3,
  /** Levels that the ink's colour may differ by; plus a share of its contrast, where stems are too thin to reach it. */
  colour: 6,
  thinColour: 0.16,
  /** The font size in pixels from which a regular stem is two pixels wide. */
  solidFrom: 26,
} as const;
