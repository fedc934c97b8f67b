import { ancestry, toNodes, type ElementNode } from '../../model/element-tree';
import { apart, formatSize, grow, overlaps, snap, type Box, type Point } from '../../model/geometry';
import { groupBy } from '../../model/group';
import type { Layer } from '../../model/layer';
import type { Shape } from '../../model/shape';
import { reachOf } from '../bands';
import { MATCH, PLAIN, SCENE } from '../limits';
import { boxRules, ownerOf, type BoxPair } from './box-rules';
import { Findings, type LayerChange } from './findings';
import { hasSamePaths, iconAnchor, iconRules } from './icon-rules';
import type { Ignored } from './ignored';
import { componentIn, match, type PageFacts } from './match';
import { boxOfNodes, boxOfRuns, type TextPair } from './match-text';
import { placeBox, placeText, rowsOf, type Placement } from './placement';
import { hiddenSides, isVisible, linesOf, visibleBands } from './scene';
import { orderChanges, spacingChanges } from './spacing-rules';
import { likenessOf, textRules } from './text-rules';
import { judgeUnpaired, type Scope } from './unpaired';
import { levelsBetween } from './values';

/** What has all of its layer's values, so that only the rasteriser can make its edges differ. */
export interface Settled {
  shapes: Shape[];
  /** Texts whose lines may break at other words, with their boxes on the page and among the layers. */
  blocks: { lines: Shape[]; page: Box; design: Box }[];
  /** CSS pixels by which those texts are wider and taller on one side, which the whole may be too. */
  slack: Point;
  ignored: Ignored[];
}

export interface LayerResult {
  changes: LayerChange[];
  /** The layers that paint, and what was left unmeasured of each that was. */
  total: number;
  unmeasured: { layer: string; what: string }[];
  settled: Settled;
  pairs: Findings['pairs'];
}

const displaces = ({ kind, property }: LayerChange): boolean =>
  kind !== 'style' || /^(font-|letter-|line-|text-transform|vertical-)/.test(property ?? '');

function isBulleted({ nodes, runs }: TextPair, shapes: Shape[], elements: ElementNode[]): boolean {
  const holders = ancestry(elements[runs[0].lines[0].element]).slice(0, 2);
  const isBullet = ({ pseudo, text, element }: Shape): boolean =>
    (pseudo === '::marker' || (pseudo === '::before' && !!text)) && holders.some(({ index }) => index === element);
  return !!nodes[0].layer.list || shapes.some(isBullet);
}

function placeSurface({ wanted, found, hidden }: BoxPair): Placement {
  // A stroke outside the box may be built inside a larger one.
  const reach = reachOf(wanted.sides) - reachOf(found.sides);
  const misfit = ({ width, height }: Box): number =>
    Math.abs(width - found.box.width) + Math.abs(height - found.box.height);
  const design = misfit(grow(wanted.box, reach)) < misfit(wanted.box) ? grow(wanted.box, reach) : wanted.box;
  const placed = placeBox(wanted.parts[0].owner, found.parts[0].owner, { design, page: found.box }, 'box');
  const ground = wanted.behind;
  return {
    ...placed,
    offsets: placed.offsets.map((offset, edge) => (hidden[(edge + 3) % 4] ? undefined : offset)),
    precision: placed.precision + Math.min(1, Math.abs(reach)),
    isPlain: [wanted.colour, visibleBands(wanted, 0)[0]?.colour].some(
      (colour) => levelsBetween(colour, ground, ground) >= PLAIN.levels,
    ),
  };
}

/** Judges each pair of boxes. Returns where they lie, and the shapes that have all their values. */
function judgeBoxes(scope: Scope): { placements: Placement[]; same: Shape[] } {
  const { matches, findings } = scope;
  const [placements, same]: [Placement[], Shape[]] = [[], []];
  for (const [wanted, found] of matches.boxes) {
    const [{ layer }, shape] = [wanted.parts[0].owner, found.parts[0].owner];
    if (shape.kind === 'graphic' && !wanted.image && !shape.pseudo) {
      findings.add(layer, shape, { unmeasured: 'the page draws a picture or a native control there' });
      continue;
    }
    const inPage = hiddenSides(matches.page, found);
    const pair = {
      wanted,
      found,
      hidden: hiddenSides(matches.design, wanted).map((own, side) => own || !!inPage[side]),
    };
    const agreed = boxRules(pair, scope).map((answer) =>
      findings.add(layer, ownerOf(pair, answer && 'property' in answer ? answer.property : ''), answer),
    );
    if (agreed.every(Boolean)) same.push(...found.parts.map(({ owner }) => owner));
    // An edge that cannot be seen says nothing.
    if (isVisible(wanted) && isVisible(found)) placements.push(placeSurface(pair));
  }
  return { placements, same };
}

