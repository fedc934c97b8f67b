import { toNodes } from '../../model/element-tree';
import { apart, formatSize, grow, overlaps, snap, type Box, type Point } from '../../model/geometry';
import { groupBy } from '../../model/group';
import type { Rulings } from '../../model/known';
import type { Layer } from '../../model/layer';
import type { Shape } from '../../model/shape';
import { reachOf } from '../bands';
import { MATCH, SCENE } from '../limits';
import { blockRules, markerOf } from './block-rules';
import { boxRules, ownerOf, type BoxPair } from './box-rules';
import { filterChanges } from './filter-rule';
import { Proposals, keyOfChange, type LayerChange } from './proposals';
import { hasSamePaths, iconAnchor, iconRules } from './icon-rules';
import type { Ignored } from './ignored';
import { componentIn, match, withFrameFor, type PageFacts } from './match';
import { boxOfNodes, boxOfRuns, type TextPair } from './match-text';
import { withOpacitiesOnce } from './opacity';
import type { Anchor, LayerNode } from './pairs';
import { placeBox, placeText, rowsOf, type Placement } from './placement';
import { hiddenSides, isVisible, linesOf } from './scene';
import { orderChanges, spacingChanges, wrongGapsAmong } from './spacing-rules';
import { likenessOf, textRules } from './text-rules';
import { judgeUnpaired, type Scope } from './unpaired';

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
  /** CSS pixels by which its wrong gaps are wrong, in all. */
  misplacement: number;
  settled: Settled;
  pairs: Proposals['pairs'];
  /** The icons that have their layer's size, with the boxes that correspond. Their shapes are not compared here. */
  icons: (Anchor & { layer: Layer; shape: Shape })[];
}

const displaces = ({ kind, property }: LayerChange): boolean =>
  kind !== 'style' || /^(font-|letter-|word-|line-|list-|paragraph-|text-transform|vertical-)/.test(property ?? '');

function placeSurface({ wanted, found, hidden }: BoxPair): Placement {
  // A stroke outside the box may be built inside a larger one.
  const reach = reachOf(wanted.sides) - reachOf(found.sides);
  const misfit = ({ width, height }: Box): number =>
    Math.abs(width - found.box.width) + Math.abs(height - found.box.height);
  const design = misfit(grow(wanted.box, reach)) < misfit(wanted.box) ? grow(wanted.box, reach) : wanted.box;
  const placed = placeBox(wanted.parts[0].owner, found.parts[0].owner, { design, page: found.box }, 'box');
  return {
    ...placed,
    offsets: placed.offsets.map((offset, edge) => (hidden[(edge + 3) % 4] ? undefined : offset)),
    precision: placed.precision + Math.min(1, Math.abs(reach)),
  };
}

/** Judges each pair of boxes. Returns where they lie, and the shapes that have all their values. */
function judgeBoxes(scope: Scope): { placements: Placement[]; same: Shape[] } {
  const { matches, proposals } = scope;
  const [placements, same]: [Placement[], Shape[]] = [[], []];
  for (const [wanted, found] of matches.boxes) {
    const [{ layer }, shape] = [wanted.parts[0].owner, found.parts[0].owner];
    const owners = found.parts.map(({ owner }) => owner);
    const cut = owners.find(({ kind, unread }) => kind === 'graphic' && unread);
    if (cut ?? (shape.kind === 'graphic' && !wanted.image && !shape.pseudo)) {
      proposals.add(layer, shape, { unmeasured: cut?.unread ?? 'the page draws a picture there' });
      continue;
    }
    const inPage = hiddenSides(matches.page, found);
    const pair = {
      wanted,
      found,
      hidden: hiddenSides(matches.design, wanted).map((own, side) => own || !!inPage[side]),
    };
    const agreed = boxRules(pair, scope).map((answer) =>
      proposals.add(layer, ownerOf(pair, answer && 'property' in answer ? answer.property : ''), answer),
    );
    if (agreed.every(Boolean)) same.push(...owners);
    // An edge that cannot be seen says nothing.
    if (isVisible(wanted) && isVisible(found)) placements.push(placeSurface(pair));
  }
  return { placements, same };
}

function judgeIcons({ matches, proposals }: Scope): Placement[] {
  return [...matches.icons].flatMap(([node, shape]) => {
    proposals.add(node.layer, shape, ...iconRules(node.layer, shape));
    const anchor = (shape.font ?? shape.unread) ? undefined : iconAnchor(node.layer, shape);
    const identity =
      hasSamePaths(node.layer, shape) && shape.drawn ? formatSize(snap({ ...shape.drawn, x: 0, y: 0 })) : undefined;
    return anchor ? [{ ...placeBox(node, shape, anchor, 'graphic'), identity }] : [];
  });
}

