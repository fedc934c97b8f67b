import { inPx } from '../../model/css';
import type { Font } from '../../model/shape';
import { boxOfRuns, lettersOf, wordsOf, type TextPair } from './match-text';
import { colourChange, valueChange, type LayerChange } from './pairs';

interface Letter<Owner> {
  letter: string;
  font: Font;
  owner: Owner;
}

function cased(text: string, transform: string): string {
  if (transform === 'capitalize') return text.replace(/(?<=^|\s)\p{L}/gu, (letter) => letter.toUpperCase());
  return transform === 'uppercase' ? text.toUpperCase() : transform === 'lowercase' ? text.toLowerCase() : text;
}

const lettersIn = <Owner>(text: string, font: Font, owner: Owner): Letter<Owner>[] =>
  [...lettersOf(cased(text, font.transform))].map((letter) => ({ letter, font, owner }));

/** Loaders and variable fonts give a family names such as `__Inter_1a2b3c` and `Inter Variable`. */
const familyKey = (family: string): string =>
  family
    .toLowerCase()
    .replace(/^_+|_[\da-f]{6}$|variable|\bvar\b|\bvf\b/g, '')
    .replace(/[^\p{L}\p{N}]/gu, '');

function fontChanges(
  wanted: Font,
  found: Font,
  designOpacity: number,
  opacity: number,
): [property: string, from: string, to: string][] {
  const slant = ({ italic }: Font): string => (italic ? 'italic' : 'normal');
  const colour =
    wanted.colour && found.colour
      ? colourChange('color', [wanted.colour, designOpacity], [found.colour, opacity])
      : undefined;
  const checks: [differs: boolean, string, string, string][] = [
    [
      familyKey(wanted.family) !== familyKey(found.family) && !!wanted.family,
      'font-family',
      wanted.family,
      found.family,
    ],
    [Math.abs(wanted.size - found.size) > 0.1, 'font-size', inPx(wanted.size), inPx(found.size)],
    [wanted.weight !== found.weight, 'font-weight', String(wanted.weight), String(found.weight)],
    [wanted.italic !== found.italic, 'font-style', slant(wanted), slant(found)],
    // Spacing in em follows from the size.
    [
      Math.abs(wanted.letterSpacing - found.letterSpacing) > 0.051 &&
        Math.abs(wanted.letterSpacing / wanted.size - found.letterSpacing / found.size) > 0.001,
      'letter-spacing',
      inPx(wanted.letterSpacing),
      inPx(found.letterSpacing),
    ],
    [wanted.decoration !== found.decoration, 'text-decoration-line', wanted.decoration, found.decoration],
  ];
  return [...checks.filter(([differs]) => differs).map(([, ...change]) => change), ...(colour ? [colour] : [])];
}

/** The words that differ, with one on each side. */
function differingWords(from: string, to: string): [string, string] {
  const [a, b] = [from.trim().split(/\s+/), to.trim().split(/\s+/)];
  if (from.length <= 40 && to.length <= 40) return [a.join(' '), b.join(' ')];
  let [start, end] = [0, 0];
  while (start < Math.min(a.length, b.length) && a[start] === b[start]) start++;
  while (end < Math.min(a.length, b.length) - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  const part = (words: string[]): string =>
    words.slice(Math.max(0, start - 1), words.length - Math.max(0, end - 1)).join(' ');
  return [part(a), part(b)];
}

/** Line heights differ if they still do once Figma has rounded its own, and do not just follow from a wrong size. */
export function lineHeightChange({ nodes: [{ layer }], runs: [{ font, lines }] }: TextPair): LayerChange | undefined {
  const wanted = layer.runs?.[0]?.font;
  const found = font.lineHeight ?? lines[0].box.height;
  if (
    !wanted?.lineHeight ||
    Math.abs(wanted.lineHeight - found) <= (font.lineHeight ? 0.51 : 1.01) ||
    Math.abs(wanted.lineHeight / wanted.size - found / font.size) < 0.005
  )
    return undefined;
  return valueChange(layer, lines[0], 'line-height', inPx(wanted.lineHeight), font.lineHeight ? inPx(found) : 'normal');
}

/** Compares run by run. Line height and alignment show only in where lines are, so a single line's are the spacing rule's. */
export function compareText(pair: TextPair, ownWords: boolean): LayerChange[] {
  const { nodes, runs } = pair;
  const wanted = nodes.flatMap(({ layer }) =>
    (layer.runs ?? []).flatMap(({ text, font }) => lettersIn(text, font, layer)),
  );
  const found = runs.flatMap((run) => lettersIn(run.text, run.font, run));
  const [from, to] = [wanted, found].map((letters) => letters.map(({ letter }) => letter).join(''));
  const [{ layer }, [first]] = [nodes[0], runs[0].lines];
  const changes: LayerChange[] = [];

  const [designCase = 'none', pageCase] = [layer.runs?.[0]?.font.transform, runs[0].font.transform];
  const sameWords = from?.toUpperCase() === to?.toUpperCase();
  if (
    designCase !== pageCase &&
    (sameWords
      ? from !== to
      : ownWords &&
        (designCase !== 'none' || pageCase === 'uppercase') &&
        cased(runs[0].text, designCase) !== cased(runs[0].text, pageCase))
  )
    changes.push(valueChange(layer, first, 'text-transform', designCase, pageCase));
  else if (from !== to && !ownWords) {
    const words = differingWords(
      nodes.map((node) => wordsOf(node.layer)).join(' '),
      runs.map(({ text }) => text).join(' '),
    );
    changes.push({ kind: 'text', layer, shape: first, from: words[0], to: words[1], region: boxOfRuns(runs) });
  }

  // With other words, only the first letters are sure to correspond.
  let last: [Font?, Font?] = [];
  for (const [at, { font, owner }] of wanted.slice(0, sameWords ? undefined : 1).entries()) {
    const built = found[at];
    if (!built || (last[0] === font && last[1] === built.font)) continue;
    last = [font, built.font];
    const shape = { ...built.owner.lines[0], box: boxOfRuns([built.owner]) };
    changes.push(
      ...fontChanges(font, built.font, owner.opacity ?? 1, shape.opacity).map((change) =>
        valueChange(owner, shape, ...change),
      ),
    );
  }
  const pitch = runs.some(({ lines }) => lines.length > 1) ? lineHeightChange(pair) : undefined;
  return pitch ? [...changes, pitch] : changes;
}
