import type { Command } from 'commander';
import type { Verdict } from '../../../model/verdict';
import { openProject, type Project } from '../../../project/project';
import { coverageOfSets, unlinkedComponents } from '../../../references/figma/links';
import { inventoryLines, overallWord, overviewOf } from '../../../report/overview';
import { barOf, byComponent, describeDrift, legendOf, parityIn, parityLine, wayIn } from '../../../report/parity';
import { measuredText, ratioText, summarise, worstFirst } from '../../../report/tally';
import { toUpdateInFigma } from '../../../report/to-update';
import { RungFolder } from '../../../verdict/rung-folder';
import { coverageOfSet, describeUnlinked } from '../../../wording/links';
import { count, listSome } from '../../../wording/words';
import { currentVerdict } from '../current-verdict';
import { answer, withProject, withStorybook, type Common, type Where } from '../shared';

type Coverage = Record<'export' | 'baseline' | 'nothing', string[]>;

function coverageOf(rungs: { id: string; kind?: string }[]): Coverage {
  const having = (...kinds: (string | undefined)[]): string[] =>
    rungs.filter(({ kind }) => kinds.includes(kind)).map(({ id }) => id);
  return { export: having('export'), baseline: having('baseline'), nothing: having('hint', undefined) };
}

function coverageLines(coverage: Coverage): string[] {
  const all = Object.values(coverage).flat().length;
  const line = `Coverage: of ${all}, ${coverage.export.length} with an export, ${coverage.baseline.length} with a baseline, ${coverage.nothing.length} with nothing`;
  return coverage.nothing.length ? [line, `No reference: ${listSome(coverage.nothing, 20)}`] : [line];
}

const [BAR, MAX_DRIFT] = [40, 15];

function parityLines(verdict: Verdict): (string | undefined)[] {
  const parity = parityIn(verdict);
  if (!parity) return [];
  const components = byComponent(verdict.rungs);
  const width = Math.max(...components.map(({ name }) => name.length));
  const { drift } = parity;
  return [
    parityLine(verdict),
    ...components.map(({ name, standing }) => `  ${name.padEnd(width)}  ${barOf(standing, BAR, 'glyph')}`),
    `  ${legendOf('glyph')}`,
    drift.length ? 'Drift to fix:' : wayIn(verdict),
    ...drift.slice(0, MAX_DRIFT).map((one) => `  ${one.text}: ${describeDrift(one)}`),
    drift.length > MAX_DRIFT ? `  … and ${drift.length - MAX_DRIFT} more with --json` : undefined,
    '',
  ];
}

async function showLiveCoverage(project: Project, options: Common & Where): Promise<void> {
  const [{ planAll }, { referenceKind, themedKind }] = await Promise.all([
    import('../../../plan/plan-all'),
    import('../../../references/coverage'),
  ]);
  const { rungs, unplanned } = await planAll(project, options);
  const kinds = [];
  for (const rung of rungs)
    kinds.push({
      id: rung.id,
      kind:
        referenceKind(project, rung) ??
        (await themedKind(project, rung)) ??
        (project.config.against && rung.source === 'story' ? 'baseline' : undefined),
    });
  const coverage = coverageOf(kinds);
  const sets = coverageOfSets(project, rungs);
  const unlinked = unplanned.length ? [] : unlinkedComponents(project, rungs);
  answer(options, { coverage, unplanned, sets, unlinked }, [
    ...kinds.map(({ id, kind = '–' }) => `${kind.padEnd(9)} ${id}`),
    ...unplanned.map(({ id, reason }) => `unknown   ${id}  ${reason}`),
    '',
    ...coverageLines(coverage),
    ...sets.flatMap(coverageOfSet),
    ...describeUnlinked(unlinked),
  ]);
}

function showStatus(project: Project, options: Common): void {
  const verdict = currentVerdict(project);
  const coverage = coverageOf(verdict.rungs.map(({ id, reference }) => ({ id, kind: reference?.kind })));
  const stories = new Set(verdict.rungs.filter(({ figmaUrl }) => figmaUrl).map(({ base }) => base));
  const linked = verdict.rungs.filter(({ base }) => stories.has(base));
  const plans = linked.flatMap(({ id }) => new RungFolder(project, id).readPlan() ?? []);
  const sets = coverageOfSets(project, plans);
  // After a partial run, the other stories' links are not known.
  const unlinked = verdict.unused ? unlinkedComponents(project, linked) : [];
  const toUpdate = toUpdateInFigma(verdict.rungs).flatMap(({ component, updates }) =>
    updates.map(({ text, designs }) => ({ component, text, links: designs.flatMap(({ link }) => link ?? []) })),
  );
  const rows = worstFirst(verdict.rungs).map((rung) =>
    [
      rung.status.padEnd(8),
      (rung.reference?.kind ?? '–').padEnd(9),
      rung.id,
      rung.stale && '(stale)',
      ratioText(rung),
      rung.unchecked && measuredText(rung),
      rung.reason.split('\n')[0],
    ]
      .filter(Boolean)
      .join('  '),
  );
  answer(options, { ...verdict, coverage: { ...coverage, sets: verdict.coverage }, sets, unlinked, toUpdate }, [
    overviewOf(verdict, verdict.rungs).headline,
    ...verdict.causes.map(({ id, text, rungs }) => `  ${id}  ${text}  in ${count(rungs.length, 'rung')}`),
    ...rows,
    '',
    ...verdict.errors.map(({ code, text }) => `${code}: ${text}`),
    ...parityLines(verdict),
    ...coverageLines(coverage),
    ...(verdict.coverage ?? []).map(({ text }) => text),
    ...sets.flatMap(coverageOfSet),
    ...describeUnlinked(unlinked),
    toUpdate.length > 0 && 'To update in Figma:',
    ...toUpdate.map(({ component, text, links }) => `  ${component}: ${text}  ${listSome(links, 1)}`),
    ...inventoryLines(verdict, verdict.rungs),
    verdict.waiver && `${verdict.waiver.status}: ${verdict.waiver.reason}`,
    `Verdict of ${verdict.generatedAt}: ${overallWord({ ...verdict, waiver: undefined })} (${summarise(verdict.rungs)})`,
  ]);
}

export function addStatusCommand(program: Command): void {
  withProject(withStorybook(program.command('status')))
    .summary('show the last verdict and the coverage')
    .description(
      'Show the last verdict, what is stale, and which rungs have an export, a baseline or nothing. With --url or --dir, read the coverage from Storybook instead.',
    )
    .action(async (options: Common & Where) => {
      const project = openProject(options);
      if (options.url ?? options.dir) await showLiveCoverage(project, options);
      else showStatus(project, options);
    });
}
