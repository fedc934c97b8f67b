import type { ElementFacts } from '../../model/capture';
import { distance, fromHex } from '../../model/colour';
import { ancestry, toNodes, type ElementNode } from '../../model/element-tree';
import { area, grow, overlaps, type Box } from '../../model/geometry';
import { groupBy } from '../../model/group';
import type { Layer } from '../../model/layer';
import { NO_LEEWAY, type Leeway, type Shape } from '../../model/shape';
import { EXPORT } from '../limits';
import { compareBox, compareIcon, iconAnchor, strokeDifference, type BoxPair, type Rules } from './compare-box';
import { compareSpacing, placeBox, placeText, type Placement } from './compare-spacing';
import { compareText } from './compare-text';
import { anchorOf, matchTexts, pageRunsOf, wordsOf, type TextPair } from './match-text';
import {
  apart,
  centreOf,
  expectedBox,
  holds,
  nodesOf,
  pairUp,
  valueChange,
  type Anchor,
  type LayerChange,
  type LayerNode,
} from './pairs';
import { isThin, isVisible, ruleAlong, rulesOf, showsFill, surfacesOf, type Surface } from './surfaces';

export interface PageFacts {
  shapes: Shape[];
  elements: ElementFacts[];
  /** The component's own box. */
  frame: Box;
  leeway: Leeway;
  backdrop: string;
  masks: Box[];
}

export interface LayerOptions {
  /** The story's words are its own. */
  ownWords: boolean;
  /** What the pixels say, where they were compared. A layer may be covered, or an element drawn into a picture. */
  pixels?: { differNear(box: Box): boolean; lack(shape: Shape): boolean };
}

export interface LayerResult {
  changes: LayerChange[];
  checked: number;
  total: number;
}

/** A frame that paints nothing and only adds a margin stands for its child, unless the page has that margin too. */
function componentIn(root: Layer, built: Box): Layer {
  const [only, ...others] = root.children ?? [];
  const misfit = ({ box }: Layer): number => Math.abs(box.width - built.width) + Math.abs(box.height - built.height);
  return root.kind === 'frame' && only && !others.length && only.kind !== 'text' && misfit(only) < misfit(root)
    ? componentIn(only, built)
    : root;
}

const displaces = ({ kind, property }: LayerChange): boolean =>
  kind !== 'style' || /^(font-|letter-|line-|text-transform)/.test(property ?? '');

class LayerComparison {
  private readonly nodes: LayerNode[];
  private readonly frame: Anchor;
  private readonly elements: ElementNode[];
  private readonly anchors: Anchor[] = [];
  private readonly placements: Placement[] = [];
  private readonly changes: LayerChange[] = [];
  private readonly checked = new Set<Layer>();
  private readonly used = new Set<Shape>();
  private readonly resized = new Set<TextPair>();

  constructor(
    root: Layer,
    private readonly page: PageFacts,
    private readonly options: LayerOptions,
  ) {
    this.nodes = nodesOf(root);
    this.frame = { design: root.box, page: page.frame };
    this.elements = toNodes(page.elements);
  }

  run(): LayerResult {
    this.compareTexts();
    this.compareIcons();
    this.compareBoxes();
    this.findExtras();
    const order = new Map(this.nodes.map((node, at) => [node, at]));
    const items = [
      ...this.placeFrame(),
      ...this.placements.sort((a, b) => (order.get(a.node) ?? 0) - (order.get(b.node) ?? 0)),
    ];
    const spacing = compareSpacing(items, {
      elements: this.elements,
      resized: this.resized,
      displaced: this.options.ownWords || this.changes.some(displaces),
    });
    const key = ({ kind, shape, property, from, to, layer }: LayerChange): string =>
      JSON.stringify([kind, shape?.element, shape?.pseudo, property, from, to, shape ? '' : layer?.box]);
    const changes = [...groupBy([...this.changes, ...spacing], (change) => [key(change)]).values()].map(
      ([first]) => first,
    );
    return {
      changes,
      checked: this.checked.size,
      total: this.nodes.filter(({ layer }) => layer.kind !== 'frame').length,
    };
  }

