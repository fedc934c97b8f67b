import { alphaOf, distance, fromHex } from '../../model/colour';
import { area, bottom, boxOf, right, scaleBox, union, type Box, type Size } from '../../model/geometry';
import { override, under } from '../dom/override';
import { isBackdrop } from './backdrop';
import { radiiOf } from './box-paint';
import { colourBehind, hexOf } from './colours';
import { boundsOf, possibleComponents, storyRoot } from './find-component';
import { holderOf, holderStyles, openContainers, type Holder, type Layout } from './lay-out';
import { drawnExtent, paints } from './paint';
import { contentBox, lineBoxes, readScene, subtree, type Part } from './scene';

/** What the layers say of a component whose shadows make its export wider. A wrong shadow must not change its width. */
export interface BoxInShadows {
  /** In CSS pixels. */
  width: number;
  /** It has a stroke or a ring around it, which may be built inside a wider box. */
  hasRim: boolean;
}

/** What is known of an export, in its own pixels. */
export interface ExportOutline {
  size: Size;
  /** The box around what it shows, if it has a margin on every side. */
  content?: Box;
  /** The colour of all four corners, if it is opaque there. */
  matte?: string;
  /** What it shows reaches all four edges. */
  isTight?: boolean;
  /** The scales that it may have, the likeliest first. */
  scales: number[];
  /** It may also have any other scale. */
  anyScale: boolean;
  /** The user has set the width. */
  keepWidth: boolean;
  box?: BoxInShadows;
  /** The story has its own words, so its size says little. */
  ownWords: boolean;
}

export interface ExportFit extends Layout {
  scale: number;
  /** Set if the export has a margin: the area to capture, from the corner of the component's extent. */
  window?: Box;
  /** The export is trimmed to the component's letters. */
  isTrimmed?: boolean;
  /** Whether the component has about the export's size. */
  fits: boolean;
}

interface Option extends ExportFit {
  error: number;
}

type Bounds = NonNullable<ReturnType<typeof boundsOf>>;

/** Only to choose between options. Whether a size is right is for the comparison to say. */
const nearly = (built: number, wanted: number, slack = 0): boolean =>
  Math.abs(built - wanted) <= 1.5 + wanted * 0.015 + slack;

/** CSS pixels, both sides together. Less is the room that any text leaves in its box. */
const LEAST_MARGIN = 6;

/** Levels by which a colour profile can move an export's flat colour. */
const SAME_COLOUR = 2;

const paintsOwnBox = (parts: Part[]): boolean => parts.length === 1 && parts.every(paints);

/** One possible component, which can be measured at other widths if it is a block. */
class Candidate {
  readonly natural: Bounds;
  private readonly holder?: Holder;

  constructor(
    readonly parts: Part[],
    readonly index: number,
    bounds: Bounds,
    keepWidth: boolean,
  ) {
    this.natural = bounds;
    this.holder = keepWidth || !parts[0] ? undefined : holderOf(parts[0]);
  }

  get isBlock(): boolean {
    return !!this.holder;
  }

  /** Its `rule` box when that is made `wanted` wide, if it can be, and the width that this takes. */
  at(rule: keyof Bounds, wanted: number): { bounds: Bounds; width?: number } {
    const {
      natural,
      holder,
      parts: [first],
    } = this;
    const width = wanted - natural[rule].width + (first?.box.width ?? 0);
    // A decorator is left alone if it is only out by a centred stroke.
    if (!holder || !first || width < 1 || (holder.element !== storyRoot() && Math.abs(width - first.box.width) <= 1))
      return { bounds: natural };
    const elements = this.parts.map(({ element }) => element);
    const bounds = under([override(holder.element, holderStyles(first.element, holder, width))], () =>
      boundsOf(readScene().parts.filter(({ element }) => elements.includes(element))),
    );
    return { bounds: bounds ?? natural, width };
  }
}

