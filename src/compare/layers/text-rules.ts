import { inPx, PLAIN_LETTERS } from '../../model/css';
import { familyKey } from '../../model/font-names';
import type { Layer } from '../../model/layer';
import type { Font, Shape } from '../../model/shape';
import { TEXT, VALUE } from '../limits';
import { boxOfNodes, boxOfRuns, lettersOf, wordsOf, type TextPair } from './match-text';
import { colourAnswer, gradientAnswer, type Answer, type Differs } from './values';

interface Letter<Owner> {
  letter: string;
  font: Font;
  owner: Owner;
}

/** An answer about one run of a text. */
export interface TextAnswer {
  layer: Layer;
  shape: Shape;
  answer: Answer;
}

function cased(text: string, transform: string): string {
  if (transform === 'capitalize') return text.replace(/(?<=^|\s)\p{L}/gu, (letter) => letter.toUpperCase());
  return transform === 'uppercase' ? text.toUpperCase() : transform === 'lowercase' ? text.toLowerCase() : text;
}

const lettersIn = <Owner>(text: string, font: Font, owner: Owner): Letter<Owner>[] =>
  [...lettersOf(cased(text, font.transform))].map((letter) => ({ letter, font, owner }));

const unless = (isSame: boolean, property: string, from: string, to: string): Differs | undefined =>
  isSame ? undefined : { property, from, to };

function familyRule({ family }: Font, found: Font): Answer {
  const wanted = familyKey(family);
  if (!wanted || wanted === familyKey(found.face ?? found.family)) return undefined;
  // A font's file may have a longer name than its family, or one that was made unreadable.
  if (wanted === familyKey(found.family)) return { unmeasured: `its face, which calls itself ${found.face}` };
  return { property: 'font-family', from: family, to: found.family, undo: { 'font-family': JSON.stringify(family) } };
}

function weightRule({ weight, namedWeight }: Font, found: Font): Answer {
  const drawn = found.weight === weight ? (found.thickenedTo ?? weight) : found.weight;
  if (drawn === namedWeight) return { unmeasured: `its weight, which is ${weight} by number and ${drawn} by name` };
  return unless(drawn === weight, 'font-weight', String(weight), String(drawn));
}

/** Figma keeps a superscript's size and draws it smaller, where CSS as a rule sets a smaller one. */
const sizeRule = (wanted: Font, found: Font): Answer =>
  wanted.position
    ? unless(
        found.position ? found.position === wanted.position : found.size < wanted.size,
        'vertical-align',
        wanted.position,
        found.position ?? 'baseline',
      )
    : unless(Math.abs(wanted.size - found.size) <= VALUE.fontSize, 'font-size', inPx(wanted.size), inPx(found.size));

/** Spacing in em follows from the size. */
const spacingRule = (wanted: Font, found: Font): Answer =>
  unless(
    Math.abs(wanted.letterSpacing - found.letterSpacing) <= VALUE.letterSpacing ||
      Math.abs(wanted.letterSpacing / wanted.size - found.letterSpacing / found.size) <= VALUE.letterSpacingEm,
    'letter-spacing',
    inPx(wanted.letterSpacing),
    inPx(found.letterSpacing),
  );

function colourRule(wanted: Font, found: Font, layer: Layer, shape: Shape): Answer {
  if (wanted.colour && found.colour)
    return colourAnswer('color', [wanted.colour, layer.opacity ?? 1], [found.colour, shape.opacity]);
  if (!(wanted.colour ?? wanted.gradient) || !(found.colour ?? found.gradient)) return { unmeasured: 'its colour' };
  const [a, b] = [wanted, found].map(({ gradient, colour }) => ({
    gradient,
    under: colour ?? undefined,
    size: layer.box,
  }));
  // Each gradient spans its own box, which need not be the same, so the pixels judge it as well.
  return (a && b && gradientAnswer(a, b)) ?? { unmeasured: 'where its gradient lies' };
}

function fontRules(wanted: Font, found: Font, layer: Layer, shape: Shape): Answer[] {
  const slant = ({ italic }: Font): string => (italic ? 'italic' : 'normal');
  return [
    familyRule(wanted, found),
    sizeRule(wanted, found),
    weightRule(wanted, found),
    unless(wanted.italic === found.italic, 'font-style', slant(wanted), slant(found)),
    spacingRule(wanted, found),
    unless(wanted.decoration === found.decoration, 'text-decoration-line', wanted.decoration, found.decoration),
    colourRule(wanted, found, layer, shape),
    ...Object.entries(wanted.effects ? {} : (found.extras ?? {})).map(([property, to]) => ({
      property,
      from: PLAIN_LETTERS[property] ?? '',
      to,
    })),
  ];
}

/** Words up to this many letters are quoted whole. */
const QUOTED = 40;

