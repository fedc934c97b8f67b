import type { LivePage } from '../capture/capturer';
import { wasReloaded } from '../capture/timeouts';
import { surveyInThread } from '../compare/export/survey-pool';
import type { LayerResult } from '../compare/layers/compare-layers';
import { critique } from '../explain/critic';
import type { Found } from '../explain/element-names';
import { critiqueExport, type Trials } from '../explain/export/critic';
import { changeOfShape } from '../explain/export/guess';
import { confirmByReverting, undoOf, type Baselined, type Explanation } from '../explain/revert';
import { withTokens } from '../explain/tokens';
import { breaksLayout, changeOf } from '../model/change';
import type { Config } from '../model/config';
import { toNodes, type ElementNode } from '../model/element-tree';
import { isRenderFault } from '../model/errors';
import { boxOf, formatSize, grow, intersect, overlaps, snap, toImage } from '../model/geometry';
import { groupBy } from '../model/group';
import type { LayerTree } from '../model/layer';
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
      return {
        facts: capture.facts,
        survey: await surveyInThread(await flatten(exported, capture), capture.pixels, capture.facts),
      };
    },
  };
}

function fromLayers({ changes }: LayerResult, tree: LayerTree, nodes: ElementNode[], scale: number): Found[] {
  return changes.map(({ layer, shape, label, ...change }) => {
    const given = {
      ...change,
      layer: layer?.name,
      designRegion: layer && snap(toImage(layer.box, { origin: tree.origin, scale })),
    };
    return shape
      ? changeOfShape({ nodes }, shape, { ...given, ...(change.kind === 'text' && { label: undefined }) })
      : changeOf({ ...given, label });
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

/** Where the layers have said what is wrong, the pixels add only what they alone can see. */
async function explainOnPage(
  { config }: Project,
  subject: Subject,
  exported: Export,
  { survey, layers }: Reading,
): Promise<Explanation> {
  const { facts, live } = subject;
  const nodes = toNodes(facts.elements ?? []);
  const known = layers && exported.layers ? fromLayers(layers, exported.layers, nodes, facts.framing.scale) : [];
  const seen =
    survey && (await critiqueExport(survey, facts, live && !known.length ? trialsIn(live, exported) : undefined));
  const isNews = ({ kind, region }: Found): boolean =>
    !known.length ||
    ((kind === 'shape' || kind === 'pixels') &&
      !known.some((change) => breaksLayout(change) || overlaps(grow(change.region, 12), region)));
  const isRevertible = live && known.length > 0 && known.every(({ kind }) => kind === 'style');
  const accounted = isRevertible
    ? !(await compareTrial(config, subject, exported, await live.captureWith(known.flatMap(undoOf))))
    : !known.length && !!seen?.accounted;
  return {
    accounted,
    changes: await withTokens(
      [...known, ...(accounted && known.length ? [] : (seen?.changes.filter(isNews) ?? []))],
      nodes,
      live,
    ),
  };
}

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
  const changes = found.map((change) => {
    const region = intersect(snap(toImage(change.region, view)), image);
    return {
      ...change,
      region,
      designRegion: change.designRegion && (reading.isAligned ? region : change.designRegion),
    };
  });
  if (misfit && !changes.length)
    changes.push({
      ...changeOf({ kind: 'size', from: formatSize(misfit.design), to: formatSize(misfit.ui), region: image }),
      designRegion: undefined,
    });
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