function tightOptions(candidate: Candidate, { size, box }: ExportOutline, scale: number): Option[] {
  const wanted = scaleBox(boxOf(size), 1 / scale);
  const optionFor = (rule: keyof Bounds, { bounds, width } = candidate.at(rule, wanted.width)): Option => {
    const shown = bounds[rule];
    return {
      scale,
      width,
      component: candidate.index,
      room: rule === 'extent' ? roomFor(shown) : undefined,
      fits: nearly(shown.width, wanted.width) && nearly(shown.height, wanted.height),
      error: Math.abs(shown.width - wanted.width) + Math.abs(shown.height - wanted.height),
    };
  };
  const overhangs = area(candidate.natural.extent) > area(candidate.natural.box);
  const rules = overhangs ? (['box', 'extent'] as const) : (['box'] as const);
  if (!box) return rules.map((rule) => optionFor(rule));
  const asDesigned = candidate.at('box', box.width);
  const withRimInside = box.hasRim && overhangs ? [optionFor('extent')].filter(({ fits }) => fits) : [];
  return [...rules.map((rule) => optionFor(rule, asDesigned)), ...withRimInside];
}

/** How far `shown` reaches beyond the page. */
function roomFor(shown: Box): number | undefined {
  const { scrollWidth, scrollHeight } = document.documentElement;
  const beyond = Math.max(
    -shown.x,
    -shown.y,
    right(shown) - Math.max(scrollWidth, innerWidth),
    bottom(shown) - Math.max(scrollHeight, innerHeight),
  );
  return beyond > 0 ? Math.ceil(beyond) + 4 : undefined;
}

/** What a component that paints no box of its own shows. Lines of text are taller than their ink. */
function looseContent(parts: Part[]): { shown?: Box; slack: number } {
  const inside = parts.flatMap(subtree);
  const hasPadding = parts.some(({ style }) => style.padding !== '0px');
  const sizes = inside.filter(({ texts }) => texts.length).map(({ style }) => parseFloat(style.fontSize));
  return {
    shown: hasPadding ? undefined : union(inside.flatMap((part) => [drawnExtent(part), ...lineBoxes(part)])),
    slack: Math.max(0, ...sizes) * 0.7,
  };
}

/** Figma trims the export of a text to its letters, and the text would wrap at that width. */
function trimmedOptions({ parts, index }: Candidate, { size, isTight }: ExportOutline, scale: number): Option[] {
  const [wanted, { shown, slack }] = [scaleBox(boxOf(size), 1 / scale), looseContent(parts)];
  const fits =
    !!shown &&
    !!isTight &&
    !parts.flatMap(subtree).some(paints) &&
    nearly(shown.width, wanted.width, slack / 2) &&
    wanted.height < shown.height - 1 &&
    nearly(shown.height, wanted.height, slack);
  return [{ scale, component: index, isTrimmed: true, fits, error: 0 }];
}

/** A filled box whose colour is the margin's is what the export shows, and the margin is its padding. A backdrop fills the screen. */
function isInFilledBox({ parts: [part] }: Candidate, matte: string | undefined): boolean {
  let box = part?.parent;
  while (box && !paints(box)) box = box.parent;
  if (!box?.parent || !matte || box.element === storyRoot() || isBackdrop(box.box)) return false;
  const fill = fromHex(colourBehind(part?.element ?? box.element));
  return (
    distance(fill, fromHex(matte)) <= SAME_COLOUR && distance(fill, fromHex(colourBehind(box.element))) > SAME_COLOUR
  );
}

/** A decorator is a plain `div`. A landmark's padding is the component's own, and so is that around a row with a limit. */
function isInOwnPadding({ parts: [part] }: Candidate, height: number): boolean {
  const wrapper = part?.parent;
  if (!part || !wrapper?.parent || wrapper.element === storyRoot()) return false;
  const padding = wrapper.box.height - contentBox(wrapper).height;
  const isOwn = wrapper.element.localName !== 'div' || (part.style.maxWidth !== 'none' && !paints(part));
  return isOwn && Math.abs(wrapper.box.height - height) < padding;
}

