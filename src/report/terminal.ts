import { join, relative } from 'node:path';
import colours from 'picocolors';
import { groupBy } from '../model/group';
import type { RungResult, Verdict } from '../model/verdict';
import { printable } from '../wording/escape';
import { listSome } from '../wording/words';
import { comparedNothing, layersText, nextStep, NOTHING_COMPARED, ratioText, summarise, worstFirst } from './tally';

const MAX_WARNINGS = 12;

/** Where the images are, so that their paths can be shown from the working folder. */
export interface Place {
  output: string;
  cwd: string;
}

const indent = (text: string): string => printable(text).replace(/^/gm, '  ');

/** All that a person needs about one rung that did not pass, as plain text. */
export function describeFailure(rung: RungResult, { output, cwd }: Place): string {
  const ratio = ratioText(rung);
  const images = (['reference', 'candidate', 'diff'] as const).flatMap((name) => {
    const path = rung.images[name];
    return path ? [`${name.padEnd(9)}  ${relative(cwd, join(output, path))}`] : [];
  });
  // The reason of a broken rule already gives the first finding at error.
  const quoted =
    ['invariant', 'fake-theme', 'console-error', 'failed-request'].includes(rung.code) &&
    rung.findings.find(({ severity }) => severity === 'error');
  const findings = rung.findings.filter((finding) => finding !== quoted).map(({ rule, text }) => `! ${rule}: ${text}`);
  const lines = [
    rung.reason,
    ratio && `diffRatio / threshold: ${ratio}`,
    layersText(rung),
    ...rung.notes.map(({ text }) => `• ${text}`),
    ...findings,
    ...images,
    nextStep(rung),
  ];
  return indent(lines.filter(Boolean).join('\n'));
}

/** Rungs that fail for one and the same reason, such as a missing browser, are listed together. */
function failures(rungs: RungResult[], place: Place): string[] {
  const groups = groupBy(worstFirst(rungs.filter(({ pass }) => pass === false)), (rung) => [
    rung.images.candidate ? rung.id : rung.reason,
  ]);
  return [...groups.values()].map((group) => {
    const [rung] = group;
    const label = colours.red(colours.bold(rung.status === 'error' ? 'ERROR' : 'FAIL'));
    return `${label} ${printable(listSome(group.map(({ id }) => id)))}${rung.stale ? colours.dim(' (stale)') : ''}\n${describeFailure(rung, place)}\n`;
  });
}

function remarks(rungs: RungResult[]): string[] {
  const sound = rungs.filter(({ pass }) => pass !== false);
  const said = sound.flatMap(({ id, findings, notes, blockedBy, reason, match }) => [
    ...(blockedBy ? [{ id, label: colours.dim('SKIP'), text: reason }] : []),
    ...findings.map(({ rule, text }) => ({ id, label: colours.yellow('WARN'), text: `${rule}: ${text}` })),
    ...(reason ? [] : notes).map(({ text }) => ({ id, label: colours.dim('NOTE'), text })),
    ...(match ? [{ id, label: colours.dim('NOTE'), text: 'styles only: words and pixels were not compared' }] : []),
  ]);
  // What holds for many rungs is said once.
  const lines = [...groupBy(said, ({ label, text }) => [label + text]).values()].map(
    (group) => `${group[0].label} ${printable(`${listSome(group.map(({ id }) => id))}  ${group[0].text}`)}`,
  );
  const more =
    lines.length > MAX_WARNINGS ? [colours.dim(`… and ${lines.length - MAX_WARNINGS} more in the verdict`)] : [];
  return lines.length ? [...lines.slice(0, MAX_WARNINGS), ...more, ''] : [];
}

function summaryLine(verdict: Verdict): string {
  const { overall, waiver, rungs } = verdict;
  const paint = overall === 'pass' ? colours.green : colours.red;
  return waiver
    ? `${colours.yellow(colours.bold(waiver.status))} ${printable(waiver.reason)}`
    : `${paint(colours.bold(overall.toUpperCase()))} ${summarise(rungs)}`;
}

/** The failures with cause and next step, then the warnings of the rungs in `taken`, then a summary. */
export function terminalReport(verdict: Verdict, place: Place, taken?: Set<string>): string {
  return [
    ...(verdict.waiver ? [] : failures(verdict.rungs, place)),
    ...remarks(verdict.rungs.filter(({ id }) => !taken || taken.has(id))),
    ...verdict.errors.map(
      ({ code, text }) => `${colours.red(colours.bold('ERROR'))} ${printable(`${code}: ${text}`)}\n`,
    ),
    ...(comparedNothing(verdict) ? [colours.yellow(colours.bold(NOTHING_COMPARED))] : []),
    summaryLine(verdict),
  ].join('\n');
}
