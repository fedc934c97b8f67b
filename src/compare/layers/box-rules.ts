import { alphaOf, stack } from '../../model/colour';
import { describeShadows, describeStroke, inPx } from '../../model/css';
import type { Size } from '../../model/geometry';
import { groupBy } from '../../model/group';
import type { Paint, Shadow, Shape } from '../../model/shape';
import { isRing, reachOf, softShadows, type Band } from '../bands';
import { VALUE } from '../limits';
import type { LayerNode } from './pairs';
import {
  castsOwnShadow,
  isThin,
  isVisible,
  lineAlong,
  linesOf,
  showsFill,
  sideOf,
  visibleBands,
  type Coded,
  type Line,
  type Surface,
} from './scene';
import { colourAnswer, gradientAnswer, opacityAnswer, sameColour, type Answer, type Differs } from './values';

const SIDE_NAMES = ['top', 'right', 'bottom', 'left'];

export interface BoxPair {
  wanted: Surface<LayerNode>;
  found: Surface<Shape>;
  /** For each side, whether it shows no edge in the design or in the page. */
  hidden: boolean[];
}

export interface BoxScope {
  /** The lines of each scene, where a stroke that its own box lacks may be found. */
  lines: { design: Line<LayerNode>[]; page: Line<Shape>[] };
  /** The screen's pixels to a CSS pixel. */
  density: number;
}

const partWith = <Owner>({ parts }: Surface<Owner>, has: (paint: Paint) => unknown): Coded<Owner> =>
  parts.findLast(({ paint }) => has(paint)) ?? parts[0];

const isFilled = ({ fill, image }: Paint): unknown => fill ?? image;
const isStroked = ({ strokes, outline, shadows }: Paint): unknown => strokes ?? outline ?? shadows?.some(isRing);

/** The element to name for a property. */
export function ownerOf({ found }: BoxPair, property: string): Shape {
  if (property === 'border-radius') return partWith(found, ({ radii }) => radii?.some(Boolean)).owner;
  if (property === 'box-shadow') return partWith(found, ({ shadows }) => shadows).owner;
  return partWith(found, /^(border|outline)/.test(property) ? isStroked : isFilled).owner;
}

/** A stroke in the fill's own colour is a part of the fill, and must not stay behind when that is put right. */
function withUnseenStroke(pair: BoxPair, answer: Answer): Answer {
  const isUnseen = pair.found.sides.some(({ length }) => length) && [pair.wanted, pair.found].every(showsNoStroke);
  if (!isUnseen || !answer || !('property' in answer) || answer.property !== 'background-color') return answer;
  return { ...answer, undo: { 'background-color': answer.from, ...answer.undo, ...edgeStyles(pair) } };
}

const showsNoStroke = (surface: Surface<unknown>): boolean =>
  surface.sides.every((_, side) => !visibleBands(surface, side).length);

function fillRule({ wanted, found }: BoxPair): Answer {
  const [design, built] = [partWith(wanted, isFilled), partWith(found, isFilled)];
  const [from, to] = [design.paint.fill, built.paint.fill];
  const colour = from && to ? colourAnswer('background-color', [from, design.opacity], [to, built.opacity]) : undefined;
  if (wanted.image || found.image) {
    if (colour ?? opacityAnswer(design.opacity, built.opacity))
      return colour ?? opacityAnswer(design.opacity, built.opacity);
    if (wanted.image && found.image && !wanted.gradient && !found.gradient) return undefined;
    if (wanted.image !== !!wanted.gradient || found.image !== !!found.gradient) return { unmeasured: 'its fill' };
    const [a, b] = [wanted, found].map(({ gradient, fill, behind, box }) => ({
      gradient,
      size: box,
      under: fill && behind ? stack(fill, behind) : (fill ?? behind),
    }));
    return a && b && gradientAnswer(a, b);
  }
  // A fill that cannot be seen need not be built, and a see-through one follows what lies behind it.
  const isSame = wanted.colour && found.colour && sameColour(wanted.colour, found.colour);
  if (isSame || (from && to ? !colour : !showsFill(wanted) && !showsFill(found))) return undefined;
  return colour ?? { property: 'background-color', from: from ?? 'transparent', to: to ?? 'transparent' };
}

/** A browser floors a border's width to whole pixels of the screen, and draws at least one. */
const sameWidth = (wanted: Band, found: Band, density: number): boolean =>
  Math.abs(wanted.width - found.width) < VALUE.stroke ||
  Math.abs(Math.max(1, Math.floor(wanted.width * density)) / density - found.width) < VALUE.stroke;

function sameBands(wanted: Band[], found: Band[], density: number): boolean {
  const isSame = (band: Band, other: Band | undefined): boolean =>
    !!other && sameColour(band.colour, other.colour) && sameWidth(band, other, density) && band.dashed === other.dashed;
  return wanted.length === found.length && wanted.every((band, at) => isSame(band, found[at]));
}

