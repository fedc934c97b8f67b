import type { LivePage } from '../capture/capturer';
import { wasReloaded } from '../capture/timeouts';
import { surveyExport } from '../compare/export/survey';
import { critique } from '../explain/critic';
import { toNodes } from '../explain/element-tree';
import { critiqueExport, type Trials } from '../explain/export/critic';
import type { Found } from '../explain/export/guess';
import { withTokens } from '../explain/tokens';
import { changeOf, type Change } from '../model/change';
import { isRenderFault } from '../model/errors';
import { boxOf, formatSize, grow, intersect, snap, toImage } from '../model/geometry';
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

async function explainExport(
  { facts, live }: Subject,
  exported: Export,
  { survey, measured }: Reading,
): Promise<Change[]> {
  if (!survey) return [];
  const nodes = toNodes(facts.elements ?? []);
  const explain = async (page?: LivePage): Promise<Found[]> =>
    withTokens(await critiqueExport(survey, facts, page && trialsIn(page, exported)), nodes, page);
  const { misfit } = measured;
  if (misfit && !misfit.sameComponent) return [];
  // A page that does not stand being restyled has still been judged.
  const found = await explain(live).catch((error: unknown) =>
    isRenderFault(error) || wasReloaded(error) ? explain() : Promise.reject(error),
  );
  const image = boxOf(grow(boxOf(survey.built), -survey.pad));
  const changes = found.map(({ source: _source, ...change }) => ({
    ...change,
    region: intersect(snap(toImage(change.region, { origin: facts.origin, scale: survey.scale })), image),
  }));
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
