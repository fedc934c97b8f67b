// Every style is compared, harmless, or unread. A test holds these lists against the DOM's own.
import { PLAIN_LETTERS } from '../../model/css';

/** Read by the layer rules, with their longhands. */
export const COMPARED = [
  ...['background-color', 'background-image', 'border', 'box-shadow', 'outline', 'opacity', 'visibility', 'content'],
  ...['color', 'font-family', 'font-size', 'font-style', 'font-weight', 'font-variation-settings', 'line-height'],
  ...['letter-spacing', 'text-transform', 'text-align', 'text-decoration', 'text-overflow', 'vertical-align'],
  ...['font-variant-position', 'font-feature-settings', 'list-style', 'fill', 'stroke', 'appearance'],
  ...['filter', 'transform', 'rotate', 'scale', 'zoom', 'overflow'],
];

/** With their longhands. None can change a value that is compared without that being seen. */
export const HARMLESS = {
  'it only places things, and every place is measured': [
    ...['align', 'justify', 'place', 'flex', 'grid', 'gap', 'row-gap', 'columns', 'column', 'order', 'display'],
    ...[
      'width',
      'height',
      'block-size',
      'inline-size',
      'min',
      'max',
      'aspect-ratio',
      'box-sizing',
      'margin',
      'padding',
    ],
    ...['position', 'inset', 'top', 'right', 'bottom', 'left', 'float', 'clear', 'translate', 'offset', 'perspective'],
    ...['contain', 'container', 'table-layout', 'caption-side', 'shape', 'direction', 'unicode-bidi', 'ruby', 'math'],
    ...['white-space', 'word-break', 'word-wrap', 'line-break', 'hyphens', 'hyphenate', 'text-wrap', 'text-box'],
    ...['tab-size', 'text-anchor', 'alignment-baseline', 'dominant-baseline', 'baseline', 'font-kerning'],
  ],
  'it draws a picture, an icon or a native control, which the pixels judge': [
    ...['background', 'object', 'image', 'mask', 'marker', 'paint-order', 'vector-effect', 'flood', 'lighting-color'],
    ...['stop', 'cx', 'cy', 'd', 'r', 'rx', 'ry', 'x', 'y', 'accent-color', 'resize', 'scrollbar', 'counter', 'quotes'],
  ],
  'it only adjusts a style that is unread': ['text-emphasis'],
  'it says what lies on top, which the pixels judge': ['z-index', 'isolation', 'backface-visibility', 'empty-cells'],
  "it is the rasteriser's": [
    ...['text-rendering', 'text-underline', 'font-optical-sizing', 'font-synthesis', 'font-variant-ligatures'],
    'box-decoration-break',
  ],
  'it paints nothing in a still of a screen': [
    ...['animation', 'transition', 'view-transition', 'will-change', 'cursor', 'caret-color', 'pointer-events'],
    ...['touch-action', 'user-select', 'scroll', 'overscroll-behavior', 'forced-color-adjust', 'print-color-adjust'],
    ...['page', 'break', 'orphans', 'widows'],
  ],
};

/** Each style that paints and that no rule reads, with the value at which it does nothing. */
export const UNREAD = {
  /** The element's box is then not the outline of what it paints. */
  outline: {
    'clip-path': 'none',
    clip: 'auto',
    'mask-image': 'none',
    'offset-path': 'none',
    '-webkit-box-reflect': 'none',
  },
  /** Its values are then not the colours that show. */
  colour: {
    'mix-blend-mode': 'normal',
    'backdrop-filter': 'none',
    'background-blend-mode': 'normal',
    'column-rule-style': 'none',
  },
  letters: {
    ...PLAIN_LETTERS,
    'font-stretch': '100%',
    'font-size-adjust': 'none',
    'font-palette': 'normal',
    'font-variant-alternates': 'normal',
    'font-variant-caps': 'normal',
    'font-variant-east-asian': 'normal',
    'font-variant-numeric': 'normal',
    'text-combine-upright': 'none',
    'text-decoration-style': 'solid',
    'text-emphasis-style': 'none',
    'text-indent': '0px',
    'text-orientation': 'mixed',
    'writing-mode': 'horizontal-tb',
  },
};

/** The first of `styles` that does something. One with several layers has a value for each. */
export const firstInUse = (style: CSSStyleDeclaration, styles: Record<string, string>): string | undefined =>
  Object.keys(styles).find((name) =>
    style
      .getPropertyValue(name)
      .split(', ')
      .some((value) => value && value !== styles[name]),
  );