/** Says how two sides differ. `property` is only what follows the name of the stroke, such as `-color`. */
function describeBands(wanted: Band[], found: Band[], density: number): Differs {
  const spell = (bands: Band[]): string => bands.map((band) => describeStroke(band)).join(', ') || 'none';
  const whole = { property: '', from: spell(wanted), to: spell(found) };
  const unlike = wanted.filter((band, at) => !sameBands([band], found.slice(at, at + 1), density));
  const [a] = unlike;
  const b = a && found[wanted.indexOf(a)];
  if (!a || !b || unlike.length > 1 || wanted.length !== found.length) return whole;
  const line = ({ dashed }: Band): string => (dashed ? 'dashed' : 'solid');
  const [only, ...others] = [
    !sameColour(a.colour, b.colour) && { property: '-color', from: a.colour, to: b.colour },
    !sameWidth(a, b, density) && { property: '-width', from: inPx(a.width), to: inPx(b.width) },
    a.dashed !== b.dashed && { property: '-style', from: line(a), to: line(b) },
  ].filter((one) => !!one);
  return only && !others.length ? only : whole;
}

/** The styles that give the page the design's strokes and shadows. Only a border that is there already takes room. */
function edgeStyles({ wanted, found }: BoxPair): Record<string, string> {
  const { paint, opacity } = partWith(found, isStroked);
  const solid = (colour: string): string =>
    opacity < 1 && alphaOf(colour) <= opacity + VALUE.alpha ? colour.slice(0, 7) : colour;
  const styles: Record<string, string> = { 'outline-style': 'none' };
  const isEven = new Set(wanted.sides.map((bands) => JSON.stringify(bands))).size === 1;
  const rings = wanted.sides.flatMap((bands, side): Shadow[] => {
    const border = paint.strokes?.[side] && bands.find(({ start, width }) => start <= 0 && start + width > 0);
    if (paint.strokes?.[side])
      styles[`border-${SIDE_NAMES[side]}-color`] = border ? solid(border.colour) : 'transparent';
    // A width that is right stays as it is written, which in a scaled element is another number.
    if (border && Math.abs(border.width - (paint.strokes?.[side]?.width ?? 0)) >= VALUE.stroke)
      styles[`border-${SIDE_NAMES[side]}-width`] = inPx(border.width);
    if (border) styles[`border-${SIDE_NAMES[side]}-style`] = border.dashed ? 'dashed' : 'solid';
    if (isEven && side) return [];
    return visibleBands(wanted, side).flatMap(({ start, width, colour }): Shadow[] => {
      if (border && start === border.start) return [];
      const inset = start + width > 0;
      const reach = inset ? Math.max(0, start) + width : -start;
      const along = isEven ? 0 : reach * (inset ? 1 : -1) * (side === 0 || side === 3 ? 1 : -1);
      return [{ x: side % 2 ? along : 0, y: side % 2 ? 0 : along, blur: 0, spread: isEven ? reach : 0, colour, inset }];
    });
  });
  const size = ({ x, y, spread }: Shadow): number => Math.abs(x + y) + spread;
  return { ...styles, 'box-shadow': describeShadows([...rings.sort((a, b) => size(a) - size(b)), ...wanted.shadows]) };
}

const ringsOf = ({ parts }: Surface<unknown>): string =>
  describeShadows(parts.flatMap(({ paint }) => paint.shadows?.filter(isRing) ?? []));
const shadowsOf = ({ parts }: Surface<unknown>): string =>
  describeShadows(parts.flatMap(({ paint }) => softShadows(paint)));

function sideRule(pair: BoxPair, side: number, { lines, density }: BoxScope): (Differs & { via: string }) | undefined {
  const { wanted, found } = pair;
  const [design = [], built = []] = [wanted.sides[side], found.sides[side]];
  // The same stroke looks another colour on a wrong fill, and shows on one side alone.
  if (sameBands(design, built, density)) return undefined;
  const shown = <Owner>(surface: Surface<Owner>, among: Line<Owner>[]): Band[] => {
    const own = visibleBands(surface, side);
    const other = own.length ? undefined : lineAlong(among, sideOf(surface.box, side, 1));
    return other && other.surface !== surface ? [other.band] : own;
  };
  if (!visibleBands(wanted, side).length && !visibleBands(found, side).length) return undefined;
  const [a, b] = [shown(wanted, lines.design), shown(found, lines.page)];
  if (sameBands(a, b, density)) return undefined;
  const [from, to] = [a.length === design.length ? design : a, b.length === built.length ? built : b];
  const isShadow = [...from, ...to].every(({ via }) => via === 'box-shadow') && from.length > 0;
  return {
    ...describeBands(from, to, density),
    via: isShadow ? 'box-shadow' : to.some(({ via }) => via === 'outline') ? 'outline' : 'border',
  };
}

function strokeRule(pair: BoxPair, scope: BoxScope): Answer[] {
  const { wanted, found } = pair;
  if (wanted.unevenStroke || found.unevenStroke) return [{ unmeasured: 'its stroke' }];
  const sides = [0, 1, 2, 3].map((side) => sideRule(pair, side, scope));
  const alike = groupBy(sides.entries(), ([, one]) => (one ? [[one.property, one.from, one.to].join()] : []));
  return [...alike.values()].map(([[side, one], ...others]): Answer => {
    if (!one) return undefined;
    const { via, ...difference } = one;
    if (via === 'box-shadow' && ringsOf(wanted) !== ringsOf(found))
      return { ...difference, property: via, from: ringsOf(wanted), to: ringsOf(found), undo: edgeStyles(pair) };
    const name = via === 'outline' ? via : others.length ? 'border' : `border-${SIDE_NAMES[side]}`;
    return { ...difference, property: name + one.property, undo: edgeStyles(pair) };
  });
}

