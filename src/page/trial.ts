import { union, type Box } from '../model/geometry';
import { groupBy } from '../model/group';
import type { Leeway, Override, Shape } from '../model/shape';
import { override, under } from './dom/override';
import { lineage } from './dom/tree';
import { onUndo } from './dom/undo';
import { lastMeasured } from './measure';
import { tokensOf } from './measure/elements';
import { readScene, type Part } from './measure/scene';
import { readShapes } from './measure/shapes';
import { applyPatches } from './patch';

let undos: (() => void)[] = [];

function endTrial(): void {
  for (const undo of undos.splice(0).reverse()) undo();
}

/** Replaces the styles that are on trial. */
export function tryStyles(overrides: Override[]): void {
  endTrial();
  undos = applyPatches(overrides);
  onUndo(endTrial);
}

/** Makes the last measurement's subject transparent until the next trial, to show what lies behind it. */
export function hideSubject(): void {
  const { listed, subject } = lastMeasured();
  tryStyles(subject.map((part) => ({ element: listed.indexOf(part), styles: { opacity: '0' } })));
}

export interface Painted {
  shapes: Shape[];
  leeway: Leeway;
  /** The box of the subject. */
  frame?: Box;
}

/** What the last measurement's subject paints now. */
export function readPainted(): Painted {
  const { listed, subject } = lastMeasured();
  const now = new Map(readScene().parts.map((part) => [part.element, part]));
  const reread = (part: Part): Part => now.get(part.element) ?? part;
  const parts = subject.map(reread);
  return { ...readShapes(listed.map(reread), parts), frame: union(parts.map(({ box }) => box)) };
}

/** What would be painted under each set of overrides, with no frame drawn. */
export const paintedUnder = (trials: Override[][]): Painted[] =>
  trials.map((overrides) => under(applyPatches(overrides), readPainted));

export interface TokenQuestion extends Pick<Shape, 'element' | 'pseudo'> {
  properties: string[];
  /** Only tokens with one of these values are tried. */
  values: string[];
}

export interface TokensBehind {
  /** The nearest custom property whose change changes the value. */
  used: string;
  /** The one that it has its own value from, through any aliases. */
  origin: string;
  /** Those two, and the aliases between them. */
  all: string[];
}

function tokenBehind({ element: index, pseudo, properties, values }: TokenQuestion): TokensBehind | null {
  const element = lastMeasured().listed[index]?.element;
  if (!element) return null;
  const style = getComputedStyle(element, pseudo);
  const read = (names: string[]): string[] => names.map((name) => style.getPropertyValue(name));
  const names = Object.entries(tokensOf(element)).flatMap(([name, value]) =>
    values.some(
      (wanted) =>
        value
          .replaceAll(/["']/g, '')
          .split(/[\s,]+/)
          .includes(wanted) || value === wanted,
    )
      ? [name]
      : [],
  );
  const [before, tokensBefore] = [read(properties).join(), read(names)];
  // For each token that changes the value, how many tokens follow it.
  const reach = new Map<string, number>();
  // An alias is resolved where it is declared, which is mostly the root.
  for (const holder of lineage(element))
    for (const name of names.filter((one) => !reach.has(one))) {
      const other = CSS.supports('color', style.getPropertyValue(name)) ? '#010203' : '7px';
      under([override(holder, { [name]: other })], () => {
        if (read(properties).join() !== before)
          reach.set(name, read(names).filter((value, at) => value !== tokensBefore[at]).length);
      });
    }
  const [used] = reach.keys();
  const [[origin] = []] = [...reach].sort(([, a], [, b]) => b - a);
  return used && origin ? { used, origin, all: [...reach.keys()] } : null;
}

export const tokensBehind = (questions: TokenQuestion[]): (TokensBehind | null)[] => questions.map(tokenBehind);

/**
 * Puts each of `edits` back alone. Says which of them only follow from another, as an alias does, and for each
 * question the first of the rest that changes its answer.
 */
export function traceEdits({ edits, questions }: { edits: Override[]; questions: Omit<TokenQuestion, 'values'>[] }): {
  derived: boolean[];
  behind: number[];
} {
  const { listed } = lastMeasured();
  const read = (element: number, properties: string[]): string => {
    const style = listed[element]?.style;
    return properties.map((property) => style?.getPropertyValue(property)).join();
  };
  const readAll = (): string[] => [
    ...edits.map(({ element, styles }) => read(element, Object.keys(styles))),
    ...questions.map(({ element, properties }) => read(element, properties)),
  ];
  const now = readAll();
  const moved = edits.map((edit) => under(applyPatches([edit]), readAll).map((value, at) => value !== now[at]));
  const derived = edits.map((_, at) => moved.some((by, other) => other !== at && by[at]));
  return {
    derived,
    behind: questions.map((_, at) => moved.findIndex((by, edit) => !derived[edit] && by[edits.length + at])),
  };
}

export interface FollowQuestion {
  token: string;
  /** The elements that may paint the value. */
  targets: Pick<Shape, 'element' | 'pseudo'>[];
  properties: string[];
}

/** Whether a change of the token changes the value. It is `unknown` where the page gives a length in some other way, as by a margin. */
export function followTokens(questions: FollowQuestion[]): ('yes' | 'no' | 'unknown')[] {
  const { listed } = lastMeasured();
  const elementsOf = ({ targets }: FollowQuestion): { element: Element; pseudo?: string }[] =>
    targets.flatMap(({ element, pseudo }) => (listed[element] ? [{ element: listed[element].element, pseudo }] : []));
  const read = (question: FollowQuestion): string[] =>
    elementsOf(question).flatMap(({ element, pseudo }) =>
      // An icon's colour is its paths'.
      [element, ...(element instanceof SVGElement ? element.querySelectorAll('*') : [])].flatMap((one) =>
        question.properties.map((name) => getComputedStyle(one, pseudo).getPropertyValue(name)),
      ),
    );
  const answers = new Map<FollowQuestion, 'yes' | 'no' | 'unknown'>();
  for (const [token, own] of groupBy(questions, (question) => [question.token])) {
    const holders = [...new Set(own.flatMap(elementsOf).flatMap(({ element }) => [...lineage(element)]))];
    const value = tokensOf(elementsOf(own[0])[0]?.element ?? document.body)[token] ?? '';
    const isLength = /^[\d.]+(px)?$/.test(value);
    const before = own.map(read);
    const other = isLength ? value.replace(/^[\d.]+/, (number) => String(Number(number) + 7)) : '#010203';
    const after = under(
      holders.map((holder) => override(holder, { [token]: other })),
      () => own.map(read),
    );
    own.forEach((question, at) => {
      const isElsewhere = isLength && (!parseFloat(value) || !before[at]?.includes(value));
      answers.set(question, before[at]?.join() !== after[at]?.join() ? 'yes' : isElsewhere ? 'unknown' : 'no');
    });
  }
  return questions.map((question) => answers.get(question) ?? 'unknown');
}
