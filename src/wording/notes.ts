import type { Change, Source } from '../model/change';
import { formatSize, type Point } from '../model/geometry';
import { groupBy } from '../model/group';
import type { Mark } from '../model/known';
import type { Note } from '../model/verdict';
import { oneLine } from './escape';
import { formatDay } from './moved';
import { count } from './words';

export const MAX_NOTES = 8;

const SPOKEN: Record<string, string> = {
  'background-color': 'background',
  color: 'text colour',
  'icon-color': 'icon colour',
  'border-color': 'border colour',
  'text-decoration-line': 'text-decoration',
};

export const spokenProperty = (property: string): string => SPOKEN[property] ?? property;

export const quote = (text: string): string => `"${text.length > 40 ? `${text.slice(0, 39)}…` : text}"`;

const subjectOf = ({ element, label }: Pick<Change, 'element' | 'label'>): string =>
  element ? `${element}${label ? ` ${quote(label)}` : ''}` : 'the image';

export function describeMove({ x, y }: Point): string {
  const steps = [
    x && `${Math.abs(x)} px ${x > 0 ? 'right' : 'left'}`,
    y && `${Math.abs(y)} px ${y > 0 ? 'down' : 'up'}`,
  ];
  return `moved ${steps.filter(Boolean).join(' and ')}`;
}

const describeRoom = ({ x, y }: Point): string =>
  `: has ${Math.abs(x || y)} px ${(x || y) > 0 ? 'more' : 'less'} room before its ${x ? 'right' : 'bottom'} edge`;

/** What can be said of a shape that differs, with no value. */
const SHAPES: Record<string, string> = {
  icon: 'this icon has another shape in the design',
  picture: 'its picture is another, or is cropped or turned in another way',
  background: 'its background differs from the design',
  edge: 'its border is drawn differently',
  shadow: 'its shadow differs from the design',
};

function describeToken({ token, tokenRole, expectedToken }: Change): string {
  if (!token || !tokenRole) return '';
  if (expectedToken) return ` (from ${token}, and should be var(${expectedToken}))`;
  return ` (${{ edited: `${token} was changed`, expected: `should be var(${token})`, used: `from ${token}` }[tokenRole]})`;
}

/** What follows the element's name. */
function predicateOf(change: Change): string {
  const { kind, property, from, to, region, offset, displaced } = change;
  const place = `${formatSize(region)} px at ${region.x},${region.y}`;
  switch (kind) {
    case 'style':
      if (property === change.token) return `: ${property} ${from} → ${to}`;
      return `: ${spokenProperty(property ?? '')} ${from} → ${to}${change.guess ? ' (a guess)' : ''}${describeToken(change)}${displaced ? `, so ${subjectOf(displaced)} ${describeMove(displaced.offset)}` : ''}`;
    case 'text':
      return from === null
        ? ': its wording differs from the design (a guess)'
        : `: text ${quote(from)} → ${quote(to ?? '')}`;
    case 'size':
      if (offset) return describeRoom(offset);
      return `: size ${from} → ${to} px${change.guess ? ' (a guess)' : ''}`;
    case 'move':
      if (property) return `: ${property} ${quote(from ?? '')} → ${quote(to ?? '')}`;
      return ` ${describeMove(offset ?? { x: 0, y: 0 })}`;
    case 'missing':
      if (property === 'box-shadow') return `: the design has a shadow or a ring around it, and it has none`;
      if (property?.startsWith('border')) return `: the design has a line along it, and it has no ${property}`;
      if (property === 'content') return `: something that the design has is missing, ${place}`;
      return from
        ? `: something ${from} that the reference has is missing, ${place}`
        : ` is missing${property ? ' (visibility: hidden)' : ''}`;
    case 'extra':
      return to
        ? `: has something ${to} that the reference has not, ${place}`
        : ` is new${property ? ' (it was hidden)' : ''}`;
    case 'shape':
      return `: ${SHAPES[property ?? ''] ?? `is drawn differently in ${place}`}`;
    case 'pixels':
      return from ? `: ${property ? 'fill ' : ''}colour ${from} → ${to} in ${place}` : `: differs in ${place}`;
  }
}

/** A change as a row of a table: what differs, the design's value and the built one. */
export function cellsOf({ kind, property, from, to, offset }: Change): [string, string, string] {
  if (kind === 'missing' || kind === 'extra')
    return kind === 'missing' ? ['layer', 'there', 'missing'] : ['element', 'none', 'there'];
  if (kind === 'move' && !property) return ['place', '', describeMove(offset ?? { x: 0, y: 0 })];
  if (kind === 'size' && offset) return ['room', '', describeRoom(offset).slice(2)];
  return [kind === 'text' ? 'words' : spokenProperty(property ?? kind), from ?? '', to ?? ''];
}

export const describeChange = (change: Change): string => oneLine(fullSubjectOf(change) + predicateOf(change));

