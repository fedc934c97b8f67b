import type { ElementFacts } from '../model/capture';
import type { Change } from '../model/change';
import { toNodes, type ElementNode } from '../model/element-tree';
import { area, formatSize, round, type Point } from '../model/geometry';
import { groupBy } from '../model/group';
import { changeIn, styleChange, subjectOf, tokensAt, wordsOf, type Found } from './element-names';

interface Pair {
  before: ElementNode;
  after: ElementNode;
}
interface Matching {
  pairs: Pair[];
  missing: ElementNode[];
  added: ElementNode[];
}

const LAYOUT =
  /^(padding|margin|gap|border(?!-radius)|font-|line-height|letter-spacing|text-transform|text-align|flex-direction|align-items|justify-content|transform)/;
const UNSET: Record<string, string> = {
  'background-color': 'transparent',
  'border-radius': '0px',
  padding: '0px',
  margin: '0px',
  gap: '0px',
  opacity: '1',
  'stroke-width': '1px',
};

const contentOf = (node: ElementNode): string => (node.text ?? '') + node.children.map(contentOf).join('|');
const tagOf = (node: ElementNode): string => node.name.split(/[.#[]/, 1)[0] ?? '';

/** Pairs children from the surest likeness to the weakest, so that one removed row does not shift all the others. */
function match(before: ElementNode, after: ElementNode, found: Matching): Matching {
  const partners = new Map<ElementNode, ElementNode>();
  const free = new Set(before.children);
  for (const keyOf of [
    (node: ElementNode) => `${node.name} ${contentOf(node)}`,
    (node: ElementNode) => node.name,
    tagOf,
  ]) {
    const waiting = groupBy(free, (node) => [keyOf(node)]);
    for (const child of after.children) {
      const partner = partners.has(child) ? undefined : waiting.get(keyOf(child))?.shift();
      if (partner && free.delete(partner)) partners.set(child, partner);
    }
  }
  found.pairs.push({ before, after });
  found.missing.push(...free);
  for (const child of after.children) {
    const partner = partners.get(child);
    if (partner) match(partner, child, found);
    else found.added.push(child);
  }
  return found;
}

function styleChanges({ before, after }: Pair): Found[] {
  const properties = [...new Set([...Object.keys(before.styles), ...Object.keys(after.styles)])];
  const resized = Math.abs(before.box.width - after.box.width) > 0.5;
  return properties.flatMap((property) => {
    const [wanted, found] = [before, after].map(({ styles }) => styles[property] ?? UNSET[property] ?? 'none') as [
      string,
      string,
    ];
    // Text styles are read only where there is text, and an automatic margin only follows from a width.
    const incomparable =
      (!before.text !== !after.text && /^(color|font|line|letter|text-[tas])/.test(property)) ||
      (property === 'margin' && resized);
    if (wanted === found || incomparable || property === 'visibility') return [];
    return [styleChange(after, property, wanted, found, before)];
  });
}

function moveOf({ before, after }: Pair): Point | undefined {
  const along = (axis: 'x' | 'y'): number =>
    round(after.box[axis] - (after.parent?.box[axis] ?? 0) - before.box[axis] + (before.parent?.box[axis] ?? 0));
  const [x = 0, y = 0] = [along('x'), along('y')].map((px) => (Math.abs(px) >= 0.5 ? px : 0));
  return (x || y) && area(after.box) ? { x, y } : undefined;
}

const isResized = ({ before, after }: Pair): boolean =>
  Math.abs(before.box.width - after.box.width) >= 0.5 || Math.abs(before.box.height - after.box.height) >= 0.5;
const isHidden = (node: ElementNode | undefined): boolean => !!node?.styles.visibility;

/** Whether a change can move other elements. */
export const displaces = ({ kind, property }: Change): boolean =>
  kind === 'style' ? LAYOUT.test(property ?? '') : property !== 'visibility';

function changesIn(pair: Pair, pairs: Pair[]): Found[] {
  const { before, after } = pair;
  if (isHidden(before) || isHidden(after)) {
    const switched = isHidden(before) !== isHidden(after) && !isHidden(isHidden(after) ? after.parent : before.parent);
    return switched ? [changeIn(after, { kind: isHidden(after) ? 'missing' : 'extra', property: 'visibility' })] : [];
  }
  const changes = styleChanges(pair);
  const spacing = changes.find(({ property }) =>
    /^(gap|flex-direction|align-items|justify-content)/.test(property ?? ''),
  );
  const pushed = spacing && pairs.find((other) => other.after.parent === after && moveOf(other));
  const offset = pushed && moveOf(pushed);
  if (spacing && offset) spacing.displaced = { ...subjectOf(pushed.after), offset };
  const [from, to] = [wordsOf(before), wordsOf(after)];
  return before.text === after.text
    ? changes
    : [changeIn(after, { kind: 'text', from, to, label: undefined }), ...changes];
}

/** With no change of style or content to explain it: the innermost elements that changed size, or else the first that moved. */
function unexplainedLayout(pairs: Pair[]): Found[] {
  const resized = pairs.slice(1).filter(isResized);
  const holders = new Set(resized.map(({ after }) => after.parent));
  const innermost = resized.filter(({ after }) => !holders.has(after));
  if (innermost.length)
    return innermost.map(({ before, after }) =>
      changeIn(after, { kind: 'size', from: formatSize(before.box), to: formatSize(after.box) }),
    );
  return pairs.slice(1).flatMap((pair) => {
    const offset = moveOf(pair);
    return offset ? [changeIn(pair.after, { kind: 'move', offset })] : [];
  });
}

/** Compares the elements stored with a baseline with those of the capture. */
export function compareElements(baseline: ElementFacts[], candidate: ElementFacts[]): Found[] {
  const [[before], [after]] = [toNodes(baseline), toNodes(candidate)];
  if (!before || !after) return [];
  const { pairs, missing, added } = match(before, after, { pairs: [], missing: [], added: [] });
  const shows = (node: ElementNode): boolean => area(node.box) > 0 || node.children.some(shows);
  const changes = [
    ...missing.filter(shows).map((node) => changeIn(node, { kind: 'missing' })),
    ...added.filter(shows).map((node) => changeIn(node, { kind: 'extra' })),
    ...pairs.flatMap((pair) => changesIn(pair, pairs).map((change) => ({ ...change, designRegion: pair.before.box }))),
  ];
  return changes.some(displaces) ? changes : [...changes, ...unexplainedLayout(pairs)];
}

/** The elements that both captures have. */
export function pairsOf(baseline: ElementFacts[], candidate: ElementFacts[]): Pair[] {
  const [[before], [after]] = [toNodes(baseline), toNodes(candidate)];
  return before && after ? match(before, after, { pairs: [], missing: [], added: [] }).pairs : [];
}

/** CSS pixels, plus a share of its parent's size, by which text of other widths can move an element. */
const TEXT_DRIFT = { length: 8, share: 0.1 };

/** The elements that lie further from their places than another renderer's text could have moved them. */
export function movedFar(baseline: ElementFacts[], candidate: ElementFacts[]): Found[] {
  return pairsOf(baseline, candidate).flatMap((pair) => {
    const [offset, { width, height }] = [moveOf(pair), (pair.after.parent ?? pair.after).box];
    const isFar = (by: number, length: number): boolean => Math.abs(by) > TEXT_DRIFT.length + length * TEXT_DRIFT.share;
    // Words wrap elsewhere, and take what lies among them to another line.
    const hasMoved = offset && !pair.after.parent?.text && (isFar(offset.x, width) || isFar(offset.y, height));
    return hasMoved ? [changeIn(pair.after, { kind: 'move', offset })] : [];
  });
}

/** A custom property that has another value than it had. */
export interface TokenEdit {
  node: ElementNode;
  token: string;
  from: string;
  to: string;
}

export function editedTokens(baseline: ElementFacts[], candidate: ElementFacts[]): TokenEdit[] {
  const [[before], [after]] = [toNodes(baseline), toNodes(candidate)];
  if (!before || !after) return [];
  return match(before, after, { pairs: [], missing: [], added: [] }).pairs.flatMap((pair) => {
    const old = pair.after.tokens ? tokensAt(pair.before) : {};
    return Object.entries(pair.after.tokens ?? {}).flatMap(([token, to]) => {
      const from = old[token];
      return from !== undefined && from !== to ? [{ node: pair.after, token, from, to }] : [];
    });
  });
}
