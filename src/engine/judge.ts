import { isPageFault, onPageFault } from '../capture/capturer';
import type { OfferedCapture } from '../capture/service';
import type { LayerResult } from '../compare/layers/compare-layers';
import { encode } from '../image/png';
import type { Measured } from '../model/decision';
import type { Problem } from '../model/errors';
import type { Box } from '../model/geometry';
import type { Listing } from '../model/known';
import type { OwnResult } from '../model/run-state';
import type { Unchecked } from '../model/verdict';
import type { Project } from '../project/project';
import type { Export } from '../references/exports';
import type { Baseline, References } from '../references/find';
import { differenceIn } from '../verdict/decide';
import { withoutSecrets } from '../wording/secrets';
import { compareRung } from './compare-stage';
import type { Account } from './known/account';
import { proveDifferences } from './known/known-stage';
import type { Reading, Subject } from './reading';
import { uncheckedIn } from './unchecked';

const MAX_REGIONS = 50;
const MAX_UNMEASURED = 20;

/** All that follows from a capture, its references and the settings. It is plain data, so that it can be cached. */
export interface Judgement extends Pick<OwnResult, 'layers'> {
  /** Its reference vouches for it: the comparison proposed nothing. */
  isMatch: boolean;
  /** Why it could not be compared. */
  problem?: Problem;
  measured?: Measured;
  regions: Box[];
  account?: Account;
  listing?: Listing;
  unchecked: Unchecked[];
  /** `reference` is there only where the reference's own file would not show what was compared. */
  pictures: { reference?: Buffer; diff?: Buffer };
  /** The fingerprint of the page that its trials were made in. Null if another try may say something else. */
  triedIn?: string | null;
}

export type Candidate = Subject & OfferedCapture;

/** Null also for a page that has failed. */
export const fingerprintOf = async ({ live }: Candidate): Promise<Judgement['triedIn']> =>
  live?.fingerprint().catch(onPageFault(null));

const layerCounts = ({ total, unmeasured }: LayerResult): OwnResult['layers'] => ({
  checked: total - unmeasured.length,
  total,
  unmeasured: unmeasured.length ? unmeasured.slice(0, MAX_UNMEASURED) : undefined,
});

/** The views draw the diff of a matching design themselves, as it is seldom looked at. */
async function picturesOf(
  { flattened, comparison, measured }: Reading,
  { facts }: Subject,
  chosen: Baseline | Export,
): Promise<Judgement['pictures']> {
  const isMatchingDesign = chosen.kind === 'export' && !differenceIn(measured) && !comparison.regions.length;
  const isFileEnough = isMatchingDesign && !chosen.image.transparent && !facts.overhang;
  const [reference, diff] = await Promise.all([
    flattened && !isFileEnough ? encode(flattened, 2) : undefined,
    comparison.detail && !isMatchingDesign ? encode(comparison.detail.drawDiff(), 2) : undefined,
  ]);
  return { reference, diff };
}

/** Compares a capture with its reference. Only if that proposes something is its page asked, to prove each proposal. */
export async function judge(
  project: Project,
  candidate: Candidate,
  references: References,
  earlier?: Listing,
): Promise<Judgement> {
  const { chosen } = references;
  const { reading: proposed, problem } = await compareRung(project.config, candidate, references);
  const isMatch = !!proposed && !differenceIn(proposed.measured) && !proposed.survey?.unmeasured.length;
  const subject = isMatch ? candidate : { ...candidate, facts: await candidate.inDetail() };
  if (!proposed || !chosen)
    return {
      isMatch,
      problem,
      regions: [],
      unchecked: uncheckedIn(undefined, subject.facts, references),
      pictures: {},
    };

  let triedIn = isMatch ? undefined : await fingerprintOf(candidate);
  const { reading, account, listing } = await proveDifferences(project, subject, references, proposed, earlier).catch(
    (error: unknown) => {
      if (!isPageFault(error)) throw error;
      triedIn = null;
      return proveDifferences(project, { ...subject, live: undefined }, references, proposed);
    },
  );
  return {
    isMatch,
    triedIn,
    // They are written to the cache and to the rung's folder.
    ...withoutSecrets({ account, listing }),
    measured: reading.measured,
    regions: reading.comparison.regions.slice(0, MAX_REGIONS),
    layers: reading.layers && layerCounts(reading.layers),
    unchecked: uncheckedIn(reading, subject.facts, references),
    pictures: await picturesOf(reading, subject, chosen),
  };
}