function fullSubjectOf(change: Change): string {
  const { element, layer, label } = change;
  if (layer === undefined) return subjectOf(change);
  return element
    ? `${subjectOf(change)} (layer ${quote(layer)})`
    : `layer ${quote(layer)}${label ? ` with the words ${quote(label)}` : ''}`;
}

/** A change, with the design's part in it. Where the page has the old value, the arrow is the design's own edit. */
function describeWithMove(change: Change): string {
  const { kind, moved, designChange, knownFrom, property, from, to, guess } = change;
  const day = designChange ? ` on ${formatDay(designChange.at)}` : '';
  const known = knownFrom ? `. It was a known difference while the design had ${knownFrom}` : '';
  if (moved === 'both')
    return `${describeChange(change)}. The design changed there too${day}${designChange?.was ? `, from ${designChange.was}` : ''}${known}`;
  if (moved !== 'design') return describeChange(change) + known;
  if (from === null || to === null || guess || (kind !== 'style' && kind !== 'text'))
    return `${describeChange(change)}. The design changed there${day}, and the page has not followed`;
  const [what, old, now] =
    kind === 'text' ? ['words', quote(to), quote(from)] : [spokenProperty(property ?? ''), to, from];
  return oneLine(
    `${fullSubjectOf(change)}: the design changed${day}: ${what} ${old} → ${now}${known}. The page still has ${old}${describeToken(change)}`,
  );
}

const wholeOf = (change: Change): string =>
  change.kind === 'missing' || change.kind === 'extra' ? describeChange(change) : predicateOf(change);

/** What the changes of one edit share: its token, its declaration, or else all that is said of them. */
function editOf(change: Change): string {
  const { tokenValues, token, source, property } = change;
  if (tokenValues) return JSON.stringify([token, tokenValues]);
  return source && property ? `${placeOf(source)} ${property}` : wholeOf(change) + (source ? placeOf(source) : '');
}

function noteOn([first, ...others]: [Change, ...Change[]]): Note {
  const rest = others.every((other) => wholeOf(other) === wholeOf(first))
    ? `, as in ${count(others.length, 'other element')}`
    : `, with ${count(others.length, 'other change')} from the same declaration`;
  return {
    text: describeWithMove(first) + (others.length ? rest : ''),
    by: 'critic',
    box: first.region,
    source: first.source,
  };
}

/** One note for each edit, in the order of the changes. If there are too many, the last one counts the rest. */
export function notesOn(changes: Change[]): Note[] {
  const notes = [...groupBy(changes, (change) => [editOf(change) + change.moved]).values()].map(noteOn);
  if (notes.length <= MAX_NOTES) return notes;
  const shown = notes.slice(0, MAX_NOTES - 1);
  const rest = count(notes.length - shown.length, 'more difference');
  return [...shown, { text: `and ${rest}, which verdict.json lists`, by: 'critic' }];
}

export const modelNote = (text: string): Note => ({ text: `(model) ${text}`, by: 'model' });

/** The one edit behind a change, said of no element in particular where it may be of many. */
export function describeCause(change: Change): string {
  const { kind, element, label, layer, token, tokenOrigin, tokenValues, property, from, to } = change;
  if (tokenValues) return `${token} ${tokenValues.from} → ${tokenValues.to}`;
  if (kind !== 'style')
    return describeChange(element ? { ...change, layer: undefined, label: undefined } : { ...change, layer, label });
  const used = change.tokenRole === 'used' ? token : tokenOrigin;
  if (used && (change.mayBeWrongToken ?? change.expectedToken)) {
    const instead = change.expectedToken
      ? `in place of ${change.expectedToken}`
      : "and another token has the design's value";
    return `${spokenProperty(property ?? '')} ${from} → ${to}: ${used} is used, ${instead}`;
  }
  // No token has a border's whole value, or `none` for a colour.
  if (used && /^(border|outline)(-(top|right|bottom|left))?$/.test(property ?? ''))
    return `${property} ${from} → ${to} (from ${used})`;
  if (used && tokenOrigin)
    return `${used} ${from} → ${to}${used === tokenOrigin ? '' : ` (an alias of ${tokenOrigin})`}`;
  return `${spokenProperty(property ?? '')} ${from} → ${to}${element ? ` on ${element}` : ''}`;
}

/** A gap that differs. Other marks are told by their change. */
export const describeMark = (mark: Mark): string | undefined =>
  mark.kind === 'gap'
    ? `the room between the ${mark.between} is ${Math.abs(mark.by)} px ${mark.by > 0 ? 'more' : 'less'}`
    : undefined;

export const placeOf = ({ file, line, className }: Source): string =>
  `${file}:${line}${className ? `, the class ${className}` : ''}`;

/** A note with the line to edit, for a view that has only text. */
export const noteText = ({ text, source }: Note): string => (source ? `${text} at ${placeOf(source)}` : text);
