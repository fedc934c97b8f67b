import { BROKEN_IN_BASE, type Acceptance } from '../../model/base';
import type { Screenshot } from '../../model/capture';
import { rootShift } from '../../model/stored';
import type { Finding } from '../../model/verdict';
import { imageHash, leadingFrom } from '../../references/accepted';
import type { References } from '../../references/find';

export interface Accepted {
  acceptance?: Acceptance;
  findings: Finding[];
}

function whyNot({ by, system, browser }: Acceptance, { facts }: Screenshot): string {
  const cause =
    system !== facts.system || browser !== facts.browser
      ? `for the images of ${browser} on ${system}, and these are of ${facts.browser} on ${facts.system}`
      : 'and the story or its base has changed since';
  return `${by} accepted it, ${cause}. It needs a new sign-off.`;
}

/** The acceptance that names both a capture and its counterpart, and what there is to say of a rung that has none. */
export async function findAcceptance(
  shot: Screenshot,
  { counterpart, acceptances = [] }: References,
): Promise<Accepted> {
  const findings: Finding[] = counterpart?.broken
    ? [{ rule: BROKEN_IN_BASE, severity: 'warn', text: `the base has no image of it. ${counterpart.broken}` }]
    : [];
  const latest = acceptances.toSorted((a, b) => a.at.localeCompare(b.at)).at(-1);
  if (!latest) return { findings };
  const [from, to] = [counterpart?.image?.hash ?? null, await imageHash(shot)];
  const shift = counterpart?.image ? rootShift(counterpart.image.record, shot.facts) : 0;
  if (from === to && !shift) return { findings };
  const acceptance = leadingFrom(from, acceptances).findLast((one) => one.to === to && (one.rootShift ?? 0) === shift);
  if (!acceptance) findings.push({ rule: 'acceptance-lapsed', severity: 'warn', text: whyNot(latest, shot) });
  return { acceptance, findings };
}
