import type { CaptureFacts } from '../model/capture';
import { changeOf, type Change } from '../model/change';
import { distance, fromHex, type Rgb } from '../model/colour';
import type { ElementNode } from '../model/element-tree';
import { boxOf, intersect, snap, toImage, type Size } from '../model/geometry';
import { groupBy } from '../model/group';
import type { Place } from '../model/known';
import type { Override, Shape } from '../model/shape';
import type { Variable } from '../model/variables';

export const wordsOf = ({ spaced, text }: ElementNode): string => spaced ?? text ?? '';

const allText = (node: ElementNode): string[] => [
  ...(node.text ? [wordsOf(node)] : []),
  ...node.children.flatMap(allText),
];

/** Such as `button.save`. A bare tag is placed by the nearest ancestor that has a name. */
export function nameOf(node: ElementNode): string {
  if (/[.#[]/.test(node.name)) return node.name;
  let named = node.parent;
  while (named && (!/[.#[]/.test(named.name) || named.name === 'div#storybook-root')) named = named.parent;
  return named ? `${named.name} ${node.name}` : node.name;
}

export function subjectOf(node: ElementNode): { element: string; label?: string } {
  const texts = allText(node);
  return { element: nameOf(node), label: texts.length === 1 ? texts[0] : undefined };
}

/** A change of an element. Its region is the element's box on the page, until the critic maps it into the image. */
export const changeIn = (node: ElementNode, given: Pick<Change, 'kind'> & Partial<Change>): Found => ({
  ...changeOf({ ...subjectOf(node), region: node.box, ...given }),
  owner: { element: node.index },
});

export function tokensAt(node: ElementNode | undefined): Record<string, string> {
  return node ? { ...tokensAt(node.parent), ...node.tokens } : {};
}

/** A length such as 8px is the value of many tokens, so its name must suit the property. */
const TOKEN_WORDS: [RegExp, RegExp][] = [
  [/radius/, /radi|round|corner/],
  // A scale of spaces, and not one component's own, such as --card-gap. A short first word is the system's prefix.
  [/padding|margin|gap/, /^--(\w{1,3}-)?((size|dimension)s?-)?(spac|gutter|gap|pad)/],
  [/font-size/, /font|text/],
  [/weight/, /weight/],
  [/background/, /bg|background|surface|fill/],
  [/^color|text/, /text|fg|ink|foreground|on-/],
  [/border/, /border|line|stroke/],
];

/** The tokens that have a value, and may be meant for this property. */
export function tokensWith(tokens: Record<string, string>, property: string, value: string): string[] {
  const words = TOKEN_WORDS.find(([properties]) => properties.test(property))?.[1];
  return Object.keys(tokens).filter((name) => tokens[name] === value && (value.startsWith('#') || words?.test(name)));
}

/** Several tokens with one value part ways in another theme, so one is recommended only if it alone has it. */
export function tokenWith(tokens: Record<string, string>, property: string, value: string): string | undefined {
  const [only, ...others] = tokensWith(tokens, property, value);
  return others.length ? undefined : only;
}

/** Levels by which the colour that is measured on thin strokes may miss the one that they were drawn in. */
const MEASURED_INK = 4;

/** The tokens' values that a text may have been drawn in, the nearest first. */
export const coloursNear = (tokens: Record<string, string>, measured: Rgb): string[] =>
  Object.values(tokens)
    .filter((value) => /^#[\da-f]{6}$/.test(value) && distance(fromHex(value), measured) <= MEASURED_INK)
    .sort((a, b) => distance(fromHex(a), measured) - distance(fromHex(b), measured));

/** The token that a change of value concerns, as far as the values tell. */
function tokenFor(
  property: string,
  wanted: string,
  found: string,
  tokens: Record<string, string>,
  tokensBefore: Record<string, string> = {},
): Pick<Change, 'token' | 'tokenRole' | 'tokenValues'> {
  // Of a shorthand such as `1px solid #ccc`, only the part that changed can be a token.
  const [from, to] = [wanted.split(' '), found.split(' ')];
  const at = from.length === to.length ? from.findIndex((part, index) => part !== to[index]) : -1;
  const [right, wrong] = [from[at] ?? wanted, to[at] ?? found];

  const edited = Object.keys(tokensBefore).find((name) => tokensBefore[name] === right && tokens[name] === wrong);
  if (edited) return { token: edited, tokenRole: 'edited', tokenValues: { from: right, to: wrong } };
  const correct = tokenWith(tokens, property, right);
  return correct ? { token: correct, tokenRole: 'expected' } : { token: null };
}

export const styleChange = (
  node: ElementNode,
  property: string,
  from: string,
  to: string,
  before?: ElementNode,
): Found =>
  changeIn(node, {
    kind: 'style',
    property,
    from,
    to,
    ...tokenFor(property, from, to, tokensAt(node), tokensAt(before)),
  });

/** A change, with what is needed to ask the live page about it. */
export interface Found extends Change {
  owner?: Pick<Shape, 'element' | 'pseudo'>;
  /** The styles that give the page the reference's value. */
  undo?: Override[];
  /** A layer rule measured it. */
  isOfLayers?: boolean;
  /** The variable that the design binds this value to. */
  variable?: Variable;
  /** Which of the layers with its layer's name it is. */
  nth?: number;
  /** Where its record has it, if its patch is of another element. */
  place?: Place;
  /** How much of a difference it makes to the image. */
  weight?: number;
}

export const published = ({
  owner: _source,
  undo: _undo,
  isOfLayers: _layers,
  variable: _variable,
  weight: _weight,
  nth: _nth,
  place: _place,
  ...change
}: Found): Change => change;

/** A change with its region in the capture's pixels. */
export const inImage = (change: Found, { facts, pixels }: { facts: CaptureFacts; pixels: Size }): Found => ({
  ...change,
  region: intersect(snap(toImage(change.region, { origin: facts.origin, scale: facts.framing.scale })), boxOf(pixels)),
});

/** The most visible first. Equal changes count together, as they have one note. */
export function byWeight(changes: Found[]): Found[] {
  const total = (group: Found[]): number => group.reduce((sum, { weight = Infinity }) => sum + weight, 0);
  const groups = groupBy(changes, ({ kind, property, from, to }) => [[kind, property, from, to].join()]);
  return [...groups.values()].sort((a, b) => Math.sign(total(b) - total(a)) || 0).flat();
}

/** The overrides that undo some changes, each of them once. */
export const undosOf = (changes: Pick<Found, 'undo'>[]): Override[] => [
  ...new Map(changes.flatMap(({ undo = [] }) => undo).map((one) => [JSON.stringify(one), one])).values(),
];

/** Whether two sets of overrides set one property of one element, be it through a shorthand. */
export function collide(some: Override[], others: Override[]): boolean {
  const isSame = (a: string, b: string): boolean => `${a}-`.startsWith(`${b}-`) || `${b}-`.startsWith(`${a}-`);
  return some.some((one) =>
    others.some(
      ({ element, pseudo, styles }) =>
        element === one.element &&
        pseudo === one.pseudo &&
        Object.keys(styles).some((a) => Object.keys(one.styles).some((b) => isSame(a, b))),
    ),
  );
}
