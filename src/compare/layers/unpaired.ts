import { alphaOf } from '../../model/colour';
import { apart, CORNER_DEPTH, grow, holds, overlaps, type Box } from '../../model/geometry';
import type { Layer } from '../../model/layer';
import { NO_LEEWAY } from '../../model/edges';
import type { Shape } from '../../model/shape';
import { MATCH } from '../limits';
import { boxRules, lineRule, ownerOf, type BoxPair, type BoxScope } from './box-rules';
import type { Proposals } from './proposals';
import type { Matches, PageFacts } from './match';
import { wordsOf } from './match-text';
import { lineageOf, type LayerNode } from './pairs';
import {
  isCoveredIn,
  isOnlyLines,
  isThin,
  isVisible,
  lineAlong,
  linesOf,
  surfaceOf,
  type Scene,
  type Surface,
} from './scene';
import { lookOf, type Answer } from './values';

export interface Scope extends BoxScope {
  facts: PageFacts;
  matches: Matches;
  proposals: Proposals;
  ownWords: boolean;
  isAlone: boolean;
  /** The pictures that may draw a layer, and so are not new. */
  standIns: Set<Shape>;
}

/** What a scene shows in a place where it has no box: the colour of a larger box, or of several smaller ones. */
function groundIn<Owner>(scene: Scene<Owner>, owner: Owner, box: Box, like: Surface<unknown>): Surface<Owner> {
  const under = scene.surfaces.findLast((other) => holds(other.box, box, MATCH.within));
  const behind = isCoveredIn(scene, box, like.colour) ? like.colour : under ? under.colour : scene.backdrop;
  return surfaceOf({ owner, box, paint: {}, opacity: 1 }, behind);
}

const differs = (answers: Answer[]): boolean => answers.some((answer) => answer && 'property' in answer);

function addAnswers({ proposals }: Scope, pair: BoxPair, answers: Answer[]): void {
  const { layer } = pair.wanted.parts[0].owner;
  for (const answer of answers)
    proposals.add(layer, ownerOf(pair, answer && 'property' in answer ? answer.property : ''), answer);
}

/** Whether the page may draw a layer in a way that has no shape of its own. If so, notes that. */
function isDrawnOtherwise({ facts, proposals, standIns }: Scope, layer: Layer, place: Box): boolean {
  const picture = facts.shapes.findLast(
    ({ kind, paint, box, estimated, unread }) =>
      (kind === 'graphic' || (!!paint?.image && !paint.gradient)) &&
      // Its box is no measure of what it paints: a slider's thumb reaches beyond its track.
      holds(box, place, (estimated ?? unread) ? MATCH.estimated : MATCH.within) &&
      !(layer.runs && unread),
  );
  const why = facts.masks.some((mask) => overlaps(mask, place))
    ? 'it lies under a mask'
    : picture && (picture.unread ?? 'the page draws a picture there');
  if (why) proposals.unmeasured.set(layer, why);
  if (picture) standIns.add(picture);
  return !!why;
}

/** The parts of later layers that hide what lies under them. A photograph is taken to be opaque. */
function coversOf(nodes: LayerNode[], node: LayerNode): { box: Box; isSure: boolean }[] {
  return nodes.slice(nodes.indexOf(node) + 1).flatMap(({ layer: { kind, paint, opacity = 1, box } }) => {
    const isSure = !!paint?.fill && alphaOf(paint.fill) * opacity === 1;
    const flat = grow(box, -Math.max(0, ...(paint?.radii ?? [])) * CORNER_DEPTH);
    return (isSure || kind === 'image') && overlaps(box, node.layer.box) ? [{ box: isSure ? flat : box, isSure }] : [];
  });
}

function addMissing(scope: Scope, node: LayerNode): void {
  const { layer } = node;
  const over = coversOf(scope.matches.nodes, node);
  if (over.some(({ box, isSure }) => isSure && holds(box, layer.box, 0))) return;
  if (scope.ownWords && lineageOf(node).some((one) => one.layer.optional))
    scope.proposals.unmeasured.set(layer, 'a property of the component hides it');
  else {
    const region = scope.matches.inPage(layer.box);
    const covers = over.flatMap(({ box }) => (holds(box, layer.box) ? [] : [scope.matches.inPage(box)]));
    scope.proposals.propose({ kind: 'missing', layer, region, covers, label: layer.runs && wordsOf(layer) });
  }
}

function addExtra({ matches, proposals, ownWords }: Scope, shape: Shape, box: Box): void {
  const place = matches.inDesign(box);
  const mayShowIt = ({ layer }: LayerNode): boolean =>
    ownWords && layer.hidesOptional
      ? holds(matches.inPage(layer.box), box, MATCH.estimated) || layer.box === matches.frame.design
      : (layer.kind === 'image' || proposals.unmeasured.has(layer)) &&
        layer.kind !== 'text' &&
        layer.kind !== 'box' &&
        (layer.box === matches.frame.design || holds(layer.box, place, MATCH.within + 1));
  if (!matches.nodes.some(mayShowIt)) proposals.propose({ kind: 'extra', shape, region: box, look: lookOf(shape) });
}

