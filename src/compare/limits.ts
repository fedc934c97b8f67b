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
  /** Levels by which a shadow may differ along a whole side: two blurs round differently. */
  shadow: 3,
  /** The factor by which a stroke's amount of ink may differ. */
  stroke: 1.35,
  /** CSS pixels by which a radius may differ, at several corners and at one. */
  radius: 1.5,
  loneRadius: 2.75,
  /** CSS pixels by which the room between two edges may differ: a centred stroke, and each side's snap to the grid. */
  spacing: 1.3,
  size: 1.5,
  /** The factor by which the ink of a stroke with the design's values may differ: a hairline is drawn a whole pixel wide. */
  settledStroke: 2.5,
  /** CSS pixels around a thing in which its own differences show. */
  around: 3,
  /** CSS pixels around a mask in which the design may show more of what it hides. */
  aroundMask: 8,
  /** The share of a side that a dashed stroke covers at most. */
  dashes: 0.9,
  /** With this many lines and icons looked for, and under this share found, the export shows something else. */
  sample: 24,
  leastFound: 0.25,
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
  /** Where a stretch differs by less than this share of its ink, both squared, no drift fits it better. */
  inPlace: 0.01,
  /**
   * The design's amount of ink over the capture's, between two versions of a font. Chromium draws edges `bolder` than
   * Figma, by up to this share of the ink that lies along them, which is measured for each line.
   */
  ink: { least: 0.965, dark: { most: 1.06, bolder: 0.12 }, light: { most: 1.04, bolder: 0.28 } },
  /** The em squared below which a line has too little ink to tell its size or its weight, as a full stop has. */
  leastInk: 0.05,
  /** The em by which all gaps between letters may differ, plus the pixels that bolder edges take from each. */
  spacing: 0.005,
  spacingNoise: 0.4,
  /** Added each way, over the root of the amount, as a short word varies more. */
  inkNoise: 0.3,
  /** Levels that the ink's colour may differ by; plus a share of its contrast, where stems are too thin to reach it. */
  colour: 6,
  thinColour: 0.16,
  /** The font size in pixels from which a regular stem is two pixels wide. */
  solidFrom: 26,
  /** The share by which letters may be both wider and taller, or both less; plus this many pixels over the font's size. */
  size: 0.01,
  sizeNoise: 0.45,
  /** The em by which a line's place is known: side bearings and baselines differ between versions of a font. */
  place: 0.04,
  /** The em by which kerning can move the end of a line that has all its values. */
  kerning: 0.3,
  /** Such a line still differs if, over this many em, one side has under this share of the other's ink. */
  hidden: { width: 1.5, ink: 0.25 },
  /** From this many letters more or fewer, the pixels cannot miss that a line has other words. */
  sureLetters: 3,
  /** The share of a line's height that lies above its baseline, in most text faces. */
  baseline: 0.8,
  /** The coverage from which a pixel is inked. */
  inked: 0.08,
} as const;

/** How the normaliser tells what a box is. Lengths are in CSS pixels. */
export const SCENE = {
  /** A box up to this thick is a line. Design systems' dividers and indicators are 1 to 4 px. */
  thin: 4,
  /** Boxes whose edges are this far apart in all are one, as each edge is snapped to the grid. */
  coincident: 1,
  /** An unfilled box this close around another is its ring: an offset and a width of 4 px each. */
  ring: 8,
  /** A line this close to a side is its stroke, as it may belong to either neighbour. */
  lineReach: 2,
  /** The share of a side or an area that counts as all of it, since corners take the rest. */
  most: 0.8,
} as const;

/** How far a counterpart may lie from where it is expected, in CSS pixels. Too far only makes it "missing" and "new". */
export const MATCH = {
  /** A text with other words, plus its own height: the largest usual gap. */
  text: 24,
  /** An icon of the same size, and one of another, which may also have this many times the area. */
  icon: 24,
  otherIcon: 14,
  iconGrowth: 3,
  /** A box, over its four edges, plus these shares of its shorter and its longer side: a wrong padding moves several. */
  box: 12,
  boxShorter: 0.6,
  boxLonger: 0.25,
  /** What cannot be seen is known by its place alone: 1.5 px for each edge. */
  samePlace: 6,
  /** What a pair costs more if it is unlike in colour. */
  unlike: 4,
  /** By how much something may stick out of what holds it, and out of a pseudo-element's estimated box. */
  within: 3,
  estimated: 12,
  /** A neighbour in the same row has moved as a thing has, so a step down the page counts this much more. */
  rowWeight: 3,
  /** An edge this close to the frame's moves with it: the largest usual padding. */
  nearFrame: 32,
} as const;

/** By how much two spellings of one value can differ. Lengths are in CSS pixels. */
export const VALUE = {
  /** Levels of 255, and alpha from 0 to 1: each side rounds to 8 bits. */
  colour: 1,
  alpha: 0.011,
  /** Levels between two gradients, whose angles and stops are rounded when they are copied. */
  gradient: 4,
  /** A radius or a shadow that was rounded to half a pixel. */
  length: 0.26,
  stroke: 0.1,
  /** A size in rem, with three digits. */
  fontSize: 0.1,
  /** Letter spacing with one digit, and in em with three. */
  letterSpacing: 0.051,
  letterSpacingEm: 0.001,
  /** Figma rounds a line's height. With `normal` a browser rounds twice. */
  lineHeight: 0.51,
  lineHeightEm: 0.005,
  /** The width that a text wraps at, which a border may take from. */
  room: 2.1,
  iconFrame: 0.6,
  /** The box of an icon's paths, plus a share of it: one side counts their stroke, or their control points. */
  paths: 1.1,
  pathsShare: 0.04,
} as const;

/** Where things lie, by their layers. Lengths are in CSS pixels. */
export const SPACING = {
  /** By how much an edge may be off: half a pixel of rounding, and a little. */
  precision: 0.76,
  /** Up to here, a gap is wrong only if a style can be named that makes it so. It is also a text's end's precision. */
  doubtful: 1.3,
  /** By how much a style's change may miss the gap that it accounts for. */
  fit: 0.6,
  /** Rooms this close are equal: each may be off by `doubtful`. */
  even: 2.5,
  /** A gap that narrower text moves by less does not depend on the words. */
  rigid: 0.05,
  /** The em by which capitals are taller or shorter than usual. */
  capHeight: 0.05,
  /** The share of the smaller of two things that must lie beside the other for them to be neighbours. */
  facing: 0.3,
} as const;

/** When a hand export of another size still shows the component. Ratios are logarithms. */
export const SAME_THING = {
  /** The aspect ratios agree. */
  skew: 0.01,
  /** Or they and the areas are within what a wrong padding gives, and the colour is the same. */
  nearSkew: 0.25,
  nearArea: 0.5,
  /** Or half of the lines and icons are found this much alike. */
  likeness: 0.7,
} as const;

/** When a difference that has no value is the one that was agreed, against an export. Lengths are in CSS pixels. */
export const KNOWN = {
  /** By how much a gap or a size may vary between two systems. It is less than the pixels let pass anyway. */
  length: 1,
  /** By how much the box around one difference may vary, plus a share of it, as text is wider on some systems. */
  crop: 2,
  cropShare: 0.02,
} as const;
