import { distanceOf, isNear, marksNear, marksOf, newDeviations } from '../../compare/export/distance';
import type { Survey } from '../../compare/export/survey';
import { surveyInThread } from '../../compare/export/survey-pool';
import { keyOfChange, type LayerChange } from '../../compare/layers/proposals';
import { VALUE } from '../../compare/limits';
import { collide, inImage, undosOf, type Found } from '../../explain/element-names';
import { foundInLayers, patchOf } from '../../explain/layer-changes';
import { areAlike } from '../../image/pixels';
import type { CaptureFacts } from '../../model/capture';
import { inPx } from '../../model/css';
import type { Rulings } from '../../model/known';
import type { Export } from '../../references/exports';
import type { Prover, Trial } from './prover';

/** A wrong font can hide a wrong padding, and that a wrong size. Deeper chains have not been seen. */
const MAX_BATCHES = 3;

interface RuledOut {
  changes: LayerChange[];
  ruling: Rulings[string];
}

const proposalsIn = ({ reading }: Trial): LayerChange[] => reading.layers?.changes ?? [];

/** The proposals that one declaration may be behind: those with the first one's values, and those that its patch sets too. */
function groupOf([first, ...others]: LayerChange[]): LayerChange[] {
  if (!first) return [];
  const isAlike = ({ property, from, to }: LayerChange): boolean =>
    property === first.property && from === first.from && to === first.to;
  const alike = [first, ...others.filter(isAlike)];
  const patches = alike.flatMap(patchOf);
  return [...alike, ...others.filter((other) => !isAlike(other) && collide(patchOf(other), patches))];
}

/** Whether the page now has the design's values. Without that, an unchanged capture would excuse a real difference. */
function tookEffect(group: LayerChange[], before: Trial, after: Trial): boolean {
  const others = new Set(proposalsIn(before).map(keyOfChange));
  for (const change of group) others.delete(keyOfChange(change));
  // A patch may give a third value, as a length does in an element that is scaled.
  const patches = group.flatMap(patchOf);
  return proposalsIn(after).every((change) => others.has(keyOfChange(change)) || !collide(patchOf(change), patches));
}

/** Whether the patch has shown up another wrong value, which had made up for this one. */
function revealsMore(before: Trial, after: Trial): boolean {
  const earlier = new Set(proposalsIn(before).map(keyOfChange));
  return proposalsIn(after).some((change) => change.undo && !earlier.has(keyOfChange(change)));
}

/** The pixel rules go easy on what has its layer's values, so a patch is judged by the pixels alone. */
const surveyAlone = async ({ subject, reading: { flattened } }: Trial): Promise<Survey | undefined> =>
  flattened && surveyInThread(flattened, subject.pixels, subject.facts, { unmasked: true });

/** Those of `group` whose patch has made the images differ where they did not. */
async function takenFurther(group: LayerChange[], before: Trial, after: Trial): Promise<LayerChange[]> {
  const { layersOnly, misfit } = before.reading.measured;
  // Images of two sizes cannot be held against each other everywhere, so the right size may show more that differs.
  if (layersOnly ?? (misfit && !after.reading.measured.misfit)) return [];
  const isNearer = distanceOf(after.reading.survey) < distanceOf(before.reading.survey);
  if (isNearer && marksOf(after.reading.survey) <= marksOf(before.reading.survey)) return [];
  const [was, is] = [await surveyAlone(before), await surveyAlone(after)];
  if (!was || !is || (distanceOf(is) <= distanceOf(was) && marksOf(is) <= marksOf(was))) return [];
  const mayDisplace = revealsMore(before, after);
  const fresh = newDeviations(was, is).filter(({ kind }) => kind !== 'gap' || !mayDisplace);
  // A new difference beside an old one is part of its region, and shows only in the count of pixels.
  const isFurther = ({ region }: LayerChange): boolean =>
    fresh.some((one) => isNear(one, region, is)) ||
    marksNear(is, region) > marksNear(was, region) + Math.min(region.width, region.height) * is.scale;
  // While an element has another wrong value, a right one may well make it look less like the design.
  // That value may show only now, as a border does that had the colour of the wrong fill.
  const hasOtherFault = ({ shape, region, property }: LayerChange): boolean =>
    was.deviations.some((one) => isNear(one, region, was)) &&
    [...proposalsIn(before), ...(property === 'background-color' ? proposalsIn(after) : [])].some(
      (other) => !group.includes(other) && other.shape?.element === shape?.element,
    );
  return group.filter((change) => isFurther(change) && !hasOtherFault(change));
}

