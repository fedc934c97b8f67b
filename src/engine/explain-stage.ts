import type { LivePage } from '../capture/capturer';
import { wasReloaded } from '../capture/timeouts';
import { surveyInThread } from '../compare/export/survey-pool';
import { EXPORT } from '../compare/limits';
import { inExport, layersFirst } from '../compare/witnesses';
import { critique } from '../explain/critic';
import type { Found } from '../explain/element-names';
import { critiqueExport, type Trials } from '../explain/export/critic';
import { changeOfShape } from '../explain/export/guess';
import { confirmByReverting, undoOf, type Baselined, type Explanation } from '../explain/revert';
import { withTokens } from '../explain/tokens';
import type { CaptureFacts } from '../model/capture';
import { breaksLayout, changeOf } from '../model/change';
import type { Config } from '../model/config';
import { toNodes } from '../model/element-tree';
import { isRenderFault } from '../model/errors';
import { boxOf, formatSize, grow, intersect, overlaps, snap, toImage } from '../model/geometry';
import { groupBy } from '../model/group';
import { storedStyles } from '../model/stored';
import { readable } from '../project/bounds';
import type { Project } from '../project/project';
import { readCache } from '../project/read';
import type { Export } from '../references/exports';
import type { Baseline, References } from '../references/find';
import { differenceIn } from '../verdict/decide';
import { compareWithReference, flatten, type Reading, type Subject } from './compare-stage';

const MAX_CHANGES = 100;

