import type { ElementFacts } from '../model/capture';
import { area, formatSize, round } from '../model/geometry';
import { groupBy } from '../model/group';
import { describeChange, labelOf, nameOf, quote, tokensAt, toNodes, type ElementNode } from './element-tree';
import type { Remark } from './remark';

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
const SPOKEN: Record<string, string> = {
  'background-color': 'background',
  color: 'text colour',
  'text-decoration-line': 'text-decoration',
};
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

function styleChanges({ before, after }: Pair): { property: string; says: string }[] {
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
    return [
      {
        property,
        says: describeChange(SPOKEN[property] ?? property, wanted, found, tokensAt(after), tokensAt(before)),
      },
    ];
  });
}

function describeMove({ before, after }: Pair): string | undefined {
  const along = (axis: 'x' | 'y'): number =>
    round(after.box[axis] - (after.parent?.box[axis] ?? 0) - before.box[axis] + (before.parent?.box[axis] ?? 0));
  const steps = (
    [
      [along('x'), 'right', 'left'],
      [along('y'), 'down', 'up'],
    ] as const
  ).flatMap(([px, forward, back]) => (Math.abs(px) >= 0.5 ? [`${Math.abs(px)} px ${px > 0 ? forward : back}`] : []));
  return steps.length && area(after.box) ? `moved ${steps.join(' and ')}` : undefined;
}

const isResized = ({ before, after }: Pair): boolean =>
  Math.abs(before.box.width - after.box.width) >= 0.5 || Math.abs(before.box.height - after.box.height) >= 0.5;
const isHidden = (node: ElementNode | undefined): boolean => !!node?.styles.visibility;

/** What changed in one element, and whether that can displace others. */
function causesIn(pair: Pair, pairs: Pair[]): { remarks: Remark[]; displaces: boolean } {
  const { before, after } = pair;
  const remark = (says: string, subject = `${labelOf(after)}:`): Remark => ({ subject, says, box: after.box });
  if (isHidden(before) || isHidden(after)) {
    const switched = isHidden(before) !== isHidden(after) && !isHidden(isHidden(after) ? after.parent : before.parent);
    return {
      remarks: switched
        ? [remark(isHidden(after) ? 'is missing (visibility: hidden)' : 'is new (it was hidden)', labelOf(after))]
        : [],
      displaces: false,
    };
  }
  const changes = styleChanges(pair);
  const remarks = changes.map(({ says }) => remark(says));
  const retyped = (before.text ?? '') !== (after.text ?? '');
  if (retyped)
    remarks.unshift(remark(`text ${quote(before.text ?? '')} → ${quote(after.text ?? '')}`, `${nameOf(after)}:`));

  const spacing = changes.findIndex(({ property }) =>
    /^(gap|flex-direction|align-items|justify-content)/.test(property),
  );
  const pushed = spacing < 0 ? undefined : pairs.find((other) => other.after.parent === after && describeMove(other));
  const cause = remarks[spacing + (retyped ? 1 : 0)];
  if (pushed && cause) cause.says += `, so ${labelOf(pushed.after)} ${describeMove(pushed)}`;
  return { remarks, displaces: retyped || changes.some(({ property }) => LAYOUT.test(property)) };
}

/** With no change of style or content to explain it: the innermost elements that changed size, or else the first that moved. */
function unexplainedLayout(pairs: Pair[]): Remark[] {
  const resized = pairs.slice(1).filter(isResized);
  const holders = new Set(resized.map(({ after }) => after.parent));
  const innermost = resized.filter(({ after }) => !holders.has(after));
  if (innermost.length)
    return innermost.map(({ before, after }) => ({
      subject: `${labelOf(after)}:`,
      says: `size ${formatSize(before.box)} → ${formatSize(after.box)} px`,
      box: after.box,
    }));
  return pairs.slice(1).flatMap((pair) => {
    const says = describeMove(pair);
    return says ? [{ subject: labelOf(pair.after), says, box: pair.after.box }] : [];
  });
}

/** Compares the elements stored with a baseline with those of the capture. */
export function compareElements(baseline: ElementFacts[], candidate: ElementFacts[]): Remark[] {
  const [[before], [after]] = [toNodes(baseline), toNodes(candidate)];
  if (!before || !after) return [];
  const { pairs, missing, added } = match(before, after, { pairs: [], missing: [], added: [] });
  const shows = (node: ElementNode): boolean => area(node.box) > 0 || node.children.some(shows);
  const presence = [
    ...missing.filter(shows).map((node) => ({ subject: labelOf(node), says: 'is missing', box: node.box })),
    ...added.filter(shows).map((node) => ({ subject: labelOf(node), says: 'is new', box: node.box })),
  ];
  const causes = pairs.map((pair) => causesIn(pair, pairs));
  const explained = presence.length > 0 || causes.some(({ displaces }) => displaces);
  return [...presence, ...causes.flatMap(({ remarks }) => remarks), ...(explained ? [] : unexplainedLayout(pairs))];
}
