import type { ElementFacts } from '../../model/capture';
import { area, type Box, type Point } from '../../model/geometry';
import { changeCount } from '../activity';
import { readContents } from '../contents';
import { nameOf } from '../dom/describe';
import { isSelector } from '../dom/selectors';
import { checkInvariants, type InvariantOptions, type InvariantReport } from '../invariants';
import { reachable } from '../invariants/reach';
import { showHeldFrames } from '../stabilisers/animations';
import { hasDrawnRandom } from '../time/install';
import { spreadBackdrop } from './backdrop';
import { colourBehind, pageColour } from './colours';
import { readElements } from './elements';
import { boundsOf, findComponent, possibleComponents, storyRoot } from './find-component';
import { fallbackFonts } from './fonts';
import { applyMasks } from './masks';
import { paintBounds } from './paint';
import { lineBoxes, readScene, subtree, visibleBox, type Part, type Scene } from './scene';
import { findIframes, findScrollers, isScroller, type Scroller } from './scrollers';
import { isField } from './text-runs';

export interface MeasureOptions extends InvariantOptions {
  mask: string[];
  crop?: string;
  /** Which of the possible components to find, as a comparison with an export needs. */
  component?: number;
  /** Also read what only the critic needs. */
  detail: boolean;
  /** Also read what tells two renders apart. */
  contents?: boolean;
  /** Also find what scrolls inside the page. */
  unroll: boolean;
  /** Take a flat backdrop for the page. */
  backdrop?: boolean;
}

/** What only the critic needs. */
export interface Detail {
  fallbackFonts: string[];
  elements?: ElementFacts[];
}

export interface Measurement extends InvariantReport, Detail {
  page: Box;
  viewport: Box;
  bounds: Box;
  /** The component, or the element that `crop` names. */
  subject?: { box: Box; extent: Box; backdrop: string };
  /** Where the component starts, by which a design can be laid over the live story. */
  anchor?: Point;
  /** What its place counts from. */
  corner: Point & { isInFlow?: boolean };
  background: string;
  masks: Box[];
  hasText: boolean;
  scrollers: Scroller[];
  iframes: Scroller[];
  /** Elements that would show a scrollbar. */
  scrolling: string[];
  /** Controls whose open list no screenshot can show. */
  openPickers: string[];
  contents?: string;
  drewRandom: boolean;
  changes: number;
  badSelector?: string;
}

function subjectOf(parts: Part[]): Measurement['subject'] {
  const bounds = boundsOf(parts);
  return bounds && parts[0] && { ...bounds, backdrop: colourBehind(parts[0].element) };
}

/** An element with `display: contents` has no box, and stands for its children. */
const boxedParts = (part: Part): Part[] =>
  part.style.display === 'contents' ? part.children.flatMap(boxedParts) : area(part.box) > 0 ? [part] : [];

/** Storybook's layout puts the root where it likes, so a place counts from there. What is fixed ignores the root. */
function cornerOf({ viewport }: Scene, listed: Part[]): Measurement['corner'] {
  const root = listed.find(({ element }) => element === storyRoot());
  if (!root || listed.some((part) => part.style.position === 'fixed' && part.visible && area(part.box) > 0))
    return { x: viewport.x, y: viewport.y };
  return {
    x: root.box.x + parseFloat(root.style.paddingLeft),
    y: root.box.y + parseFloat(root.style.paddingTop),
    isInFlow: getComputedStyle(root.element.parentElement ?? root.element).display === 'block',
  };
}

const hasOpenPicker = ({ element, style }: Part): boolean =>
  (element instanceof HTMLSelectElement || element instanceof HTMLInputElement) &&
  style.appearance !== 'base-select' &&
  isSelector(':open') &&
  element.matches(':open');

/** The parts of the last measurement: those that its element indexes count into, and its subject. */
let last: Record<'parts' | 'listed' | 'subject', Part[]> = { parts: [], listed: [], subject: [] };
export const lastMeasured = (): typeof last => last;

/** Of the last measurement, for a page that has not changed since. */
export const readDetail = (): Detail => ({
  fallbackFonts: fallbackFonts(last.parts),
  elements: readElements(last.listed),
});

export function measure(options: MeasureOptions): Measurement {
  const badSelector = [...options.mask, options.crop ?? '*'].find((selector) => !isSelector(selector));
  const { mask = [], crop } = badSelector ? {} : options;
  showHeldFrames();
  const maskedElements = applyMasks(mask);
  if (options.backdrop) spreadBackdrop();
  const scene = readScene();
  const masked = scene.parts.filter(({ element }) => maskedElements.has(element));
  const hidden = new Set(masked.flatMap(subtree));
  const listed = scene.parts.filter((part) => !hidden.has(part));
  const component = options.component ? (possibleComponents(scene)[options.component] ?? []) : findComponent(scene);

  const cropped = crop
    ? (scene.parts
        .filter(({ element }) => element.matches(crop))
        .map(boxedParts)
        .find(({ length }) => length) ?? [])
    : undefined;
  last = { parts: scene.parts, listed, subject: cropped ?? (options.component === undefined ? [] : component) };
  const inReach = options.unroll ? reachable(cropped?.flatMap(subtree) ?? listed) : [];
  const scrollers = options.unroll ? findScrollers(inReach, listed) : [];
  const iframes = findIframes(inReach, listed);
  return {
    page: scene.page,
    viewport: scene.viewport,
    bounds: paintBounds(scene),
    subject: subjectOf(last.subject),
    anchor: component[0] && { x: component[0].box.x, y: component[0].box.y },
    corner: cornerOf(scene, listed),
    background: pageColour(),
    masks: masked.map(visibleBox).filter(area),
    hasText: (last.subject.length ? last.subject.flatMap(subtree) : listed).some(
      (part) => lineBoxes(part).length > 0 || (part.visible && isField(part)),
    ),
    // Scrolling may change the page before they could be asked for.
    ...(options.detail || scrollers.length || iframes.length ? readDetail() : { fallbackFonts: [] }),
    scrollers,
    iframes,
    scrolling: inReach.filter(isScroller).map(({ element }) => nameOf(element)),
    openPickers: listed.filter(hasOpenPicker).map(({ element }) => nameOf(element)),
    ...checkInvariants(scene, options),
    contents: options.contents ? readContents() : undefined,
    drewRandom: hasDrawnRandom(),
    changes: changeCount(),
    badSelector,
  };
}