function trialsIn(live: LivePage, exported: Export): Trials {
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

function fromLayers({ layers }: Reading, { layers: tree }: Export, facts: CaptureFacts): Found[] {
  const nodes = toNodes(facts.elements ?? []);
  return (layers?.changes ?? []).map(({ layer, shape, label, undo, isPlain: _isPlain, ...change }) => {
    const given = {
      ...change,
      layer: layer?.name,
      designRegion: layer && tree && snap(inExport(layer.box, tree, facts)),
    };
    if (!shape) return changeOf({ ...given, label });
    const hasNoLabel = change.kind === 'text' || change.property === 'order';
    const found = changeOfShape({ nodes }, shape, { ...given, ...(hasNoLabel && { label: undefined }) });
    return { ...found, undo: undo ? [{ element: shape.element, pseudo: shape.pseudo, styles: undo }] : [] };
  });
}

/** Compares a trial's capture as the rung's own was. Undefined if it matches. */
async function compareTrial(
  config: Config,
  { rung }: Subject,
  reference: Baseline | Export,
  capture: Omit<Subject, 'rung'>,
): Promise<Reading | undefined> {
  const reading = await compareWithReference({ ...capture, rung }, reference, { ...config, regions: true });
  return differenceIn(reading.measured) && reading;
}

/** What the pixels alone can see beside the changes that the layers have found. */
async function besideLayers({ survey }: Reading, facts: CaptureFacts, known: Found[]): Promise<Found[]> {
  if (!survey || known.some(breaksLayout)) return [];
  const { changes } = await critiqueExport(survey, facts);
  return changes.filter(
    ({ kind, region }) =>
      (kind === 'shape' || kind === 'pixels') &&
      !known.some((change) => overlaps(grow(change.region, EXPORT.around), region)),
  );
}

/** Puts the design's values into the page, and adds what still differs there, which they were hiding. */
async function confirmLayers(
  { config }: Project,
  subject: Subject,
  exported: Export,
  reading: Reading,
): Promise<Explanation> {
  const { facts, live } = subject;
  const known = fromLayers(reading, exported, facts);
  const undos = known.flatMap(undoOf);
  if (!live || !undos.length)
    return { accounted: false, changes: [...known, ...(await besideLayers(reading, facts, known))] };
  const capture = await live.captureWith(undos);
  const left = await compareTrial(config, subject, exported, capture);
  if (!left) return { accounted: true, changes: known };
  const again = fromLayers(left, exported, capture.facts);
  const isUntouched = ({ source }: Found): boolean => !undos.some(({ element }) => element === source?.element);
  const hidden = again.filter((change) => change.undo?.length && change.kind === 'style' && isUntouched(change));
  return { accounted: false, changes: [...known, ...hidden, ...(await besideLayers(left, capture.facts, again))] };
}

async function explainOnPage(
  project: Project,
  subject: Subject,
  exported: Export,
  reading: Reading,
): Promise<Explanation> {
  const { facts, live } = subject;
  const { accounted, changes } = reading.layers?.changes.length
    ? await confirmLayers(project, subject, exported, reading)
    : await critiqueExport(reading.survey, facts, live && trialsIn(live, exported));
  return { accounted, changes: await withTokens(changes.map(truthful), toNodes(facts.elements ?? []), live) };
}

/** A change whose two values are one has only its place to tell. */
const truthful = (change: Found): Found =>
  change.from !== null && change.from === change.to
    ? { ...change, kind: 'pixels', property: null, from: null, to: null, guess: undefined, undo: [] }
    : change;

async function explainExport(
  project: Project,
  subject: Subject,
  exported: Export,
  reading: Reading,
): Promise<Explanation> {
  const { facts, pixels } = subject;
  const { misfit } = reading.measured;
  if (misfit && !misfit.sameComponent) return { changes: [], accounted: false };
  const { changes: found, accounted } = await explainOnPage(project, subject, exported, reading);
  const [image, view] = [boxOf(pixels), { origin: facts.origin, scale: facts.framing.scale }];
  const changes = found.map((change) => ({ ...change, region: intersect(snap(toImage(change.region, view)), image) }));
  if (misfit && !changes.length)
    changes.push(changeOf({ kind: 'size', from: formatSize(misfit.design), to: formatSize(misfit.ui), region: image }));
  return { accounted, changes: [...new Map(changes.map((change) => [JSON.stringify(change), change])).values()] };
}

async function explainBaseline(
  project: Project,
  subject: Subject,
  baseline: Baseline,
  { comparison, measured }: Reading,
): Promise<Explanation> {
  const { facts, live } = subject;
  if (!comparison.detail && !measured.repainted) return { changes: [], accounted: false };
  const before = readCache(readable(project, baseline.files.styles), storedStyles)?.elements;
  const changes = critique(comparison, facts, before);
  if (!live || !before || !differenceIn(measured)) return { changes, accounted: false };
  const leftIn: Baselined['leftIn'] = async (capture) => {
    const reading = await compareTrial(project.config, subject, baseline, capture);
    return reading && critique(reading.comparison, capture.facts, before);
  };
  return confirmByReverting({ live, facts, before, leftIn, pixels: subject.pixels }, changes);
}

/** One change of each kind is kept before a second of any, so that the limit hides none. */
function limited(changes: Found[]): Found[] {
  const firsts = new Set(
    [
      ...groupBy(changes, ({ kind, token, property, from, to }) => [[kind, token, property, from, to].join()]).values(),
    ].map(([first]) => first),
  );
  let room = MAX_CHANGES - firsts.size;
  return changes.filter((change) => firsts.has(change) || room-- > 0);
}

/** What differs between a capture and its reference, the weightiest change first. */
export async function explainRung(
  project: Project,
  subject: Subject,
  { chosen }: References,
  reading: Reading,
): Promise<Explanation | undefined> {
  if (!chosen) return undefined;
  const explain = (given: Subject): Promise<Explanation> =>
    chosen.kind === 'baseline'
      ? explainBaseline(project, given, chosen, reading)
      : explainExport(project, given, chosen, reading);
  // A page that does not stand being restyled has still been judged.
  const { changes, accounted } = await explain(subject).catch((error: unknown) =>
    isRenderFault(error) || wasReloaded(error) ? explain({ ...subject, live: undefined }) : Promise.reject(error),
  );
  return { accounted, changes: limited(changes) };
}
