import type { RungResult, Verdict } from '../model/verdict';
import { escapeMarkdown as text } from '../wording/escape';
import { comparedNothing, layersText, NOTHING_COMPARED, ratioText, summarise, worstFirst } from './tally';

/** GitHub takes 65,536 characters in a comment; the rest is left for what a workflow adds. */
const MAX_LENGTH = 60_000;
const MAX_CELL = 1500;

function row(rung: RungResult): string {
  const said = [
    rung.reason,
    layersText(rung),
    ...rung.notes.map((note) => note.text),
    ...rung.findings.map((finding) => `${finding.rule}: ${finding.text}`),
  ];
  const details = said
    .flatMap((line) => line || [])
    .slice(0, 12)
    .map((line) => text(line.slice(0, MAX_CELL / 4)));
  return `| ${text(rung.id)}${rung.stale ? ' (stale)' : ''} | ${rung.status} | ${ratioText(rung) ?? '–'} | ${details.join('<br>')} |`;
}

/** For a pull request: failures first, then what was not checked, then passes that deserve a look, as far as they fit. */
export function markdownReport(verdict: Verdict): string {
  const { overall, waiver, errors } = verdict;
  const rungs = worstFirst(verdict.rungs);
  const sections: [string, RungResult[]][] = [
    ['Failures', rungs.filter(({ pass }) => pass === false)],
    ['Skipped checks', rungs.filter(({ pass }) => pass === null)],
    ['Passed', rungs.filter(({ pass }) => pass).sort((a, b) => Number(isRemarkable(b)) - Number(isRemarkable(a)))],
  ];
  let report = [
    `## Design Gate: ${waiver?.status ?? overall}`,
    waiver && text(waiver.reason),
    summarise(rungs),
    comparedNothing(verdict) && `**${NOTHING_COMPARED}**`,
    ...errors.slice(0, 10).map((error) => `**${text(error.code)}**: ${text(error.text.slice(0, MAX_CELL))}`),
  ]
    .filter(Boolean)
    .join('\n\n');

  for (const [title, listed] of sections.filter(([, found]) => found.length)) {
    const folded = title === 'Passed';
    report += `\n\n${folded ? `<details><summary>${title} (${listed.length})</summary>` : `### ${title} (${listed.length})`}\n\n| Rung | Status | Ratio / threshold | Details |\n| --- | --- | --- | --- |`;
    let shown = 0;
    for (const line of listed.map(row)) {
      if (report.length + line.length > MAX_LENGTH) break;
      report += `\n${line}`;
      shown++;
    }
    if (shown < listed.length) report += `\n\n… and ${listed.length - shown} more in the HTML report.`;
    if (folded) report += '\n\n</details>';
  }
  return `${report}\n`;
}

const isRemarkable = ({ reason, notes, findings, thresholdOverridden, match }: RungResult): boolean =>
  !!(reason || notes.length || findings.length || thresholdOverridden || match);
