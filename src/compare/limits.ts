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
} as const;

/** Changes this close together, in CSS pixels, are one region. */
export const REGION_GAP = 6;

export const TEXT = {
  /** CSS pixels that a glyph may drift, as it does between two versions of a font. */
  drift: 2,
  /** Glyphs are compared through a blur of this many em, which hides their outlines and keeps their skeletons. */
  blur: 0.04,
  /** The least blur, in pixels: below it, where a stem falls on the pixel grid matters more than its shape. */
  minBlur: 0.7,
  /** Each stretch of this many em finds its own drift. About one glyph. */
  window: 0.7,
  /** A difference in coverage, from 0 to 1, that only another glyph gives. */
  changed: 0.42,
  /** A difference in coverage, or in the amount of ink, that is worth a note. */
  reshaped: 0.3,
  reweighted: 0.12,
  /** Levels that the ink may differ by, where stems are wide enough to reach their full colour and where they are not. */
  ink: 16,
  thinInk: 44,
  /** The font size in pixels from which a regular stem is two pixels wide. */
  solidFrom: 22,
} as const;
