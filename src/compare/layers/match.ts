import type { ElementFacts } from '../../model/capture';
import { isIconGlyph } from '../../model/font-names';
import { apart, area, centreOf, join, type Box } from '../../model/geometry';
import type { Layer } from '../../model/layer';
import type { Leeway, Shape } from '../../model/shape';
import { MATCH, SCENE } from '../limits';
import { hasSamePaths, iconAnchor } from './icon-rules';
import { anchorOf, matchTexts, pageRunsOf, wordsOf, type TextPair } from './match-text';
import { expectedBox, nodesOf, pairUp, type Anchor, type LayerNode } from './pairs';
import {
  addBands,
  insetsOf,
  isOnlyLines,
  isThin,
  isVisible,
  sceneOf,
  showsFill,
  type Scene,
  type Surface,
} from './scene';

export interface PageFacts {
  shapes: Shape[];
  elements: ElementFacts[];
  /** The component's own box. */
  frame: Box;
  leeway: Leeway;
  backdrop: string;
  masks: Box[];
  /** The screen's pixels to a CSS pixel. */
  density: number;
}

/** Each layer's counterpart in the page, where it has one. */
export interface Matches {
  nodes: LayerNode[];
  frame: Anchor;
  texts: TextPair[];
  icons: Map<LayerNode, Shape>;
  boxes: Map<Surface<LayerNode>, Surface<Shape>>;
  design: Scene<LayerNode>;
  page: Scene<Shape>;
  /** Where a box of one side is expected on the other. */
  inPage(box: Box): Box;
  inDesign(box: Box): Box;
}

/** A frame that paints nothing and only adds a margin stands for its child, unless the page has that margin too. */
export function componentIn(root: Layer, built: Box): Layer {
  const [only, ...others] = root.children ?? [];
  const misfit = ({ box }: Layer): number => Math.abs(box.width - built.width) + Math.abs(box.height - built.height);
  return root.kind === 'frame' && only && !others.length && only.kind !== 'text' && misfit(only) < misfit(root)
    ? componentIn(only, built)
    : root;
}

/** A frame with no fill reaches around all that it holds, and an element's box not around what hangs out of it. */
export function withFrameFor({ kind, box }: Layer, facts: PageFacts): PageFacts {
  const whole = facts.shapes.reduce((all, shape) => (shape.kind === 'text' ? all : join(all, shape.box)), facts.frame);
  const misfit = ({ width, height }: Box): number => Math.abs(box.width - width) + Math.abs(box.height - height);
  return kind === 'frame' && misfit(whole) < misfit(facts.frame) ? { ...facts, frame: whole } : facts;
}

/** A glyph of an icon font is an icon, as it is in the page. */
function withGlyphsAsIcons(layer: Layer): Layer {
  const font = layer.runs?.[0]?.font;
  return font && isIconGlyph(wordsOf(layer), font.family)
    ? { ...layer, kind: 'icon', runs: undefined, colours: font.colour ? [font.colour] : undefined }
    : { ...layer, children: layer.children?.map(withGlyphsAsIcons) };
}

function matchIcons(nodes: LayerNode[], graphics: Shape[], inPage: Matches['inPage']): Matches['icons'] {
  const expected = new Map(nodes.map((node) => [node, inPage(node.layer.box)]));
  return pairUp(nodes, graphics, (node, shape) => {
    const box = expected.get(node) ?? node.layer.box;
    const [a, b] = [centreOf(box), centreOf(shape.box)];
    const away = Math.hypot(a.x - b.x, a.y - b.y);
    const cost = away + (hasSamePaths(node.layer, shape) ? 0 : MATCH.icon);
    if (iconAnchor(node.layer, shape)) return nodes.length === graphics.length || away <= MATCH.icon ? cost : Infinity;
    const isSmall = area(shape.box) < area(box) * MATCH.iconGrowth + MATCH.otherIcon ** 2;
    return isSmall && away <= MATCH.otherIcon ? cost + MATCH.unlike * 2 : Infinity;
  });
}

