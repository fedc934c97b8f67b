// Lays out and draws nodes as Figma would, for the demo's designs and the tests. No Figma render is involved.
import sharp from 'sharp';
import { outlineText, textWidth } from './outline-text.js';

/** A colour is hex, or `{ hex, id }` if it is bound to a variable. */
function paints(colour) {
  if (!colour) return [];
  const { hex = colour, id } = colour;
  const channels = [...'rgb'].map((key, at) => [key, parseInt(hex.slice(1 + 2 * at, 3 + 2 * at), 16) / 255]);
  const boundVariables = id && { color: { type: 'VARIABLE_ALIAS', id } };
  return [{ type: 'SOLID', color: { ...Object.fromEntries(channels), a: 1 }, boundVariables }];
}
const hexOf = ([paint]) =>
  paint
    ? `#${[...'rgb']
        .map((key) =>
          Math.round(paint.color[key] * 255)
            .toString(16)
            .padStart(2, '0'),
        )
        .join('')}`
    : 'none';

const sum = (values) => values.reduce((total, value) => total + value, 0);

function sizeOf({
  text,
  size = 16,
  weight,
  lineHeight = size * 1.4,
  children = [],
  row,
  gap = 0,
  padding = [0, 0],
  width,
  height,
}) {
  if (text) return { width: textWidth(text, size, weight), height: Math.round(lineHeight) };
  const sizes = children.map(sizeOf);
  const along = (side, isMain) =>
    isMain
      ? sum(sizes.map((one) => one[side])) + gap * Math.max(0, sizes.length - 1)
      : Math.max(0, ...sizes.map((one) => one[side]));
  return {
    width: width ?? along('width', row) + 2 * padding[1],
    height: height ?? along('height', !row) + 2 * padding[0],
  };
}

/**
 * A node as the REST API gives it. A text is `{ text, size, weight, lineHeight, colour }`. A frame is
 * `{ children, row, gap, padding: [block, inline], fill, stroke, strokeWeight, radius, width, height }`, and aligns its
 * children at the start. With `centred`, its one child lies in its middle.
 */
export function nodeOf(spec, x = 0, y = 0) {
  const {
    id = '0:1',
    name = spec.text ?? 'Frame',
    text,
    size = 16,
    weight = 400,
    lineHeight = size * 1.4,
    colour = '#1e1e1e',
  } = spec;
  const base = { id, name, absoluteBoundingBox: { x, y, ...sizeOf(spec) } };
  if (text) {
    const style = {
      fontFamily: 'Inter',
      fontSize: size,
      fontWeight: weight,
      lineHeightPx: lineHeight,
      letterSpacing: 0,
      textAutoResize: 'WIDTH_AND_HEIGHT',
    };
    return { ...base, type: 'TEXT', characters: text, style, fills: paints(colour) };
  }
  const { type = 'FRAME', children = [], row, gap = 0, padding: [block, inline] = [0, 0], fill, stroke, radius } = spec;
  let along = 0;
  return {
    ...base,
    type,
    fills: paints(fill),
    strokes: paints(stroke),
    strokeWeight: spec.strokeWeight ?? 1,
    strokeAlign: 'INSIDE',
    cornerRadius: radius,
    layoutMode: row ? 'HORIZONTAL' : 'VERTICAL',
    layoutSizingHorizontal: spec.width ? 'FIXED' : 'HUG',
    layoutSizingVertical: spec.height ? 'FIXED' : 'HUG',
    itemSpacing: gap,
    paddingTop: block,
    paddingBottom: block,
    paddingLeft: inline,
    paddingRight: inline,
    children: children.map((child) => {
      const room = (side) => (base.absoluteBoundingBox[side] - sizeOf(child)[side]) / 2;
      if (spec.centred) return nodeOf(child, x + room('width'), y + room('height'));
      const node = nodeOf(child, x + inline + (row ? along : 0), y + block + (row ? 0 : along));
      along += sizeOf(child)[row ? 'width' : 'height'] + gap;
      return node;
    }),
  };
}

function shapesOf({
  absoluteBoundingBox: { x, y, width, height },
  characters,
  style,
  fills,
  strokes,
  strokeWeight,
  cornerRadius = 0,
  children,
}) {
  if (characters)
    return outlineText(characters, {
      x,
      y,
      height,
      size: style.fontSize,
      weight: style.fontWeight,
      fill: hexOf(fills),
    });
  const rect = (inset, paint) =>
    `<rect x="${x + inset}" y="${y + inset}" width="${width - 2 * inset}" height="${height - 2 * inset}" rx="${Math.max(0, Math.min(cornerRadius, width / 2, height / 2) - inset)}" ${paint}/>`;
  return (
    rect(0, `fill="${hexOf(fills)}"`) +
    rect(strokeWeight / 2, `fill="none" stroke="${hexOf(strokes)}" stroke-width="${strokeWeight}"`) +
    children.map(shapesOf).join('')
  );
}

export function drawNode(node, scale = 2) {
  const { x, y, width, height } = node.absoluteBoundingBox;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width * scale}" height="${height * scale}" viewBox="${x} ${y} ${width} ${height}">${shapesOf(node)}</svg>`;
  return sharp(Buffer.from(svg)).png().toBuffer();
}

export const variableId = (name) => `VariableID:${name}`;

/** One mode of a collection as Figma exports it, from the values by their names. */
export function modeFile(mode, values, syntax = {}) {
  const file = { $extensions: { 'com.figma.modeName': mode } };
  for (const [name, value] of Object.entries(values)) {
    const token = name.split('/').reduce((group, part) => (group[part] ??= {}), file);
    const { r, g, b } = /^#/.test(value) ? paints(value)[0].color : {};
    token.$value = r === undefined ? value : { colorSpace: 'srgb', components: [r, g, b], alpha: 1 };
    token.$extensions = {
      'com.figma.variableId': variableId(name),
      'com.figma.codeSyntax': syntax[name] && { WEB: syntax[name] },
    };
  }
  return JSON.stringify(file);
}
