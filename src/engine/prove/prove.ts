import { EXPORT } from '../../compare/limits';
import { collide, inImage, type Found } from '../../explain/element-names';
import { contextOf } from '../../explain/export/guess';
import { describeDeviations, describeWhole } from '../../explain/export/leftovers';
import { foundInLayers } from '../../explain/layer-changes';
import { withTokens } from '../../explain/tokens';
import { differenceWithin } from '../../image/pixels';
import { breaksLayout, changeOf } from '../../model/change';
import { toNodes } from '../../model/element-tree';
import { boxOf, formatSize, grow, overlaps } from '../../model/geometry';
import type { Export } from '../../references/exports';
import { proveEstimates } from './estimates';
import { proveLayers } from './layers';
import type { Prover } from './prover';
import { proveStoredStyles } from './stored-styles';

/** The layers' proposals that still stand in the prover's state, and that it has not patched. */
function leftInLayers({ state }: Prover, { layers: tree }: Export): Found[] {
  return foundInLayers(state.reading.layers?.changes ?? [], tree, state.subject.facts)
    .filter(({ undo = [] }) => !collide(undo, state.overrides))
    .map((change) => ({ ...change, undo: [] }));
}

/** Where content is missing, new or in another order, the pixels around it differ and say nothing more. */
const changesContent = (change: Found): boolean => breaksLayout(change) && !change.offset;

/** What the pixels say of the prover's state, once their estimates have been tried. Regions are on the page. */
async function leftInPixels(prover: Prover, exported: Export): Promise<Found[]> {
  const describe = (how: typeof describeWhole): Found[] => {
    const { reading, subject } = prover.state;
    return reading.survey ? how(contextOf(prover.subject.facts, subject.facts), reading.survey) : [];
  };
  if (leftInLayers(prover, exported).some(changesContent)) return [];
  const whole = describe(describeWhole);
  if (whole.length) return whole;
  const failed = await proveEstimates(prover, exported.layers);
  const seen = describe((context, survey) => describeDeviations(context, survey, failed));
  // Layers have read the words.
  return exported.layers
    ? seen.map((one) => (one.kind === 'text' ? { ...one, kind: 'shape', guess: undefined } : one))
    : seen;
}

async function proveAgainstExport(
  prover: Prover,
  exported: Export,
  isKnown: (change: Found) => boolean,
): Promise<Found[]> {
  const { misfit } = prover.state.reading.measured;
  if (misfit && !misfit.sameComponent) return [];
  await proveLayers(prover, exported, isKnown);
  const seen = await leftInPixels(prover, exported);
  const named = leftInLayers(prover, exported);
  const isNamed = ({ region, offset }: Found): boolean =>
    named.some((change) => (offset ? change.offset : overlaps(grow(change.region, EXPORT.around), region)));
  const { detail } = prover.state.reading.comparison;
  return [...named, ...seen.filter((change) => !isNamed(change))]
    .map((change) => inImage(change, prover.subject))
    .map((change) => ({
      ...change,
      weight:
        changesContent(change) || !detail
          ? Infinity
          : differenceWithin(detail.reference, detail.candidate, change.region),
    }));
}

export interface Proof {
  /** Each has the `undo` that was tried. */
  proved: Found[];
  /** What differs even with all of those undone. */
  left: Found[];
}

/** Tries all that the reference proposes. A change that `isKnown` needs no trial of its own. */
export async function prove(prover: Prover, isKnown: (change: Found) => boolean = () => false): Promise<Proof> {
  const { reference, subject } = prover;
  const earlier = prover.proved.length;
  if (reference.kind === 'baseline') {
    const left = await proveStoredStyles(prover, reference);
    return { proved: prover.proved.slice(earlier), left };
  }
  const left = await proveAgainstExport(prover, reference, isKnown);
  const proved = prover.proved.slice(earlier);
  const { misfit } = prover.state.reading.measured;
  if (misfit && !left.some(breaksLayout))
    left.push(
      changeOf({
        kind: 'size',
        from: formatSize(misfit.design),
        to: formatSize(misfit.ui),
        region: boxOf(subject.pixels),
      }),
    );
  const named = await withTokens([...proved, ...left], toNodes(subject.facts.elements ?? []), subject.live);
  return { proved: named.slice(0, proved.length), left: named.slice(proved.length) };
}