/** The texts and the boxes of one colour, each with its counterpart. */
const colouredIn = ({ matches }: Scope): [LayerNode, Shape][] => [
  ...[...matches.boxes].flatMap(([wanted, found]): [LayerNode, Shape][] =>
    wanted.image || found.parts[0].owner.kind !== 'box' ? [] : [[wanted.parts[0].owner, found.parts[0].owner]],
  ),
  ...matches.texts.flatMap(({ nodes, runs }) =>
    runs[0].lines.slice(0, 1).map((line): [LayerNode, Shape] => [nodes[0], line]),
  ),
];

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

const distinct = (changes: LayerChange[]): LayerChange[] =>
  [...groupBy(changes, (change) => [keyOfChange(change)]).values()].map(([first]) => first);

export interface LayerOptions {
  /** The story has its own words, so the design's are left out. */
  ownWords?: boolean;
  /** No pixels are compared, which would show whether two codings paint the same. */
  isAlone?: boolean;
  ignored?: Ignored[];
  rulings?: Rulings;
}

/** Finds each layer's counterpart in the page, and proposes each value that differs. */
export function compareLayers(root: Layer, page: PageFacts, options: LayerOptions = {}): LayerResult {
  const { ownWords = false, isAlone = ownWords, ignored = [], rulings = {} } = options;
  const component = componentIn(root, page.frame);
  const facts = withFrameFor(component, page);
  const matches = match(component, facts, ownWords);
  const [proposals, elements] = [new Proposals(rulings), toNodes(facts.elements)];
  const lines = { design: matches.design.surfaces.flatMap(linesOf), page: matches.page.surfaces.flatMap(linesOf) };
  const scope = {
    facts,
    matches,
    proposals,
    ownWords,
    isAlone,
    standIns: new Set<Shape>(),
    lines,
    density: facts.density,
  };

  const [sameTexts, resized] = [[] as TextPair[], new Set<TextPair>()];
  for (const pair of matches.texts) {
    const answers = [
      ...textRules(pair, ownWords),
      ...blockRules(pair, markerOf(pair, facts.shapes, elements), ownWords),
    ];
    if (answers.map(({ layer, shape, answer }) => proposals.add(layer, shape, answer)).every(Boolean))
      sameTexts.push(pair);
    const isTaller = answers.some(
      ({ answer }) => answer && 'property' in answer && /size|height|paragraph/.test(answer.property),
    );
    if (isTaller || (ownWords && rowsOf(pair).design !== rowsOf(pair).page)) resized.add(pair);
  }
  const icons = judgeIcons(scope);
  const boxes = judgeBoxes(scope);
  judgeUnpaired(scope);
  for (const change of isAlone ? filterChanges(colouredIn(scope), elements, proposals.changes) : [])
    proposals.propose(change);

  const texts = matches.texts.flatMap((pair) =>
    placeText(pair, !!(pair.nodes[0].layer.list ?? markerOf(pair, facts.shapes, elements))),
  );
  const order = new Map(matches.nodes.map((node, at) => [node, at]));
  const items = [...texts, ...icons, ...boxes.placements].sort(
    (a, b) => (order.get(a.node) ?? 0) - (order.get(b.node) ?? 0),
  );
  const [top] = matches.nodes;
  if (top?.layer.kind === 'frame') {
    const element = facts.elements.findLastIndex(({ box }) => apart(box, facts.frame) < SCENE.coincident / 2);
    items.unshift(placeBox(top, { element, box: facts.frame, leeway: facts.leeway }, matches.frame, 'frame'));
  }
  const isStanding = (change: LayerChange): boolean => !rulings[keyOfChange(change)];
  const swaps = ownWords ? [] : orderChanges(items).filter(isStanding);
  const unlike = ignored.filter(({ place, page }) => !page || apart(place, page) > MATCH.samePlace);
  const displaced = [
    ...proposals.changes.filter(displaces).map(({ region }) => region),
    ...unlike.map(({ place }) => place),
  ];
  const wrong = wrongGapsAmong(items);
  const spacing = swaps.length
    ? swaps
    : spacingChanges(items, wrong, { elements, ownWords, displaced, resized, isStanding });
  const changes = distinct([
    ...swaps,
    ...withOpacitiesOnce(proposals.changes, elements).filter(isStanding),
    ...spacing,
  ]);
  return {
    changes,
    misplacement: wrong.reduce((sum, { excess }) => sum + Math.abs(excess), 0),
    pairs: proposals.pairs,
    icons: [...matches.icons].flatMap(([{ layer }, shape]) => {
      const anchor = iconAnchor(layer, shape);
      return anchor && !shape.estimated ? [{ ...anchor, layer, shape }] : [];
    }),
    total: matches.nodes.filter(({ layer }) => layer.kind !== 'frame').length,
    unmeasured: [...proposals.unmeasured]
      .filter(([{ kind }]) => kind !== 'frame')
      .map(([{ name }, what]) => ({ layer: name, what })),
    settled: settledOf(sameTexts, boxes.same, changes, ignored),
  };
}