/** A divider, whether a border or a thin box draws it. */
export function lineRule(wanted: Line<LayerNode>, found: Line<Shape>, density: number): Answer {
  if (sameBands([wanted.band], [found.band], density)) return undefined;
  const { property, from, to } = describeBands([wanted.band], [found.band], density);
  const { box, parts } = found.surface;
  if (!isThin(box) || !parts[0].paint.fill) return { property: `border${property}`, from, to };
  const thickness = box.width > box.height ? 'height' : 'width';
  const undo = { 'background-color': wanted.band.colour, [thickness]: inPx(wanted.band.width) };
  return {
    property: { '-color': 'background-color', '-width': thickness }[property] ?? `border${property}`,
    from,
    to,
    undo,
  };
}

function radiusRule({ wanted, found, hidden }: BoxPair): Answer {
  if (!isVisible(wanted) || !isVisible(found)) return undefined;
  const half = ({ width, height }: Size): number => Math.min(width, height) / 2;
  // A stroke outside the box has a larger radius than the box, and may be built either way.
  const slack = VALUE.length + Math.abs(reachOf(wanted.sides) - reachOf(found.sides));
  const off = (design: number[], built: number[], corner: number): number => {
    const [a, b] = [Math.min(design[corner] ?? 0, half(wanted.box)), Math.min(built[corner] ?? 0, half(found.box))];
    // A pill is a pill at any radius that is large enough.
    const isPill = a >= half(wanted.box) - 0.5 && b >= half(found.box) - 0.5;
    return isPill || hidden[corner] || hidden[(corner + 3) % 4] ? 0 : Math.abs(a - b);
  };
  const worst = Math.max(
    ...[0, 1, 2, 3].map((corner) =>
      Math.min(off(wanted.radii, found.radii, corner), off(wanted.clippedRadii, found.clippedRadii, corner)),
    ),
  );
  if (worst <= slack) return undefined;
  const spell = (radii: number[]): string => (new Set(radii).size > 1 ? radii : radii.slice(0, 1)).map(inPx).join(' ');
  return { property: 'border-radius', from: spell(wanted.radii), to: spell(found.radii) };
}

function shadowRule(pair: BoxPair): Answer {
  const { wanted, found } = pair;
  // Figma casts a shadow from a stroke outside the box too, and CSS needs a spread for that.
  const outset = Math.max(...wanted.parts.map((part) => part.outset ?? 0));
  const isSame = (a: Shadow, b: Shadow): boolean =>
    a.inset === b.inset &&
    sameColour(a.colour, b.colour) &&
    (['x', 'y', 'blur'] as const).every((key) => Math.abs(a[key] - b[key]) <= VALUE.length) &&
    Math.abs(a.spread - b.spread) <= VALUE.length + outset;
  const allIn = (some: Shadow[], others: Shadow[]): boolean =>
    some.every((one) => others.some((other) => isSame(one, other)));
  const agree = (a: Shadow[], b: Shadow[]): boolean => allIn(a, b) && allIn(b, a);
  const [design, built] = [wanted.shadows, found.shadows];
  if (agree(design, built) || agree([...design, ...wanted.groupShadows], [...built, ...found.groupShadows]))
    return undefined;
  if ([wanted, found].some((one) => one.shadows.length && !castsOwnShadow(one)) && (!design.length || !built.length))
    return { unmeasured: 'the shadow of what it holds' };
  return {
    property: 'box-shadow',
    from: shadowsOf(wanted),
    to: shadowsOf(found),
    // A filter may draw the shadow. One that also recolours must stay, for the pixels to judge.
    undo: { ...edgeStyles(pair), ...(found.parts.every(({ owner }) => !owner.unread) && { filter: 'none' }) },
  };
}

/** Compares what two boxes paint. Their sizes and places are the spacing rules'. */
export function boxRules(pair: BoxPair, scope: BoxScope): Answer[] {
  const owners = [...pair.wanted.parts.map(({ owner }) => owner.layer), ...pair.found.parts.map(({ owner }) => owner)];
  const unread = owners.map((owner): Answer => (owner.unread ? { unmeasured: owner.unread } : undefined));
  const [[design], [built]] = [linesOf(pair.wanted), linesOf(pair.found)];
  if (design && built && isThin(pair.wanted.box) && isThin(pair.found.box))
    return [lineRule(design, built, scope.density), ...unread];
  const fill = withUnseenStroke(pair, fillRule(pair));
  // Another opacity gives every colour of the box another value.
  const isFaded = fill && 'property' in fill && fill.property === 'opacity';
  return [fill, radiusRule(pair), ...(isFaded ? [] : [...strokeRule(pair, scope), shadowRule(pair)]), ...unread];
}