  private ofKind(...kinds: Layer['kind'][]): LayerNode[] {
    return this.nodes.filter(({ layer }) => kinds.includes(layer.kind));
  }

  private expect(box: Box): Box {
    return expectedBox(box, this.anchors, this.frame);
  }

  private placeFrame(): Placement[] {
    const [root] = this.nodes;
    const element = this.page.elements.findLastIndex(({ box }) => apart(box, this.page.frame) < 0.5);
    return root && root.layer.kind === 'frame'
      ? [placeBox(root, { element, box: this.page.frame, leeway: this.page.leeway }, this.frame, 'frame')]
      : [];
  }

  /** Whether the page may draw it in a way that has no shape of its own. */
  private isUnmeasurable(expected: Box): boolean {
    const inPicture = ({ kind, paint, box, estimated }: Shape): boolean =>
      (kind === 'graphic' || !!paint?.image) && holds(box, expected, estimated ? 12 : 3);
    return this.page.masks.some((mask) => overlaps(mask, expected)) || this.page.shapes.some(inPicture);
  }

  private noteMissing(layer: Layer, isFaint = false): void {
    const region = this.expect(layer.box);
    if (
      this.isUnmeasurable(layer.drawn ? this.expect(layer.drawn) : region) ||
      !(isFaint || (this.options.pixels?.differNear(region) ?? true))
    )
      return;
    this.checked.add(layer);
    this.changes.push({ kind: 'missing', layer, region, label: layer.runs && wordsOf(layer) });
  }

  private compareTexts(): void {
    const { shapes } = this.page;
    const nodes = this.ofKind('text');
    const pairs = matchTexts(nodes, pageRunsOf(shapes), this.frame, this.options.ownWords);
    const bulleted = new Set(
      shapes
        .filter(({ pseudo, text }) => pseudo === '::marker' || (pseudo === '::before' && text))
        .map(({ element }) => element),
    );
    for (const pair of pairs) {
      const changes = compareText(pair, this.options.ownWords);
      if (changes.some(({ property }) => property === 'font-size' || property === 'line-height'))
        this.resized.add(pair);
      this.changes.push(...changes);
      this.anchors.push(anchorOf(pair));
      this.placements.push(
        ...placeText(
          pair,
          !!pair.nodes[0].layer.list ||
            ancestry(this.elements[pair.runs[0].lines[0].element])
              .slice(0, 2)
              .some((node) => bulleted.has(this.elements.indexOf(node))),
        ),
      );
      for (const { layer } of pair.nodes) this.checked.add(layer);
      for (const line of pair.runs.flatMap(({ lines }) => lines)) this.used.add(line);
    }
    for (const { layer } of nodes) if (!this.checked.has(layer)) this.noteMissing(layer);
  }

  private compareIcons(): void {
    const nodes = this.ofKind('icon');
    const expected = new Map(nodes.map((node) => [node, this.expect(node.layer.box)]));
    const graphics = this.page.shapes.filter(
      (shape) => shape.kind === 'graphic' && !this.used.has(shape) && shape.pseudo !== '::marker',
    );
    const pairs = pairUp(nodes, graphics, (node, shape) => {
      const box = expected.get(node) ?? node.layer.box;
      const [a, b] = [centreOf(box), centreOf(shape.box)];
      const away = Math.hypot(a.x - b.x, a.y - b.y);
      const isAlike = !!iconAnchor(node.layer, shape);
      const reach = isAlike
        ? nodes.length === graphics.length
          ? Infinity
          : 24
        : area(shape.box) < area(box) * 3 + 200
          ? 12
          : -1;
      return away <= reach ? away + (isAlike ? 0 : 8) : Infinity;
    });
    for (const node of nodes) {
      const shape = pairs.get(node);
      if (!shape) continue;
      const anchor = iconAnchor(node.layer, shape);
      this.changes.push(...compareIcon(node.layer, shape));
      if (anchor) this.placements.push(placeBox(node, shape, anchor, 'graphic'));
      if (anchor && !shape.estimated) this.anchors.push(anchor);
      this.checked.add(node.layer);
      this.used.add(shape);
    }
    for (const node of nodes) if (!pairs.has(node)) this.noteMissing(node.layer);
  }