/** A layer with no box of its own may be drawn by a border, by other boxes of its colour, or not at all. */
function judgeLayerBox(scope: Scope, wanted: Surface<LayerNode>): void {
  const { matches, facts, proposals, lines } = scope;
  const [{ owner: node }] = wanted.parts;
  const place = matches.inPage(wanted.box);
  const own = isOnlyLines(wanted) ? linesOf(wanted) : [];
  const others = own.flatMap((line) => lineAlong(lines.page, matches.inPage(line.box)) ?? []);
  if (own.length && others.length === own.length)
    return others.forEach((other, at) =>
      proposals.add(node.layer, other.surface.parts[0].owner, own[at] && lineRule(own[at], other, scope.density)),
    );
  if (isDrawnOtherwise(scope, node.layer, place)) return;
  const element = facts.elements.findLastIndex(({ box }) => apart(box, place) <= MATCH.samePlace);
  const box = facts.elements[element]?.box ?? place;
  const bare: Shape = { kind: 'box', element, box, opacity: 1, leeway: NO_LEEWAY };
  const pair = { wanted, found: groundIn(matches.page, bare, box, wanted), hidden: [] };
  const answers = boxRules(pair, scope);
  const isPicture = wanted.image && !wanted.gradient;
  if (isPicture || (differs(answers) && (element < 0 || isThin(wanted.box)))) addMissing(scope, node);
  else addAnswers(scope, pair, answers);
}

/** A box with no layer of its own may be a stroke of the design, several layers of one colour, or a part of a drawing. */
function judgePageBox(scope: Scope, found: Surface<Shape>): void {
  const { matches, lines } = scope;
  const [{ owner: shape }] = found.parts;
  const place = matches.inDesign(found.box);
  // The design's own lines have been held against these.
  const hasLines =
    isOnlyLines(found) && linesOf(found).every(({ box }) => lineAlong(lines.design, matches.inDesign(box)));
  if (shape.estimated || shape.kind === 'graphic' || hasLines) return;
  const frame = matches.nodes.findLast(
    ({ layer }) => layer.kind === 'frame' && apart(layer.box, place) <= MATCH.samePlace,
  );
  const node = frame ?? { layer: { name: '', kind: 'frame', box: place } };
  const pair = { found, wanted: groundIn(matches.design, node, place, found), hidden: [] };
  const answers = boxRules(pair, scope);
  if (frame && !isThin(found.box))
    addAnswers(
      scope,
      pair,
      answers.filter((answer) => answer && 'property' in answer),
    );
  else if (differs(answers)) addExtra(scope, shape, found.box);
}

/** A drawing that is missing, and boxes that are new in its place, are one thing in two codings. */
function dropOtherCodings({ changes, unmeasured }: Proposals): void {
  const drawings = changes.filter(({ kind, layer }) => kind === 'missing' && layer?.kind === 'icon');
  for (const drawing of drawings) {
    const boxes = changes.filter(({ kind, region }) => kind === 'extra' && holds(drawing.region, region, MATCH.within));
    if (!boxes.length || !drawing.layer) continue;
    unmeasured.set(drawing.layer, 'the page builds this drawing from boxes');
    for (const change of [drawing, ...boxes]) changes.splice(changes.indexOf(change), 1);
  }
}

/** Judges what has no counterpart: it is missing or new, unless the other side paints the same in another way. */
export function judgeUnpaired(scope: Scope): void {
  const { matches, facts, proposals } = scope;
  const paired = new Set<unknown>([
    ...matches.texts.flatMap(({ nodes, runs }) => [...nodes, ...runs.flatMap(({ lines }) => lines)]),
    ...[...matches.icons, ...matches.boxes].flat(),
    ...[...matches.boxes.values()].flatMap(({ parts }) => parts.map(({ owner }) => owner)),
  ]);
  for (const node of matches.nodes.filter((one) => !paired.has(one))) {
    const { layer } = node;
    const { kind, box, drawn = box } = layer;
    if (kind === 'other') proposals.unmeasured.set(layer, 'it is turned, blended, blurred or masked');
    else if ((kind === 'text' || kind === 'icon') && !isDrawnOtherwise(scope, layer, matches.inPage(drawn)))
      addMissing(scope, node);
  }
  for (const wanted of matches.design.surfaces)
    if (!paired.has(wanted) && isVisible(wanted)) judgeLayerBox(scope, wanted);
  for (const found of matches.page.surfaces) if (!paired.has(found) && isVisible(found)) judgePageBox(scope, found);
  for (const shape of facts.shapes) {
    const isContent = shape.kind === 'graphic' ? !shape.pseudo : !!shape.text;
    if (isContent && !paired.has(shape) && !scope.standIns.has(shape)) addExtra(scope, shape, shape.box);
  }
  if (scope.isAlone) dropOtherCodings(proposals);
}
