import type { LivePage } from '../capture/capturer';
import { wasReloaded } from '../capture/timeouts';
import { surveyExport } from '../compare/export/survey';
import type { LayerResult } from '../compare/layers/compare-layers';
import { critique } from '../explain/critic';
import { critiqueExport, type Trials } from '../explain/export/critic';
import { changeOfShape, type Found } from '../explain/export/guess';
import { withTokens } from '../explain/tokens';
import { breaksLayout, changeOf, type Change } from '../model/change';
import { toNodes, type ElementNode } from '../model/element-tree';
import { isRenderFault } from '../model/errors';
import { boxOf, formatSize, grow, intersect, overlaps, snap, toImage } from '../model/geometry';
import type { LayerTree } from '../model/layer';
import { storedStyles } from '../model/stored';
import { readable } from '../project/bounds';
import type { Project } from '../project/project';
import { readCache } from '../project/read';
import type { Export } from '../references/exports';
import type { References } from '../references/find';
import { flatten, type Reading, type Subject } from './compare-stage';

const MAX_CHANGES = 100;

function trialsIn(live: LivePage, exported: Export): Trials {
  return {
    ...live,
    async surveyWith(overrides) {
      const capture = await live.captureWith(overrides);
      return {
        facts: capture.facts,
        survey: surveyExport(await flatten(exported, capture), capture.pixels, capture.facts),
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

/** Where the layers have said what is wrong, the pixels add only what they alone can see. */
async function findChanges(
  { facts }: Subject,
  exported: Export,
  { survey, layers }: Reading,
  live?: LivePage,
): Promise<Found[]> {
  const nodes = toNodes(facts.elements ?? []);
  const known = layers && exported.layers ? fromLayers(layers, exported.layers, nodes, facts.framing.scale) : [];
  const seen = survey
    ? await critiqueExport(survey, facts, live && !known.length ? trialsIn(live, exported) : undefined)
    : [];
  const isNews = ({ kind, region }: Found): boolean =>
    !known.length ||
    ((kind === 'shape' || kind === 'pixels') &&
      !known.some((change) => breaksLayout(change) || overlaps(grow(change.region, 12), region)));
  return withTokens([...known, ...seen.filter(isNews)], nodes, live);
}

async function explainExport(subject: Subject, exported: Export, reading: Reading): Promise<Change[]> {
  const { facts, live, pixels } = subject;
  const { misfit } = reading.measured;
  if (misfit && !misfit.sameComponent) return [];
  // A page that does not stand being restyled has still been judged.
  const found = await findChanges(subject, exported, reading, live).catch((error: unknown) =>
    isRenderFault(error) || wasReloaded(error) ? findChanges(subject, exported, reading) : Promise.reject(error),
  );
  const [image, view] = [boxOf(pixels), { origin: facts.origin, scale: facts.framing.scale }];
  const changes = found.map(({ source: _source, ...change }) => {
    const region = intersect(snap(toImage(change.region, view)), image);
    return {
      ...change,
      region,
      designRegion: change.designRegion && (reading.isAligned ? region : change.designRegion),
    };
  });
  if (misfit && !changes.length)
    return [changeOf({ kind: 'size', from: formatSize(misfit.design), to: formatSize(misfit.ui), region: image })];
  return [...new Map(changes.map((change) => [JSON.stringify(change), change])).values()].slice(0, MAX_CHANGES);
}

/** What differs between a capture and its reference, the weightiest change first. */
export async function explainRung(
  project: Project,
  subject: Subject,
  { chosen }: References,
  reading: Reading,
): Promise<Change[]> {
  if (!chosen) return [];
  if (chosen.kind !== 'baseline') return explainExport(subject, chosen, reading);
  if (!reading.comparison.detail) return [];
  return critique(
    reading.comparison,
    subject.facts,
    readCache(readable(project, chosen.files.styles), storedStyles)?.elements,
  ).slice(0, MAX_CHANGES);
}