function matchBoxes(design: Scene<LayerNode>, page: Scene<Shape>, inPage: Matches['inPage']): Matches['boxes'] {
  const expected = new Map(design.surfaces.map((surface) => [surface, inPage(surface.box)]));
  const visible = new Set([...design.surfaces, ...page.surfaces].filter(isVisible));
  return pairUp(design.surfaces, page.surfaces, (wanted, found) => {
    const box = expected.get(wanted) ?? wanted.box;
    const [shorter, longer] = [Math.min(box.width, box.height), Math.max(box.width, box.height)];
    const reach =
      visible.has(wanted) && visible.has(found)
        ? MATCH.box + shorter * MATCH.boxShorter + longer * MATCH.boxLonger
        : MATCH.samePlace;
    const away = apart(box, found.box);
    if (isThin(box) !== isThin(found.box) || away > reach) return Infinity;
    const sharesLine = wanted.sides.some((bands, side) => bands.length && found.sides[side]?.length);
    if (!isThin(box) && isOnlyLines(wanted) && isOnlyLines(found) && !sharesLine && away > MATCH.samePlace)
      return Infinity;
    // A ring may lie nearer to a filled box than that box's own layer does.
    const unfilled = showsFill(wanted) === showsFill(found) ? 0 : 4 * SCENE.ring;
    return away + unfilled + (wanted.colour === found.colour ? 0 : MATCH.unlike);
  });
}

/** A ring around a box may be a box of its own on one side only. It is then one more band of the box that it rings. */
function foldRings<Owner>(scene: Scene<Owner>, paired: Surface<Owner>[]): void {
  const taken = new Set(paired);
  scene.surfaces = scene.surfaces.filter((ring) => {
    if (taken.has(ring) || showsFill(ring) || !ring.sides.every((bands) => bands.length)) return true;
    const host = paired.find(({ box }) => {
      const insets = insetsOf(box, ring.box);
      return Math.max(...insets) - Math.min(...insets) <= SCENE.coincident && Math.abs(insets[0] ?? 0) <= SCENE.ring;
    });
    if (host) addBands(host, ring.sides, insetsOf(host.box, ring.box));
    return !host;
  });
}

const isPicture = ({ kind, colours, pseudo }: Shape): boolean => kind === 'graphic' && !colours && !pseudo;

/** Finds counterparts from words and geometry alone: texts first, as they are surest, then icons, then boxes. */
export function match(root: Layer, facts: PageFacts, ownWords: boolean): Matches {
  const { shapes, backdrop } = facts;
  const nodes = nodesOf(withGlyphsAsIcons(root));
  const ofKind = (kind: Layer['kind']): LayerNode[] => nodes.filter(({ layer }) => layer.kind === kind);
  const frame = { design: root.box, page: facts.frame };
  const texts = matchTexts(ofKind('text'), pageRunsOf(shapes), frame, ownWords);
  const anchors = texts.map(anchorOf);
  const inPage = (box: Box): Box => expectedBox(box, anchors, frame);

  const written = new Set(texts.flatMap(({ runs }) => runs.flatMap(({ lines }) => lines)));
  const graphics = shapes.filter(
    (shape) => shape.kind === 'graphic' && !written.has(shape) && shape.pseudo !== '::marker',
  );
  const icons = matchIcons(ofKind('icon'), graphics, inPage);
  for (const [{ layer }, shape] of icons)
    anchors.push(...(shape.estimated ? [] : [iconAnchor(layer, shape) ?? []].flat()));

  const drawn = new Set(icons.values());
  const design = sceneOf(
    nodes.flatMap((owner) => {
      const { box, paint, opacity = 1, outset = 0 } = owner.layer;
      return paint ? [{ owner, box, paint, opacity, outset }] : [];
    }),
    backdrop,
  );
  const page = sceneOf(
    shapes.flatMap((owner) => {
      const { box, paint, opacity, colours, text } = owner;
      if (!paint || text || ((drawn.has(owner) || colours) && !paint.fill)) return [];
      return [{ owner, box, opacity, paint: { ...paint, image: paint.image ?? (isPicture(owner) || undefined) } }];
    }),
    backdrop,
  );
  const boxes = matchBoxes(design, page, inPage);
  foldRings(design, [...boxes.keys()]);
  foldRings(page, [...boxes.values()]);

  const flipped = ({ design: page, page: design }: Anchor): Anchor => ({ design, page });
  const back = anchors.map(flipped);
  return {
    nodes,
    frame,
    texts,
    icons,
    boxes,
    design,
    page,
    inPage,
    inDesign: (box) => expectedBox(box, back, flipped(frame)),
  };
}