function judgeIcons({ matches, findings }: Scope): Placement[] {
  return [...matches.icons].flatMap(([node, shape]) => {
    findings.add(node.layer, shape, ...iconRules(node.layer, shape));
    const anchor = shape.font ? undefined : iconAnchor(node.layer, shape);
    const identity =
      hasSamePaths(node.layer, shape) && shape.drawn ? formatSize(snap({ ...shape.drawn, x: 0, y: 0 })) : undefined;
    return anchor ? [{ ...placeBox(node, shape, anchor, 'graphic'), identity }] : [];
  });
}

/** `same` are the texts with equal values. One with something missing or new on it is the pixels' to judge. */
function settledOf(same: TextPair[], boxes: Shape[], changes: LayerChange[], ignored: Ignored[]): Settled {
  const strays = changes.filter(({ kind }) => kind === 'missing' || kind === 'extra');
  const settled: Settled = { shapes: boxes, blocks: [], slack: { x: 0, y: 0 }, ignored };
  for (const pair of same) {
    const [rows, page, design] = [rowsOf(pair), boxOfRuns(pair.runs), boxOfNodes(pair.nodes)];
    const likeness = strays.some(({ region }) => overlaps(region, grow(page, 1))) ? undefined : likenessOf(pair, rows);
    const lines = pair.runs.flatMap((run) => run.lines);
    if (likeness === 'line') settled.shapes.push(...lines);
    if (likeness === 'block')
      settled.blocks.push({ lines, page, design: { ...design, y: rows.y, height: rows.height } });
    if (likeness && pair.nodes[0].layer.hugs?.[0]) settled.slack.x += Math.abs(design.width - page.width);
    if (likeness) settled.slack.y += Math.abs(rows.design - rows.page) * rows.pitch;
  }
  return settled;
}

function distinct(changes: LayerChange[]): LayerChange[] {
  const key = ({ kind, shape, property, from, to, layer }: LayerChange): string =>
    JSON.stringify([kind, shape?.element, shape?.pseudo, property, from, to, shape ? '' : layer?.box]);
  return [...groupBy(changes, (change) => [key(change)]).values()].map(([first, ...others]) => ({
    ...first,
    isPlain: first.isPlain && others.every(({ isPlain }) => isPlain),
  }));
}

/** Finds each layer's counterpart in the page, and compares their values. With `ownWords`, the words are left out. */
export function compareLayers(root: Layer, facts: PageFacts, ownWords = false, ignored: Ignored[] = []): LayerResult {
  const matches = match(componentIn(root, facts.frame), facts, ownWords);
  const [findings, elements] = [new Findings(), toNodes(facts.elements)];
  const lines = { design: matches.design.surfaces.flatMap(linesOf), page: matches.page.surfaces.flatMap(linesOf) };
  const scope = { facts, matches, findings, ownWords, lines, density: facts.density };

  const [sameTexts, resized] = [[] as TextPair[], new Set<TextPair>()];
  for (const pair of matches.texts) {
    const answers = textRules(pair, ownWords);
    if (answers.map(({ layer, shape, answer }) => findings.add(layer, shape, answer)).every(Boolean))
      sameTexts.push(pair);
    const isTaller = answers.some(
      ({ answer }) => answer && 'property' in answer && /size|height/.test(answer.property),
    );
    if (isTaller || (ownWords && rowsOf(pair).design !== rowsOf(pair).page)) resized.add(pair);
  }
  const icons = judgeIcons(scope);
  const boxes = judgeBoxes(scope);
  judgeUnpaired(scope);

  const texts = matches.texts.flatMap((pair) => placeText(pair, isBulleted(pair, facts.shapes, elements)));
  const order = new Map(matches.nodes.map((node, at) => [node, at]));
  const items = [...texts, ...icons, ...boxes.placements].sort(
    (a, b) => (order.get(a.node) ?? 0) - (order.get(b.node) ?? 0),
  );
  const [top] = matches.nodes;
  if (top?.layer.kind === 'frame') {
    const element = facts.elements.findLastIndex(({ box }) => apart(box, facts.frame) < SCENE.coincident / 2);
    items.unshift(placeBox(top, { element, box: facts.frame, leeway: facts.leeway }, matches.frame, 'frame'));
  }
  const swaps = ownWords ? [] : orderChanges(items);
  const unlike = ignored.filter(({ place, page }) => !page || apart(place, page) > MATCH.samePlace);
  const displaced = [
    ...findings.changes.filter(displaces).map(({ region }) => region),
    ...unlike.map(({ place }) => place),
  ];
  const spacing = swaps.length ? swaps : spacingChanges(items, { elements, ownWords, displaced, resized });
  const changes = distinct([...swaps, ...findings.changes, ...spacing]);
  return {
    changes,
    pairs: findings.pairs,
    total: matches.nodes.filter(({ layer }) => layer.kind !== 'frame').length,
    unmeasured: [...findings.unmeasured]
      .filter(([{ kind }]) => kind !== 'frame')
      .map(([{ name }, what]) => ({ layer: name, what })),
    settled: settledOf(sameTexts, boxes.same, changes, ignored),
  };
}