  private compareBoxes(): void {
    const { backdrop, shapes } = this.page;
    const design = surfacesOf(
      this.ofKind('box', 'image').map((owner) => ({
        owner,
        box: owner.layer.box,
        paint: owner.layer.paint ?? {},
        opacity: owner.layer.opacity ?? 1,
      })),
      backdrop,
    );
    const painted = shapes.filter(
      (shape) => shape.paint && shape.kind !== 'text' && !shape.text && (!this.used.has(shape) || shape.paint.fill),
    );
    const isPicture = (shape: Shape): boolean => shape.kind === 'graphic' && !shape.colours && !shape.pseudo;
    const built = surfacesOf(
      painted
        .filter((shape) => !shape.colours || shape.paint?.fill)
        .map((owner) => ({
          owner,
          box: owner.box,
          paint: { ...owner.paint, image: owner.paint?.image ?? (isPicture(owner) || undefined) },
          opacity: owner.opacity,
        })),
      backdrop,
    );
    const rules = { design: design.flatMap(rulesOf), page: built.flatMap(rulesOf) };
    const expected = new Map(design.map((surface) => [surface, this.expect(surface.box)]));
    const visible = new Set([...design, ...built].filter(isVisible));
    const pairs = pairUp(design, built, (wanted, found) => {
      const box = expected.get(wanted) ?? wanted.box;
      const away = apart(box, found.box);
      if (
        isThin(box) !== isThin(found.box) ||
        away >
          (visible.has(wanted) && visible.has(found)
            ? 12 + Math.min(box.width, box.height) * 0.6 + Math.max(box.width, box.height) * 0.25
            : 6)
      )
        return Infinity;
      return away + (wanted.colour === found.colour ? 0 : 4);
    });

    for (const wanted of design) {
      const place = expected.get(wanted) ?? wanted.box;
      const found = pairs.get(wanted);
      if (found && (isVisible(wanted) || isVisible(found))) this.pairBox({ wanted, found }, rules);
      else this.lackBox(wanted, place, built, rules);
    }
    const paired = new Set(pairs.values());
    for (const found of built) if (!paired.has(found)) this.spareBox(found, design, expected, rules);
    for (const shape of painted) this.used.add(shape);
  }

  private pairBox(pair: BoxPair, rules: Rules): void {
    const { wanted, found } = pair;
    const [shape] = found.owners;
    // The browser draws a native control as it likes.
    if (shape.kind === 'graphic' && !wanted.paint.image && !shape.pseudo) return;
    this.changes.push(...compareBox(pair, rules));
    for (const { layer } of wanted.owners) this.checked.add(layer);
    // Neighbours of one colour may be one box in the page, so an edge that cannot be seen says nothing.
    if (isVisible(wanted) && isVisible(found))
      this.placements.push(placeBox(wanted.owners[0], shape, { design: wanted.box, page: found.box }, 'box'));
  }