/** The words that differ, with one on each side. */
function differingWords(from: string, to: string): [string, string] {
  const [a, b] = [from.trim().split(/\s+/), to.trim().split(/\s+/)];
  if (from.length <= QUOTED && to.length <= QUOTED) return [a.join(' '), b.join(' ')];
  let [start, end] = [0, 0];
  while (start < Math.min(a.length, b.length) && a[start] === b[start]) start++;
  while (end < Math.min(a.length, b.length) - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  const part = (words: string[]): string =>
    words.slice(Math.max(0, start - 1), words.length - Math.max(0, end - 1)).join(' ');
  return [part(a), part(b)];
}

/** Line heights differ if they still do once Figma has rounded its own, and do not just follow from a wrong size. */
export function lineHeightRule({ nodes: [{ layer }], runs: [{ font, lines }] }: TextPair): Differs | undefined {
  const wanted = layer.runs?.[0]?.font;
  const found = font.lineHeight ?? lines[0].box.height;
  if (!wanted?.lineHeight) return undefined;
  return unless(
    Math.abs(wanted.lineHeight - found) <= VALUE.lineHeight * (font.lineHeight ? 1 : 2) ||
      Math.abs(wanted.lineHeight / wanted.size - found / font.size) < VALUE.lineHeightEm,
    'line-height',
    inPx(wanted.lineHeight),
    font.lineHeight ? inPx(found) : 'normal',
  );
}

/** `from` and `to` are the letters as they are drawn. A difference of words has the property `text`. */
function wordsRule({ nodes, runs }: TextPair, from: string, to: string, ownWords: boolean): Answer {
  const [designCase = 'none', pageCase] = [nodes[0].layer.runs?.[0]?.font.transform, runs[0].font.transform];
  const isCaseShown =
    from.toUpperCase() === to.toUpperCase()
      ? from !== to
      : ownWords &&
        (designCase !== 'none' || pageCase === 'uppercase') &&
        cased(runs[0].text, designCase) !== cased(runs[0].text, pageCase);
  if (designCase !== pageCase && isCaseShown) return { property: 'text-transform', from: designCase, to: pageCase };
  if (from === to || ownWords) return undefined;
  const words = differingWords(
    nodes.map((node) => wordsOf(node.layer)).join(' '),
    runs.map(({ text }) => text).join(' '),
  );
  const isWhole = runs.every(({ lines }) => lines.every(({ tail, clipped }) => tail === undefined && !clipped));
  return {
    property: 'text',
    from: words[0],
    to: words[1],
    isSubtle: !isWhole || Math.abs(from.length - to.length) < TEXT.sureLetters,
  };
}

const hasEffects = ({ nodes, runs }: TextPair): boolean =>
  [...nodes.flatMap(({ layer }) => layer.runs ?? []), ...runs].some(({ font }) => font.effects);

/** Compares run by run. Line height and alignment show only in where lines are, so a single line's are the spacing rules'. */
export function textRules(pair: TextPair, ownWords: boolean): TextAnswer[] {
  const { nodes, runs } = pair;
  const wanted = nodes.flatMap(({ layer }) =>
    (layer.runs ?? []).flatMap(({ text, font }) => lettersIn(text, font, layer)),
  );
  const found = runs.flatMap((run) => lettersIn(run.text, run.font, run));
  const [from = '', to = ''] = [wanted, found].map((letters) => letters.map(({ letter }) => letter).join(''));
  const whole = { layer: nodes[0].layer, shape: { ...runs[0].lines[0], box: boxOfRuns(runs) } };
  const answers: TextAnswer[] = [{ ...whole, answer: wordsRule(pair, from, to, ownWords) }];

  // With other words, only the first letters are sure to correspond.
  let last: [Font?, Font?] = [];
  for (const [at, { font, owner }] of wanted
    .slice(0, from.toUpperCase() === to.toUpperCase() ? undefined : 1)
    .entries()) {
    const built = found[at];
    if (!built || (last[0] === font && last[1] === built.font)) continue;
    last = [font, built.font];
    const shape = { ...built.owner.lines[0], box: boxOfRuns([built.owner]) };
    answers.push(...fontRules(font, built.font, owner, shape).map((answer) => ({ layer: owner, shape, answer })));
  }
  if (runs.some(({ lines }) => lines.length > 1)) answers.push({ ...whole, answer: lineHeightRule(pair) });
  const unread = whole.layer.unread ?? (hasEffects(pair) ? 'its effects' : undefined);
  if (unread) answers.push({ ...whole, answer: { unmeasured: unread } });
  return answers;
}

/**
 * What equal values say about a text's pixels: that each `line` is the same, or only that the `block` is, since its
 * lines may break at other words. Undefined if they say nothing of them.
 */
export function likenessOf(
  { nodes, runs }: TextPair,
  rows: { design: number; page: number },
): 'line' | 'block' | undefined {
  const fonts = [...nodes.flatMap(({ layer }) => layer.runs ?? []), ...runs].map(({ font }) => font);
  const lines = runs.flatMap((run) => run.lines);
  if (lines.some(({ clipped }) => clipped)) return undefined;
  const isCut = lines.some(({ tail }) => tail !== undefined);
  if (rows.design === 1 && rows.page === 1 && !isCut) return fonts.some(({ position }) => position) ? 'block' : 'line';
  const design = boxOfNodes(nodes);
  const breaksByHand = /[\n\u2028]/.test(nodes.map(({ layer }) => wordsOf(layer).trim()).join(''));
  const wrapsAlike =
    nodes.length === 1 &&
    lines.every(({ room = Infinity, box }) => Math.abs(room - design.width) <= VALUE.room && box.width <= room + 1) &&
    Math.abs(rows.design - rows.page) <= (isCut ? 0 : 1) &&
    breaksByHand ===
      runs.some(({ lines: [first] }, at) => at > 0 && startsParagraph(first, runs[at - 1]?.lines.at(-1)));
  return wrapsAlike ? 'block' : undefined;
}

/** Whether a run starts on a new row, though the row before had room for more. */
const startsParagraph = ({ box, font }: Shape, before: Shape | undefined): boolean =>
  !!before && box.y > before.box.y + before.box.height / 2 && (before.room ?? 0) - before.box.width > (font?.size ?? 0);