function marginOptions(candidate: Candidate, { size, content, matte }: ExportOutline, scale: number): Option[] {
  if (!content || isInFilledBox(candidate, matte) || isInOwnPadding(candidate, size.height / scale)) return [];
  const [wanted, whole] = [scaleBox(content, 1 / scale), scaleBox(boxOf(size), 1 / scale)];
  const isBox = paintsOwnBox(candidate.parts);
  const { bounds, width } = isBox
    ? candidate.at('extent', wanted.width)
    : { bounds: candidate.natural, width: undefined };
  if (
    bounds.box.height + LEAST_MARGIN > whole.height ||
    (bounds.box.width + LEAST_MARGIN > whole.width && !candidate.isBlock)
  )
    return [];
  // The last pixels of a shadow are too faint to count as content.
  const shadow = (bounds.extent.width - bounds.box.width) / 3;
  const { shown, slack } = isBox ? { shown: bounds.extent, slack: shadow } : looseContent(candidate.parts);
  if (!shown || !nearly(shown.width, wanted.width, slack) || !nearly(shown.height, wanted.height, slack)) return [];
  const corner = {
    x: shown.x + (shown.width - wanted.width) / 2 - wanted.x,
    y: shown.y + (shown.height - wanted.height) / 2 - wanted.y,
  };
  const window = { ...whole, x: corner.x - bounds.extent.x, y: corner.y - bounds.extent.y };
  return [
    { scale, width, window, component: candidate.index, room: roomFor({ ...whole, ...corner }), fits: true, error: 0 },
  ];
}

/** The scales at which the component could have the export's size. A block's follows from its height alone. */
function scalesFor({ natural, isBlock }: Candidate, { size }: ExportOutline): number[] {
  return [natural.box, natural.extent].map(({ width, height }) =>
    !isBlock && width >= height ? size.width / width : size.height / height,
  );
}

/** An opaque export shows the canvas that it was made on, around a component with a fill of its own. */
function canvasFor(
  { parts: [part, ...others] }: Candidate,
  { matte }: ExportOutline,
  { window }: Option,
): string | undefined {
  if (!part || others.length || !matte || distance(fromHex(matte), fromHex(colourBehind(part.element))) <= SAME_COLOUR)
    return undefined;
  const fill = hexOf(part.style.backgroundColor);
  const showsCorners = window ?? radiiOf(part.style, part.box).every((radius) => radius >= 4);
  return showsCorners && alphaOf(fill) === 1 && distance(fromHex(fill), fromHex(matte)) > SAME_COLOUR
    ? matte
    : undefined;
}

/** Finds what the export shows, at which scale and width. With no fit, it is the nearest way to show the first component or its padding. */
export function fitExport(outline: ExportOutline): ExportFit | null {
  openContainers();
  const candidates = possibleComponents(readScene()).flatMap((parts, index) => {
    const bounds = boundsOf(parts);
    // With other words, a wrapper could have the export's size only by chance.
    const isWrapper = outline.ownWords && index > 0 && !paintsOwnBox(parts);
    return bounds && !isWrapper ? [new Candidate(parts, index, bounds, outline.keepWidth)] : [];
  });
  const [first] = candidates;
  if (!first) return null;
  const search = (
    scalesOf: (candidate: Candidate) => number[],
    among: Candidate[],
    optionsOf: typeof tightOptions,
  ): ExportFit | undefined => {
    for (const candidate of among)
      for (const scale of scalesOf(candidate)) {
        const [option] = optionsOf(candidate, outline, scale)
          .filter(({ fits }) => fits)
          .sort((a, b) => a.error - b.error);
        if (option) return { ...option, canvas: canvasFor(candidate, outline, option) };
      }
    return undefined;
  };
  for (const scale of outline.scales) {
    const found =
      search(() => [scale], candidates, tightOptions) ??
      search(() => [scale], candidates, marginOptions) ??
      search(() => [scale], [first], trimmedOptions);
    if (found) return found;
  }
  const free = outline.anyScale
    ? search((candidate) => scalesFor(candidate, outline), [first], tightOptions)
    : undefined;
  const padded = candidates.filter(
    ({ parts: [part] }) =>
      part &&
      part.style.padding !== '0px' &&
      subtree(part)
        .slice(1)
        .some((one) => first.parts.includes(one)),
  );
  const nearest = outline.scales
    .flatMap((scale) => [first, ...padded].flatMap((candidate) => tightOptions(candidate, outline, scale)))
    .sort((a, b) => a.error * a.scale - b.error * b.scale);
  return free ?? nearest[0] ?? null;
}