async function ruledOutBy(group: LayerChange[], before: Trial, after: Trial, exported: Export): Promise<RuledOut> {
  const [was = 0, is = 0] = [before, after].map(({ reading }) => reading.layers?.misplacement);
  if (group.every(({ isInferred }) => isInferred) && is >= was) return { changes: group, ruling: 'refuted' };
  if (!tookEffect(group, before, after)) return { changes: [], ruling: 'same' };
  const isCutOff = exported.image.layers?.areCut && group.some(({ property }) => property === 'box-shadow');
  return !isCutOff && areAlike(before.subject.pixels, after.subject.pixels, VALUE.colour)
    ? { changes: group, ruling: 'same' }
    : { changes: await takenFurther(group, before, after), ruling: 'refuted' };
}

/** A proposal may be read from a page that is already patched, whose places and sizes are not the capture's. */
function asCaptured(change: LayerChange, first: LayerChange | undefined, { elements = [] }: CaptureFacts): LayerChange {
  const { property, shape, from } = change;
  const box = shape && !shape.pseudo ? elements[shape.element]?.box : undefined;
  const size = !first && box && (property === 'width' || property === 'height') ? inPx(box[property]) : undefined;
  return { ...change, region: first?.region ?? change.region, to: size && size !== from ? size : (first ?? change).to };
}

/** Leaves out a known change whose patch would also undo one that is not known. Those two are tried together. */
function knownAmong(changes: Found[], isKnown: (change: Found) => boolean): Found[] {
  const others = undosOf(changes.filter((change) => !isKnown(change)));
  return changes.filter((change) => isKnown(change) && !collide(change.undo ?? [], others));
}

/**
 * Puts each value of the design into the page. If the capture stays as it is, that is the same paint. If it moves away
 * from the export, the node misdescribes its render. What is known, or past the budget, is taken as it was read.
 */
export async function proveLayers(
  prover: Prover,
  exported: Export,
  isKnown: (change: Found) => boolean,
): Promise<void> {
  const { subject } = prover;
  const firsts = new Map(proposalsIn(prover.state).map((change) => [keyOfChange(change), change]));
  const found = (changes: LayerChange[]): Found[] =>
    foundInLayers(
      changes.map((change) => asCaptured(change, firsts.get(keyOfChange(change)), subject.facts)),
      exported.layers,
      subject.facts,
    ).map((change) => inImage(change, subject));
  const untried = (): LayerChange[] =>
    proposalsIn(prover.state).filter((change) => change.undo && !collide(patchOf(change), prover.state.overrides));

  for (let batches = 0, open = untried(); subject.live && open.length && batches < MAX_BATCHES; open = untried()) {
    const batch = prover.canTry ? knownAmong(found(open), isKnown) : found(open);
    if (batch.length) {
      batches += Number(!prover.canTry);
      await prover.keepAll(batch);
      continue;
    }
    const group = groupOf(open);
    const trial = await prover.try(group.flatMap(patchOf));
    const { changes, ruling } = await ruledOutBy(group, prover.state, trial, exported);
    if (changes.length) await prover.ruleOut(changes.map(keyOfChange), ruling);
    else prover.keep(trial, found(group));
  }
}
