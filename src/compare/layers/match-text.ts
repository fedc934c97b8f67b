import { centreOf, join, right, type Box } from '../../model/geometry';
import { groupBy } from '../../model/group';
import type { Layer } from '../../model/layer';
import type { Font, Shape } from '../../model/shape';
import { MATCH } from '../limits';
import { expectedBox, pairUp, type Anchor, type LayerNode } from './pairs';

/** Words of the page in one style, with a shape for each of their lines. */
export interface PageRun {
  text: string;
  font: Font;
  lines: [Shape, ...Shape[]];
}

/** Text that the design and the page both have. As a rule one layer, and one run or several. */
export interface TextPair {
  nodes: [LayerNode, ...LayerNode[]];
  runs: [PageRun, ...PageRun[]];
}

export function pageRunsOf(shapes: Shape[]): PageRun[] {
  const runs: PageRun[] = [];
  for (const shape of shapes) {
    const { text, font, kind } = shape;
    if (text && font && !shape.colours) runs.push({ text, font, lines: [shape] });
    else if (kind === 'text') runs.at(-1)?.lines.push(shape);
  }
  return runs;
}

export const wordsOf = ({ runs = [] }: Layer): string => runs.map(({ text }) => text).join('');

/** Breaks and invisible marks are a matter of how text is typed. */
export const lettersOf = (text: string): string =>
  text.normalize('NFC').replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, '');
const keyOf = (text: string): string => lettersOf(text).toUpperCase();

export const boxOfRuns = (runs: PageRun[]): Box =>
  runs.flatMap(({ lines }) => lines.map(({ box }) => box)).reduce(join);
export const boxOfNodes = (nodes: LayerNode[]): Box => nodes.map(({ layer }) => layer.box).reduce(join);

/** For each of `keys`, the stretches of neighbouring `parts` that spell it. */
function spelling<Part>(
  parts: Part[],
  textOf: (part: Part) => string,
  keys: Set<string>,
): Map<string, [Part, ...Part[]][]> {
  const sorted = [...keys].sort();
  const startsAKey = (start: string): boolean => {
    let [low, high] = [0, sorted.length];
    while (low < high)
      if ((sorted[(low + high) >> 1] ?? '') < start) low = ((low + high) >> 1) + 1;
      else high = (low + high) >> 1;
    return !!sorted[low]?.startsWith(start);
  };
  const texts = parts.map((part) => keyOf(textOf(part)));
  const found = parts.flatMap((first, from) => {
    const stretches: { key: string; parts: [Part, ...Part[]] }[] = [];
    for (let to = from, key = texts[from] ?? ''; to < parts.length && startsAKey(key); key += texts[++to] ?? '')
      if (keys.has(key)) stretches.push({ key, parts: [first, ...parts.slice(from + 1, to + 1)] });
    return stretches;
  });
  return new Map([...groupBy(found, ({ key }) => [key])].map(([key, group]) => [key, group.map((one) => one.parts)]));
}

const shareOf = ({ runs }: Layer): number => ({ center: 0.5, right: 1 })[runs?.[0]?.font.align ?? ''] ?? 0;

/**
 * Pairs as many layers with as many runs, by the least sum of squared distances. That keeps their order, however far
 * the whole group has moved or stretched.
 */
function inSameOrder(nodes: LayerNode[], found: TextPair['runs'][]): TextPair[] {
  const wanted = nodes.toSorted((a, b) => a.layer.box.y - b.layer.box.y || a.layer.box.x - b.layer.box.x);
  const placed = found
    .map((runs) => ({ runs, box: boxOfRuns(runs) }))
    .sort((a, b) => a.box.y - b.box.y || a.box.x - b.box.x);
  const cost = (node: number, run: number): number => {
    const [layer, box] = [wanted[node]?.layer, placed[run]?.box];
    if (!layer || !box) return 0;
    return (
      (layer.box.x - box.x + (layer.box.width - box.width) * shareOf(layer)) ** 2 +
      (centreOf(layer.box).y - centreOf(box).y) ** 2
    );
  };
  for (let pass = 0, swapped = true; swapped && pass < 8; pass++) {
    swapped = false;
    placed.forEach((_, a) =>
      placed.forEach((other, b) => {
        const one = placed[a];
        if (!one || b <= a || cost(a, b) + cost(b, a) >= cost(a, a) + cost(b, b)) return;
        [placed[a], placed[b], swapped] = [other, one, true];
      }),
    );
  }
  return wanted.flatMap((node, at): TextPair[] => (placed[at] ? [{ nodes: [node], runs: placed[at].runs }] : []));
}

