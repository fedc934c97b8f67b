import type { Cause, RungResult, Verdict } from '../model/verdict';
import { escapeMarkdown as text } from '../wording/escape';
import { noteText } from '../wording/notes';
import { titleOf } from './names';
import { inventoryLines, overallWord, overviewOf, resemblanceText } from './overview';
import { barOf, byComponent, describeDrift, legendOf, parityIn, parityLine, wayIn } from './parity';
import { comparedNothing, measuredText, NOTHING_COMPARED, ratioText, summarise, worstFirst } from './tally';
import { toUpdateInFigma } from './to-update';

/** GitHub takes 65,536 characters in a comment; the rest is left for what a workflow adds. */
const MAX_LENGTH = 60_000;
const MAX_CELL = 1500;

const MAX_FOLDED = 10;
const EXPLAINED = 'Explained by the causes';

const causeTable = (causes: Cause[]): string =>
  [
    '| Cause | Id | Rungs | For example |',
    '| --- | --- | --- | --- |',
    ...causes
      .slice(0, 30)
      .map(
        ({ id, text: said, rungs, example }) =>
          `| ${text(said.slice(0, 200))} | ${text(id)} | ${rungs.length} | ${text(example)} |`,
      ),
  ].join('\n');

const [MAX_COMPONENTS, MAX_DRIFT, BAR] = [20, 10, 12];

function parityParts(verdict: Verdict): (string | undefined)[] {
  const parity = parityIn(verdict);
  if (!parity) return [];
  const components = byComponent(verdict.rungs);
  const table = (head: string, rows: string[]): string => [head, '| --- | --- |', ...rows].join('\n');
  return [
    `${barOf(parity, 2 * BAR, 'square')}<br>${parityLine(verdict)}`,
    wayIn(verdict)?.replace(/design-gate .*/, '`$&`'),
    '<details><summary>Parity by component, and drift to fix</summary>',
    table(
      '| Component | Rungs |',
      components
        .slice(0, MAX_COMPONENTS)
        .map(({ name, standing }) => `| ${text(name.slice(0, 100))} | ${barOf(standing, BAR, 'square')} |`),
    ),
    components.length > MAX_COMPONENTS
      ? `… and ${components.length - MAX_COMPONENTS} more in the HTML report.`
      : undefined,
    legendOf('square'),
    parity.drift.length
      ? table(
          '| Drift to fix | Fixing it |',
          parity.drift.slice(0, MAX_DRIFT).map((one) => `| ${text(one.text.slice(0, 200))} | ${describeDrift(one)} |`),
        )
      : undefined,
    '</details>',
  ];
}

const MAX_UPDATES = 30;
const MAX_LINKS = 4;

function updateParts({ rungs }: Verdict): string[] {
  const all = toUpdateInFigma(rungs).flatMap(({ component, updates }) => updates.map((one) => ({ component, ...one })));
  const rows = all.slice(0, MAX_UPDATES).map(({ component, text: said, designs }) => {
    const links = designs.slice(0, MAX_LINKS).map(({ rung, link }) => {
      const name = text((rung.reference?.variant ?? titleOf(rung)).slice(0, 100));
      return link?.startsWith('https://') && URL.canParse(link)
        ? `[${name}](<${new URL(link).href.replaceAll('|', '%7C')}>)`
        : name;
    });
    const more = designs.length > MAX_LINKS ? ` and ${designs.length - MAX_LINKS} more` : '';
    return `| ${text(component.slice(0, 100))} | ${text(said.slice(0, 200))} | ${links.join(', ')}${more} |`;
  });
  if (!rows.length) return [];
  return [
    `<details><summary>To update in Figma (${all.length})</summary>`,
    ['| Component | To do | Where |', '| --- | --- | --- |', ...rows].join('\n'),
    ...(all.length > MAX_UPDATES ? [`… and ${all.length - MAX_UPDATES} more in the HTML report.`] : []),
    '</details>',
  ];
}

function row(rung: RungResult): string {
  const said = [
    rung.reason,
    resemblanceText(rung),
    measuredText(rung),
    ...rung.notes.map(noteText),
    ...rung.findings.map((finding) => `${finding.rule}: ${finding.text}`),
  ];
  const details = said
    .flatMap((line) => line || [])
    .slice(0, 12)
    .map((line) => text(line.slice(0, MAX_CELL / 4)));
  return `| ${text(rung.id)}${rung.stale ? ' (stale)' : ''} | ${rung.status} | ${ratioText(rung) ?? '–'} | ${details.join('<br>')} |`;
}

/** For a pull request: causes and failures first, then what was not checked, then passes that deserve a look, as far as they fit. */
export function markdownReport(verdict: Verdict): string {
  const { waiver, errors, ciRun } = verdict;
  const rungs = worstFirst(verdict.rungs);
  const { headline, causes, explained, unexplained } = overviewOf(verdict, rungs);
  const sections: [string, RungResult[]][] = [
    ['Failures', unexplained.filter(({ blockedBy }) => !blockedBy)],
    [EXPLAINED, explained.filter(({ blockedBy }) => !blockedBy)],
    ['Skipped checks', rungs.filter(({ pass }) => pass === null)],
    ['Passed', rungs.filter(({ pass }) => pass).sort((a, b) => Number(isRemarkable(b)) - Number(isRemarkable(a)))],
  ];
  let report = [
    `## Design Gate: ${overallWord(verdict)}`,
    waiver && text(waiver.reason),
    headline && `**${headline}.**`,
    headline && causeTable(causes),
    summarise(rungs),
    ...(verdict.coverage ?? []).slice(0, MAX_COMPONENTS).map((set) => text(set.text.slice(0, MAX_CELL / 4))),
    ...parityParts(verdict),
    ...updateParts(verdict),
    ...inventoryLines(verdict, rungs).map((line) => text(line.slice(0, MAX_CELL))),
    ciRun &&
      verdict.overall !== 'pass' &&
      `[The report](${encodeURI(ciRun.url)}#artifacts) is \`report/index.html\` in the artifact \`design-gate\`. To sign off, tick what is right there, and post the line that it gives as a comment here, or run it in a terminal.`,
    comparedNothing(verdict) && `**${NOTHING_COMPARED}**`,
    ...errors.slice(0, 10).map((error) => `**${text(error.code)}**: ${text(error.text.slice(0, MAX_CELL))}`),
  ]
    .filter(Boolean)
    .join('\n\n');

  for (const [title, listed] of sections.filter(([, found]) => found.length)) {
    const folded = title === 'Passed' || title === EXPLAINED;
    report += `\n\n${folded ? `<details><summary>${title} (${listed.length})</summary>` : `### ${title} (${listed.length})`}\n\n| Rung | Status | Ratio / threshold | Details |\n| --- | --- | --- | --- |`;
    let shown = 0;
    for (const line of listed.slice(0, headline && folded ? MAX_FOLDED : undefined).map(row)) {
      if (report.length + line.length > MAX_LENGTH) break;
      report += `\n${line}`;
      shown++;
    }
    if (shown < listed.length) report += `\n\n… and ${listed.length - shown} more in the HTML report.`;
    if (folded) report += '\n\n</details>';
  }
  return `${report}\n`;
}

const isRemarkable = ({ reason, notes, findings, thresholdOverridden, match, variableMode }: RungResult): boolean =>
  !!(reason || notes.length || findings.length || thresholdOverridden || match || variableMode);
