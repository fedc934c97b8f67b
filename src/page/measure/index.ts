import type { ElementFacts, TextLine } from '../../model/capture';
import { area, bottom, fromEdges, intersect, right, union, type Box, type Point } from '../../model/geometry';
import { changeCount } from '../activity';
import { isSelector } from '../dom/selectors';
import { checkInvariants, type InvariantOptions, type InvariantReport } from '../invariants';
import { reachable } from '../invariants/reach';
import { colourBehind, pageColour } from './colours';
import { readElements } from './elements';
import { findComponent } from './find-component';
import { fallbackFonts } from './fonts';
import { applyMasks } from './masks';
import { drawnExtent, paintBounds } from './paint';
import { lineBoxes, readScene, subtree, visibleBox, type Part } from './scene';
import { findScrollers, type Scroller } from './scrollers';

export interface MeasureOptions extends InvariantOptions {
  mask: string[];
  crop?: string;
  /** Find the component, as a comparison with an export needs. */
  component: boolean;
  /** Also read what only the critic needs. */
  detail: boolean;
  /** Also find what scrolls inside the page. */
  unroll: boolean;
}

export interface Measurement extends InvariantReport {
  page: Box;
  viewport: Box;
  bounds: Box;
  /** The component, or the element that `crop` names. */
  subject?: { box: Box; extent: Box; backdrop: string };
  /** Where the component starts, by which a design can be laid over the live story. */
  anchor?: Point;
  background: string;
  masks: Box[];
  lines: TextLine[];
  fallbackFonts: string[];
  elements?: ElementFacts[];
  scrollers: Scroller[];
  changes: number;
  badSelector?: string;
}

function subjectOf(parts: Part[]): Measurement['subject'] {
  const box = union(parts.map((part) => part.box));
  if (!box || !parts[0]) return undefined;
  const drawn = parts
    .flatMap(subtree)
    .flatMap((part) => (part.element instanceof SVGElement && part.element.ownerSVGElement ? [] : [drawnExtent(part)]));
  return { box, extent: union([box, ...drawn]) ?? box, backdrop: colourBehind(parts[0].element) };
}

function contentBox({ box, style, clip }: Part): Box {
  const inset = (side: 'Top' | 'Right' | 'Bottom' | 'Left'): number =>
    parseFloat(style[`border${side}Width`]) + parseFloat(style[`padding${side}`]);
  return intersect(
    fromEdges(box.x + inset('Left'), box.y + inset('Top'), right(box) - inset('Right'), bottom(box) - inset('Bottom')),
    clip,
  );
}

function linesOf(part: Part): TextLine[] {
  const field =
    part.visible &&
    part.element.matches('textarea, select, input:not([type=checkbox], [type=radio], [type=range], [type=color])');
  const boxes = field ? [contentBox(part)] : lineBoxes(part);
  return boxes.map((box) => ({ box, fontSize: parseFloat(part.style.fontSize) }));
}

export function measure(options: MeasureOptions): Measurement {
  const badSelector = [...options.mask, options.crop ?? '*'].find((selector) => !isSelector(selector));
  const { mask = [], crop } = badSelector ? {} : options;
  const maskedElements = applyMasks(mask);
  const scene = readScene();
  const masked = scene.parts.filter(({ element }) => maskedElements.has(element));
  const hidden = new Set(masked.flatMap(subtree));
  const listed = scene.parts.filter((part) => !hidden.has(part));
  const component = findComponent(scene);

  const cropped = crop
    ? scene.parts.filter(({ element, box }) => area(box) > 0 && element.matches(crop)).slice(0, 1)
    : undefined;
  return {
    page: scene.page,
    viewport: scene.viewport,
    bounds: paintBounds(scene),
    subject: subjectOf(cropped ?? (options.component ? component : [])),
    anchor: component[0] && { x: component[0].box.x, y: component[0].box.y },
    background: pageColour(),
    masks: masked.map(visibleBox).filter(area),
    lines: scene.parts.flatMap(linesOf),
    fallbackFonts: options.detail ? fallbackFonts(scene.parts) : [],
    elements: options.detail ? readElements(listed) : undefined,
    scrollers: options.unroll ? findScrollers(reachable(cropped?.flatMap(subtree) ?? listed), listed) : [],
    ...checkInvariants(scene, options),
    changes: changeCount(),
    badSelector,
  };
}