/** The part of a text layer's box that its words fill, as far as the page's words tell. */
export function anchorOf({ nodes, runs }: TextPair): Anchor {
  const [design, page] = [boxOfNodes(nodes), boxOfRuns(runs)];
  const { hugs } = nodes[0].layer;
  const width = hugs?.[0] ? design.width : Math.min(design.width, page.width);
  const share = shareOf(nodes[0].layer);
  const pitch = runs[0].font.lineHeight ?? runs[0].lines[0].box.height;
  const leading = (pitch - runs[0].lines[0].box.height) / 2;
  return {
    design: { ...design, x: design.x + (design.width - width) * share, width },
    page: { ...page, y: page.y - leading, height: page.height + 2 * leading },
  };
}

/** A layer of several paragraphs stands for any number of the story's own. */
function addParagraphs(pair: TextPair, runs: PageRun[], taken: Set<unknown>): void {
  if (pair.nodes[0].layer.paragraphSpacing === undefined) return;
  const [first] = pair.runs;
  const belongs = (run: PageRun | undefined): boolean =>
    !!run && (pair.runs.includes(run) || (!taken.has(run) && run.font.size === first.font.size));
  let [from, to] = [runs.indexOf(first), runs.indexOf(first)];
  while (belongs(runs[from - 1])) from--;
  while (belongs(runs[to + 1])) to++;
  pair.runs = [runs[from] ?? first, ...runs.slice(from + 1, to + 1)];
  for (const run of pair.runs) taken.add(run);
}

/** Finds each text layer's counterpart: by its words, then among equal words by place, and last by place alone. */
export function matchTexts(nodes: LayerNode[], runs: PageRun[], frame: Anchor, ownWords: boolean): TextPair[] {
  const pairs: TextPair[] = [];
  const taken = new Set<LayerNode | PageRun>();
  const isFree = (parts: (LayerNode | PageRun)[]): boolean => parts.every((part) => !taken.has(part));
  const add = (pair: TextPair): void => {
    if (!isFree([...pair.nodes, ...pair.runs])) return;
    pairs.push(pair);
    for (const part of [...pair.nodes, ...pair.runs]) taken.add(part);
  };
  const pairByPlace = (wanted: LayerNode[], found: TextPair['runs'][], reach: (expected: Box) => number): void => {
    const anchors = pairs.map(anchorOf);
    const expected = new Map(wanted.map((node) => [node, expectedBox(node.layer.box, anchors, frame)]));
    const cost = (node: LayerNode, stretch: PageRun[]): number => {
      const [there, box] = [expected.get(node) ?? node.layer.box, boxOfRuns(stretch)];
      const away =
        Math.abs(centreOf(there).y - centreOf(box).y) * 2 +
        Math.max(0, there.x - box.x, right(box) - right(there)) / 2 +
        Math.abs(there.x - box.x) / 20;
      return away <= reach(there) ? away : Infinity;
    };
    for (const [node, stretch] of pairUp(wanted, found, cost)) add({ nodes: [node], runs: stretch });
  };

  const byWords = groupBy(nodes, ({ layer }) => [keyOf(wordsOf(layer))]);
  const spelled = spelling(runs, ({ text }) => text, new Set(byWords.keys()));
  // The longest first, as a short label may also be a word inside one of them.
  const groups = [...byWords].sort(([a], [b]) => b.length - a.length);
  const freeFor = (key: string): TextPair['runs'][] => (spelled.get(key) ?? []).filter(isFree);
  for (const [key, same] of groups)
    if (freeFor(key).length === same.length) inSameOrder(same, freeFor(key)).forEach(add);
  for (const [key, same] of groups)
    if (isFree(same) && freeFor(key).length) pairByPlace(same, freeFor(key), () => Infinity);

  const left = (): [LayerNode[], PageRun[]] => [
    nodes.filter((node) => !taken.has(node)),
    runs.filter((run) => !taken.has(run) && run.lines[0].kind === 'text'),
  ];
  const joined = spelling(left()[0], ({ layer }) => wordsOf(layer), new Set(left()[1].map(({ text }) => keyOf(text))));
  for (const run of left()[1])
    for (const stretch of joined.get(keyOf(run.text)) ?? []) add({ nodes: stretch, runs: [run] });

  const [wanted, found] = left();
  const singly = found.map((run): TextPair['runs'] => [run]);
  if (ownWords && wanted.length === found.length) inSameOrder(wanted, singly).forEach(add);
  else pairByPlace(wanted, singly, ({ width, height }) => MATCH.text + height + (ownWords ? width : 0));
  if (ownWords) for (const pair of pairs) addParagraphs(pair, runs, taken);
  return pairs;
}
