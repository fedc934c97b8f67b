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

export interface PlannedSignOff {
  line: Omit<SignOffLine, 'reason' | 'run'>;
  baselines: RungResult[];
  designs: RungResult[];
  /** The rungs that the ticks cover in full, whether or not they were then taken out. */
  covered: RungResult[];
  /** They have a ticked cause, and will still fail. */
  left: { rung: RungResult; why: 'stale' | 'no-design' | 'other-cause' | 'something-else' }[];
}

const hasDesign = ({ reference }: RungResult): boolean => reference?.kind === 'export';
const idsOf = (rungs: RungResult[]): string[] => rungs.map(({ id }) => id);

/** What a reviewer's ticks come to. A rung with a design never becomes a baseline here. */
export function planSignOff(all: RungResult[], { causes, rungs: ticked, except, isTodo }: Ticks): PlannedSignOff {
  const kept = (rungs: RungResult[]): RungResult[] =>
    [...new Set(rungs)].filter((rung) => !rung.stale && (ticked.includes(rung) || !except.includes(rung.id)));
  // A look that is to be fixed later must not become a baseline.
  const intended = causes.filter((id) => !isTodo('cause', id));
  const { taken } = rungsOfCauses(all, intended);
  const touched = all.filter((rung) => rung.causes?.some((id) => causes.includes(id)));
  const baselines = kept([...taken, ...ticked.filter((rung) => !hasDesign(rung))]);
  const seenIn = designsOfCauses(all, causes);
  const explained = seenIn.filter((rung) => rung.explained && rung.causes?.every((id) => causes.includes(id)));

  // A cause stands for all that it explains, so with an exception the rungs are named one by one.
  const [areBaselinesWhole, areDesignsWhole] = [taken, seenIn].map((rungs) => kept(rungs).length === rungs.length);
  const designCauses = areDesignsWhole ? causes.filter((id) => seenIn.some((rung) => rung.causes?.includes(id))) : [];
  const named = kept([...ticked.filter(hasDesign), ...(areDesignsWhole ? [] : explained)]);
  const designs = [...new Set([...(areDesignsWhole ? seenIn : []), ...named])];
  const isLater = ({ id, causes: own = [] }: RungResult): boolean =>
    isTodo('rung', id) || (!idsOf(ticked).includes(id) && own.some((cause) => isTodo('cause', cause)));
  const chosen = (later: boolean): string[] => [
    ...designCauses.filter((id) => isTodo('cause', id) === later),
    ...idsOf(named.filter((rung) => isLater(rung) === later)),
  ];
  const whyLeft = (rung: RungResult): PlannedSignOff['left'][number]['why'] => {
    if (rung.stale) return 'stale';
    if (!hasDesign(rung) && rung.causes?.some((id) => causes.includes(id) && !intended.includes(id)))
      return 'no-design';
    return rung.explained ? 'other-cause' : 'something-else';
  };
  const covered = [...new Set([...taken, ...explained, ...ticked])].filter(({ stale }) => !stale);
  return {
    baselines,
    designs,
    covered,
    left: touched.filter((rung) => !covered.includes(rung)).map((rung) => ({ rung, why: whyLeft(rung) })),
    line: {
      causes: areBaselinesWhole && taken.length ? intended : [],
      ids: idsOf(baselines.filter((rung) => !areBaselinesWhole || !taken.includes(rung))),
      intended: chosen(false),
      todo: chosen(true),
      seen: imagesDigest([...baselines, ...designs]),
    },
  };
}
