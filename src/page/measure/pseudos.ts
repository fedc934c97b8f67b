import { bottom, right, type Box, type Point, type Size } from '../../model/geometry';
import { textWidth } from './fonts';
import { clippingParent, contentBox, lineBoxes, subtree, type Part } from './scene';

export interface Pseudo {
  name: '::before' | '::after';
  style: CSSStyleDeclaration;
}

export const pseudosOf = ({ element }: Part): Pseudo[] =>
  (['::before', '::after'] as const)
    .map((name) => ({ name, style: getComputedStyle(element, name) }))
    .filter(({ style }) => style.content !== 'none' && style.content !== 'normal' && style.display !== 'none');

/** The words of a `content` that is one plain string. */
export const wordsIn = ({ content }: CSSStyleDeclaration): string =>
  /^"(.*)"$/s.exec(content)?.[1]?.replace(/\\(["\\])/g, '$1') ?? '';

const px = (value: string): number => parseFloat(value) || 0;

function borderBoxOf(style: CSSStyleDeclaration): Size {
  const inner = style.boxSizing !== 'border-box' || style.width === 'auto';
  const around = (a: 'Left' | 'Top', b: 'Right' | 'Bottom'): number =>
    inner
      ? px(style[`padding${a}`]) +
        px(style[`padding${b}`]) +
        px(style[`border${a}Width`]) +
        px(style[`border${b}Width`])
      : 0;
  return {
    width: (style.width === 'auto' ? textWidth(wordsIn(style), style) : px(style.width)) + around('Left', 'Right'),
    height: (style.height === 'auto' ? px(style.fontSize) * 1.2 : px(style.height)) + around('Top', 'Bottom'),
  };
}

function transformed(box: Box, { transform, transformOrigin, translate }: CSSStyleDeclaration): Box {
  const [x = 0, y = 0] = translate
    .split(' ')
    .map((part, at) => px(part) * (part.endsWith('%') ? (at ? box.height : box.width) / 100 : 1));
  const [pivotX = 0, pivotY = 0] = transformOrigin.split(' ').map(px);
  const matrix = new DOMMatrix(transform === 'none' ? undefined : transform);
  const middle = matrix.transformPoint({ x: box.width / 2 - pivotX, y: box.height / 2 - pivotY });
  const width = Math.abs(matrix.a) * box.width + Math.abs(matrix.c) * box.height;
  const height = Math.abs(matrix.b) * box.width + Math.abs(matrix.d) * box.height;
  return { x: box.x + x + pivotX + middle.x - width / 2, y: box.y + y + pivotY + middle.y - height / 2, width, height };
}

function positioned(host: Part, style: CSSStyleDeclaration): Point {
  const holder = clippingParent(document.documentElement, style, host);
  return {
    x: (holder ? holder.box.x + holder.element.clientLeft : 0) + px(style.left) + px(style.marginLeft),
    y: (holder ? holder.box.y + holder.element.clientTop : 0) + px(style.top) + px(style.marginTop),
  };
}

function inFlow(host: Part, { name, style }: Pseudo, size: Size): Point {
  const inner = contentBox(host);
  const isFlex = /flex|grid/.test(host.style.display);
  const stacks = isFlex ? host.style.flexDirection.startsWith('column') : style.display === 'block';
  if (stacks)
    return {
      x: inner.x + px(style.marginLeft),
      y: name === '::before' ? inner.y + px(style.marginTop) : bottom(inner) - size.height - px(style.marginBottom),
    };

  const contents = [...subtree(host).flatMap(lineBoxes), ...host.children.map(({ box }) => box)];
  const beside = (name === '::before' ? contents[0] : contents.at(-1)) ?? inner;
  const row = isFlex && host.style.alignItems === 'center' ? inner : beside;
  const y = row.y + (row.height - size.height) / 2;
  const gap = px(host.style.columnGap);
  if (!contents.length)
    return { x: inner.x + (host.style.justifyContent === 'center' ? (inner.width - size.width) / 2 : 0), y };
  const spread = host.style.justifyContent === 'space-between';
  if (name === '::before')
    return { x: spread ? inner.x : Math.max(inner.x, beside.x - gap - px(style.marginRight) - size.width), y };
  return { x: spread ? right(inner) - size.width : right(beside) + gap + px(style.marginLeft), y };
}

/** The DOM gives no box for a pseudo-element. A positioned one follows from its styles; any other is an estimate. */
export function placePseudo(host: Part, pseudo: Pseudo): { box: Box; estimated: boolean } {
  const { style } = pseudo;
  const size = borderBoxOf(style);
  const estimated = style.position !== 'absolute';
  return {
    box: transformed({ ...size, ...(estimated ? inFlow(host, pseudo, size) : positioned(host, style)) }, style),
    estimated,
  };
}
