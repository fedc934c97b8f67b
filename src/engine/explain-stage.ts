import type { LivePage } from '../capture/capturer';
import { surveyInThread } from '../compare/export/survey-pool';
import { EXPORT } from '../compare/limits';
import { inExport, layersFirst } from '../compare/witnesses';
import { critique } from '../explain/critic';
import { collide, undosOf, type Found } from '../explain/element-names';
import { critiqueExport, type Instrument } from '../explain/export/critic';
import { changeOfShape } from '../explain/export/guess';
import { confirmByReverting, type Baselined } from '../explain/revert';
import { withTokens } from '../explain/tokens';
import { variableBehind } from '../explain/variables';
import type { CaptureFacts } from '../model/capture';
import { breaksLayout, changeOf } from '../model/change';
import { toNodes } from '../model/element-tree';
import { boxOf, formatSize, grow, intersect, overlaps, snap, toImage } from '../model/geometry';
import type { Export } from '../references/exports';
import type { Baseline } from '../references/find';
import { differenceIn } from '../verdict/decide';
import { flatten, type Reading, type Subject } from './compare-stage';
import type { Trials } from './trials';

/** A wrong font can hide a wrong padding, and that a wrong size. Deeper chains have not been seen. */
const MAX_ROUNDS = 3;

function instrumentOf(live: LivePage, exported: Export): Instrument {
  return {
    ...live,
    async surveyWith(overrides) {
      const capture = await live.captureWith(overrides);
      const { options } = layersFirst(capture.facts, exported.layers);
      const survey = await surveyInThread(await flatten(exported, capture), capture.pixels, capture.facts, options);
      return { facts: capture.facts, survey };
    },
  };
}

/** What the layer rules have found. Regions are on the page. */
export function fromLayers({ layers }: Reading, { layers: tree }: Export, facts: CaptureFacts): Found[] {
  const nodes = toNodes(facts.elements ?? []);
  return (layers?.changes ?? []).map(({ layer, shape, label, undo, isPlain: _isPlain, ...change }) => {
    const given = {
      ...change,
      layer: layer?.name,
      designRegion: layer && tree && snap(inExport(layer.box, tree, facts)),
    };
    if (!shape) return { ...changeOf({ ...given, label }), isOfLayers: true };
    const hasNoLabel = change.kind === 'text' || change.property === 'order';
    const found = changeOfShape({ nodes }, shape, { ...given, ...(hasNoLabel && { label: undefined }) });
    const undos = undo ? [{ element: shape.element, pseudo: shape.pseudo, styles: undo }] : [];
    const variable = layer && variableBehind(layer, change.property ?? '', change.from, tree?.variables ?? {});
    return { ...found, undo: undos, isOfLayers: true, variable };
  });
}

/** What the pixels alone can see beside the changes that the layers have found. */
async function besideLayers({ survey }: Reading, facts: CaptureFacts, known: Found[]): Promise<Found[]> {
  if (!survey || known.some(breaksLayout)) return [];
  return (await critiqueExport(survey, facts)).filter(
    ({ kind, region }) =>
      (kind === 'shape' || kind === 'pixels') &&
      !known.some((change) => overlaps(grow(change.region, EXPORT.around), region)),
  );
}

/** Puts the design's values into the page, and adds what still differs there, which they were hiding. */
async function confirmLayers(subject: Subject, exported: Export, first: Reading, trials: Trials): Promise<Found[]> {
  const { live } = subject;
  const patched: Found[] = [];
  let [reading, facts] = [first, subject.facts];
  let found = fromLayers(reading, exported, facts);
  const isUndone = ({ undo = [] }: Found): boolean => collide(undo, undosOf(patched));
  for (let round = 0; live && round < MAX_ROUNDS; round++) {
    const fresh = found.filter((change) => change.undo?.length && !isUndone(change));
    if (!fresh.length) break;
    patched.push(...fresh);
    const trial = await trials.with(live, undosOf(patched));
    if (!trial.reading) return patched;
    [reading, facts] = [trial.reading, trial.subject.facts];
    found = fromLayers(reading, exported, facts);
  }
  const rest = found.filter((change) => !isUndone(change)).map((change) => ({ ...change, undo: [] }));
  return [...patched, ...rest, ...(await besideLayers(reading, facts, found))].sort(
    (a, b) => Number(breaksLayout(b)) - Number(breaksLayout(a)),
  );
}

/** A change whose two values are one has only its place to tell. */
const truthful = (change: Found): Found =>
  change.from !== null && change.from === change.to
    ? { ...change, kind: 'pixels', property: null, from: null, to: null, guess: undefined, undo: [] }
    : change;

/** A change with its region in the capture's pixels. */
export const inImage = (change: Found, { facts, pixels }: Subject): Found => ({
  ...change,
  region: intersect(snap(toImage(change.region, { origin: facts.origin, scale: facts.framing.scale })), boxOf(pixels)),
});

async function explainExport(subject: Subject, exported: Export, reading: Reading, trials: Trials): Promise<Found[]> {
  const { facts, pixels, live } = subject;
  const { misfit } = reading.measured;
  if (misfit && !misfit.sameComponent) return [];
  const found = reading.layers?.changes.length
    ? await confirmLayers(subject, exported, reading, trials)
    : await critiqueExport(reading.survey, facts, live && instrumentOf(live, exported));
  const named = await withTokens(found.map(truthful), toNodes(facts.elements ?? []), live);
  const changes = named.map((change) => inImage(change, subject));
  if (misfit && !changes.length)
    return [
      changeOf({ kind: 'size', from: formatSize(misfit.design), to: formatSize(misfit.ui), region: boxOf(pixels) }),
    ];
  return [...new Map(changes.map((change) => [JSON.stringify(change), change])).values()];
}

async function explainBaseline(
  { facts, live, pixels }: Subject,
  baseline: Baseline,
  { comparison, measured }: Reading,
  trials: Trials,
): Promise<Found[]> {
  if (!comparison.detail && !measured.repainted) return [];
  const before = baseline.readElements();
  const changes = critique(comparison, facts, before, baseline.record?.origin);
  if (!live || !before || !differenceIn(measured)) return changes;
  const tryWith: Baselined['tryWith'] = async (overrides) => {
    const { subject: capture, reading } = await trials.with(live, overrides);
    return { capture, left: reading && critique(reading.comparison, capture.facts, before, baseline.record?.origin) };
  };
  return confirmByReverting({ live, facts, before, tryWith, pixels }, changes);
}

/** What differs between a capture and its reference, the weightiest change first. */
export function explain(subject: Subject, reading: Reading, trials: Trials): Promise<Found[]> {
  const { reference } = trials;
  return reference.kind === 'baseline'
    ? explainBaseline(subject, reference, reading, trials)
    : explainExport(subject, reference, reading, trials);
}
