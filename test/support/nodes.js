// Small parts of Figma's nodes, as the REST API gives them.
const colourOf = (hex) => {
  const [r, g, b, a = 1] = hex.match(/\w\w/g).map((byte) => parseInt(byte, 16) / 255);
  return { r, g, b, a };
};

export const solid = (hex, keys) => [{ type: 'SOLID', color: colourOf(hex), ...keys }];

export const linear = ([from, to], handles) => [
  {
    type: 'GRADIENT_LINEAR',
    gradientHandlePositions: handles.map(([x, y]) => ({ x, y })),
    gradientStops: [from, to].map((hex, position) => ({ position, color: colourOf(hex) })),
  },
];

export const shadow = (x, y, radius, spread, hex, type = 'DROP_SHADOW') => ({
  type,
  offset: { x, y },
  radius,
  spread,
  color: colourOf(hex),
});

export const stroke = (hex, strokeWeight, strokeAlign = 'INSIDE') => ({
  strokes: solid(hex),
  strokeWeight,
  strokeAlign,
});

export const node = (type, [x, y, width, height], keys, ...children) => ({
  type,
  name: type.toLowerCase(),
  absoluteBoundingBox: { x, y, width, height },
  children,
  ...keys,
});

export const frame = (...rest) => node('FRAME', ...rest);

export const text = (box, characters, style, keys) =>
  node('TEXT', box, {
    characters,
    name: characters.slice(0, 20),
    fills: solid('#1e1e1e'),
    style: { fontFamily: 'Inter', fontSize: 16, fontWeight: 400, lineHeightPx: 24, textAutoResize: 'HEIGHT', ...style },
    ...keys,
  });
