import { groupBy } from '../model/group';
import type { KnownChange, RungResult } from '../model/verdict';
import { cellsOf, describeChange, quote } from '../wording/notes';
import { componentOf } from './names';

/** A place where the code is right as agreed, and Figma is out of date. */
export interface Update {
  /** What to do in Figma. */
  text: string;
  reason: string;
  /** Each design that has it, with its node where that is known. */
  designs: { rung: RungResult; link?: string }[];
}

function instruction(change: KnownChange): string {
  const { kind, layer, label, element, from, to } = change;
  const place = layer === undefined ? (label ? quote(label) : (element ?? 'the frame')) : `layer ${quote(layer)}`;
  if (kind === 'missing' && layer !== undefined) return `Remove ${place}`;
  if (kind === 'text' && to !== null && from !== null)
    return `Set the words of ${place} to ${quote(to)} (now ${quote(from)})`;
  if (kind === 'style' && to !== null) return `Set the ${cellsOf(change)[0]} of ${place} to ${to} (now ${from})`;
  return `Draw it as built: ${describeChange(change)}`;
}

/** The differences that are agreed as intended, by component. */
export function toUpdateInFigma(rungs: RungResult[]): { component: string; updates: Update[] }[] {
  const intended = rungs.flatMap((rung) =>
    rung.reference?.kind === 'export'
      ? (rung.known ?? []).filter(({ todo }) => !todo).map((change) => ({ rung, change }))
      : [],
  );
  const textOf = ({ rung, change }: (typeof intended)[number]): string =>
    instruction(change) + (rung.variableMode ? `, in the mode "${rung.variableMode}"` : '');
  return [...groupBy(intended, ({ rung }) => [componentOf(rung)])]
    .map(([component, own]) => ({
      component,
      updates: [...groupBy(own, (one) => [textOf(one)])].map(([text, members]) => ({
        text,
        reason: members[0].change.reason,
        designs: [...new Map(members.map(({ rung }) => [rung.reference?.path, rung])).values()].map((rung) => ({
          rung,
          link: rung.reference?.figmaUrl ?? rung.figmaUrl,
        })),
      })),
    }))
    .sort((a, b) => a.component.localeCompare(b.component, 'en'));
}