  /** A layer with no box of its own may be drawn by a border, by a larger box of its colour, or not at all. */
  private lackBox(wanted: Surface<LayerNode>, place: Box, built: Surface<Shape>[], rules: Rules): void {
    const [{ layer }] = wanted.owners;
    const [rule] = isThin(wanted.box) ? rulesOf(wanted) : [];
    const border = rule && ruleAlong(rules.page, place);
    const under = built.findLast(({ box }) => holds(box, place, 3));
    const behind = under ? under.colour : this.page.backdrop;
    if (border || !isVisible(wanted)) {
      const difference = border && strokeDifference(rule.stroke, border.stroke);
      const owner = built.find((surface) => rulesOf(surface).some(({ box }) => apart(box, border?.box ?? place) === 0))
        ?.owners[0];
      if (difference && owner)
        this.changes.push(valueChange(layer, owner, `border${difference[0]}`, difference[1], difference[2]));
      return void this.checked.add(layer);
    }
    if (this.isUnmeasurable(place)) return;
    const element = this.page.elements.findLastIndex(({ box }) => apart(box, place) <= 6);
    const box = this.page.elements[element]?.box ?? place;
    const bare: Shape = { kind: 'box', element, box, opacity: 1, leeway: NO_LEEWAY };
    const changes = compareBox(
      { wanted, found: { owners: [bare], box, paint: {}, opacity: 1, behind, colour: behind } },
      rules,
    );
    const isFaint = !!wanted.colour && !!behind && distance(fromHex(wanted.colour), fromHex(behind)) <= EXPORT.thick;
    if (!changes.length && !wanted.paint.image) this.checked.add(layer);
    else if (element < 0 || rule || wanted.paint.image)
      this.noteMissing(layer, isFaint && !!changes.length && !wanted.paint.strokes);
    else {
      this.changes.push(...changes);
      this.checked.add(layer);
    }
  }

  /** A box with no layer of its own may be a stroke of the design, several layers of one colour, or a part of a drawing. */
  private spareBox(
    found: Surface<Shape>,
    design: Surface<LayerNode>[],
    expected: Map<Surface<LayerNode>, Box>,
    rules: Rules,
  ): void {
    const [shape] = found.owners;
    if (
      !isVisible(found) ||
      shape.estimated ||
      this.isInDrawing(found.box) ||
      !(this.options.pixels?.lack(shape) ?? true)
    )
      return;
    const strokes = rules.design.map(({ box, stroke }) => ({ box: this.expect(box), stroke }));
    const ownRules = rulesOf(found);
    const isShared = design.some(
      (wanted) =>
        wanted.colour === found.colour &&
        overlaps(expected.get(wanted) ?? wanted.box, grow(found.box, -2)) &&
        showsFill(wanted),
    );
    if (
      (isThin(found.box) || !showsFill(found) || isShared) &&
      !found.paint.shadows &&
      ownRules.every(({ box }) => ruleAlong(strokes, box))
    )
      return;
    const frame = this.nodes.findLast(
      ({ layer }) => layer.kind === 'frame' && apart(this.expect(layer.box), found.box) <= 6,
    );
    if (!frame) return void this.changes.push({ kind: 'extra', shape, region: found.box });
    this.changes.push(
      ...compareBox(
        {
          found,
          wanted: {
            owners: [frame],
            box: frame.layer.box,
            paint: {},
            opacity: 1,
            behind: found.behind,
            colour: found.behind,
          },
        },
        rules,
      ),
    );
  }

  private isInDrawing(box: Box): boolean {
    return this.ofKind('icon', 'image', 'other').some(({ layer }) =>
      !this.checked.has(layer) || layer.kind === 'image' ? holds(this.expect(layer.box), box, 4) : false,
    );
  }

  private findExtras(): void {
    for (const shape of this.page.shapes) {
      const isOwn = shape.kind === 'graphic' ? !shape.pseudo : !!shape.text;
      if (isOwn && !this.used.has(shape) && !this.isInDrawing(shape.box) && (this.options.pixels?.lack(shape) ?? true))
        this.changes.push({ kind: 'extra', shape, region: shape.box });
    }
  }
}

/** Finds each layer's counterpart in the page, from words and geometry alone, and compares their values. */
export const compareLayers = (root: Layer, page: PageFacts, options: LayerOptions): LayerResult =>
  new LayerComparison(componentIn(root, page.frame), page, options).run();
