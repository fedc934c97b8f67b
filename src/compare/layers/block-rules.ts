import { inPx } from '../../model/css';
import { ancestry, type ElementNode } from '../../model/element-tree';
import { bottom, centreOf, right } from '../../model/geometry';
import type { Shape } from '../../model/shape';
import { SPACING } from '../limits';
import { boxOfRuns, lettersOf, wordsOf, type TextPair } from './match-text';
import type { TextAnswer } from './text-rules';
import type { Answer } from './values';

/** The em before a list's words within which its marker lies. */
const INDENT = 3;
const BULLETS = /^(disc|circle|square|")/;

/** What the page draws before a text's first line, as a list's marker: its own, or one built by hand. */
export function markerOf({ nodes, runs }: TextPair, shapes: Shape[], elements: ElementNode[]): Shape | undefined {
  const [{ font, lines }] = runs;
  const { box: line, element } = lines[0];
  const holders = ancestry(elements[element])
    .slice(0, 2)
    .map(({ index }) => index);
  const isOwn = (shape: Shape): boolean =>
    (shape.pseudo === '::marker' || (shape.pseudo === '::before' && !!shape.text)) && holders.includes(shape.element);
  const isBefore = ({ box }: Shape): boolean =>
    box.x < line.x &&
    line.x - box.x <= INDENT * font.size &&
    right(box) <= line.x + 1 &&
    box.y < bottom(line) &&
    bottom(box) > line.y;
  return shapes.find(isOwn) ?? (nodes[0].layer.list ? shapes.find(isBefore) : undefined);
}

function listRule({ nodes: [{ layer }] }: TextPair, found: Shape | undefined): Answer {
  const from = layer.listStyle;
  if (!from) return undefined;
  if (found && !found.marker) return { unmeasured: 'its markers, which the page builds itself' };
  const to = found?.marker ?? 'none';
  return to !== 'none' && BULLETS.test(from) === BULLETS.test(to)
    ? undefined
    : { property: 'list-style-type', from, to };
}

/** Compares the most room that each side leaves between two rows. An empty line is room too. */
function paragraphRule({ nodes: [{ layer }], runs }: TextPair, ownWords: boolean): Answer {
  const { paragraphSpacing, runs: [first] = [] } = layer;
  const pitch = first?.font.lineHeight;
  const lines = runs.flatMap((run) => run.lines).filter(({ font }) => !font?.position);
  if (paragraphSpacing === undefined || !pitch || lines.some(({ font }) => font?.size !== first.font.size))
    return undefined;
  const breaks = Math.max(
    ...(wordsOf(layer).trim().match(/\n\s*/g) ?? ['\n']).map((run) => run.split('\n').length - 1),
  );
  const wanted = breaks * paragraphSpacing + (breaks - 1) * Math.round(pitch);
  const rooms = lines.map(
    ({ box, font }, at) => centreOf(box).y - centreOf(lines[at - 1]?.box ?? box).y - (font?.lineHeight ?? box.height),
  );
  const found = Math.max(0, ...rooms);
  const hasOtherWords = ownWords && lettersOf(wordsOf(layer)) !== lettersOf(runs.map(({ text }) => text).join(''));
  // The story's own words may be one paragraph.
  if (Math.abs(found - wanted) <= SPACING.doubtful || (hasOtherWords && found <= SPACING.doubtful)) return undefined;
  return { property: 'paragraph-spacing', from: inPx(wanted), to: inPx(Math.round(found)), undo: null };
}

/** What a text has as a whole: its list's markers, and the room between its paragraphs. */
export function blockRules(pair: TextPair, marker: Shape | undefined, ownWords: boolean): TextAnswer[] {
  const whole = { layer: pair.nodes[0].layer, shape: { ...pair.runs[0].lines[0], box: boxOfRuns(pair.runs) } };
  return [listRule(pair, marker), paragraphRule(pair, ownWords)].map((answer) => ({ ...whole, answer }));
}
