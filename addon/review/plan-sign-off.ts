import { designsOfCauses, imagesDigest, rungsOfCauses, type SignOffLine } from '../../src/model/selection';
import type { RungResult } from '../../src/model/verdict';

export interface Ticks {
  causes: string[];
  rungs: RungResult[];
  /** The ids that are taken out of the ticked causes. */
  except: string[];
  /** Whether its difference from the design is to be fixed later, and is not intended. */
  isTodo(kind: 'cause' | 'rung', id: string): boolean;
}

/** A rung that the ticks reach. With `partly`, its ticked causes are recorded, and it still fails. */
export interface Entry {
  rung: RungResult;
  outcome: 'baseline' | 'known' | 'partly' | 'taken-out';
}

export interface PlannedSignOff {
  line: Omit<SignOffLine, 'reason' | 'run'>;
  /** All that the line writes for, and what was taken out of it. */
  entries: Entry[];
  /** They have a ticked cause, and nothing is written for them. */
  left: { rung: RungResult; why: 'stale' | 'no-design' | 'exception' | 'other-cause' | 'something-else' }[];
}

const hasDesign = ({ reference }: RungResult): boolean => reference?.kind === 'export';
const idsOf = (rungs: RungResult[]): string[] => rungs.map(({ id }) => id);

/** What a reviewer's ticks come to. A rung with a design never becomes a baseline here. */
export function planSignOff(all: RungResult[], { causes, rungs: ticked, except, isTodo }: Ticks): PlannedSignOff {
  const isOut = (rung: RungResult): boolean => !ticked.includes(rung) && except.includes(rung.id);
  const isKept = (rung: RungResult): boolean => !rung.stale && !isOut(rung);
  const isCovered = ({ explained, causes: own = [] }: RungResult, by: string[]): boolean =>
    !!explained && own.every((id) => by.includes(id));

  // A look that is to be fixed later must not become a baseline.
  const intended = causes.filter((id) => !isTodo('cause', id));
  const { taken } = rungsOfCauses(all, intended);
  const baselines = [...new Set([...taken, ...ticked.filter((rung) => !hasDesign(rung))])].filter(isKept);
  // A cause stands for all that have it, so the rungs of one with an exception are named one by one.
  const areBaselinesWhole = taken.length > 0 && taken.every(isKept);
  const whole = causes.filter((id) => {
    const own = designsOfCauses(all, [id]);
    return own.length > 0 && own.every(isKept);
  });
  const byCause = designsOfCauses(all, whole);
  const covered = designsOfCauses(all, causes).filter((rung) => isCovered(rung, causes));
  const named = [
    ...new Set([...ticked.filter(hasDesign), ...covered.filter((rung) => !isCovered(rung, whole))]),
  ].filter(isKept);

  const outcomeOf = (rung: RungResult): Entry['outcome'] | undefined => {
    if (baselines.includes(rung)) return 'baseline';
    if (named.includes(rung)) return 'known';
    if (byCause.includes(rung)) return isCovered(rung, whole) ? 'known' : 'partly';
    return isOut(rung) && !rung.stale ? 'taken-out' : undefined;
  };
  const whyLeft = (rung: RungResult): PlannedSignOff['left'][number]['why'] => {
    if (rung.stale) return 'stale';
    if (!hasDesign(rung) && rung.causes?.some((id) => causes.includes(id) && !intended.includes(id)))
      return 'no-design';
    if (hasDesign(rung)) return 'exception';
    return rung.explained ? 'other-cause' : 'something-else';
  };
  const reached = all
    .filter((rung) => ticked.includes(rung) || rung.causes?.some((id) => causes.includes(id)))
    .map((rung) => ({ rung, outcome: outcomeOf(rung) }));

  const isLater = ({ id, explained, causes: own = [] }: RungResult): boolean =>
    explained ? own.some((cause) => isTodo('cause', cause)) : isTodo('rung', id);
  const chosen = (later: boolean): string[] => [
    ...whole.filter((id) => isTodo('cause', id) === later),
    ...idsOf(named.filter((rung) => isLater(rung) === later)),
  ];
  return {
    entries: reached.flatMap(({ rung, outcome }) => (outcome ? [{ rung, outcome }] : [])),
    left: reached.flatMap(({ rung, outcome }) => (outcome ? [] : [{ rung, why: whyLeft(rung) }])),
    line: {
      causes: areBaselinesWhole ? intended : [],
      ids: idsOf(baselines.filter((rung) => !areBaselinesWhole || !taken.includes(rung))),
      intended: chosen(false),
      todo: chosen(true),
      seen: imagesDigest([...baselines, ...byCause, ...named]),
    },
  };
}

export const signedIn = ({ entries }: PlannedSignOff): RungResult[] =>
  entries.flatMap(({ rung, outcome }) => (outcome === 'taken-out' ? [] : [rung]));
