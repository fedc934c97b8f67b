import { join, relative } from 'node:path';
import colours from 'picocolors';
import { isDifference } from '../model/codes';
import { groupBy } from '../model/group';
import { designsOfCauses } from '../model/selection';
import type { RungResult, Verdict } from '../model/verdict';
import { oneLine, printable } from '../wording/escape';
import { describeUnchecked } from '../wording/reasons';
import { noteText, placeOf } from '../wording/notes';
import { count, listSome } from '../wording/words';
import { inventoryLines, overallWord, overviewOf, resemblanceText, type Overview } from './overview';
import { parityLine, wayIn } from './parity';
import { comparedNothing, measuredText, nextStep, NOTHING_COMPARED, ratioText, summarise, worstFirst } from './tally';

const MAX_WARNINGS = 12;
const MAX_CAUSES = 8;
/** Up to this many explained rungs are still listed in full. */
const FEW = 3;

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
    resemblanceText(rung),
    ratio && `diffRatio / threshold: ${ratio}`,
    measuredText(rung),
    ...[...rung.notes.map((note) => `• ${noteText(note)}`), ...findings].map(oneLine),
    ...images,
    nextStep(rung),
  ];
  return indent(lines.filter(Boolean).join('\n'));
}

/** Beside causes, a failure gets only what tells it apart from them. */
function describeBriefly(rung: RungResult, { output, cwd }: Place): string {
  const { reason, notes, images, code } = rung;
  const said = isDifference(code) && notes.length ? notes.slice(0, 3).map((note) => `• ${noteText(note)}`) : [reason];
  return indent(
    [resemblanceText(rung), ...said, images.diff && relative(cwd, join(output, images.diff))]
      .filter(Boolean)
      .join('\n'),
  );
}

function causeLines({ headline, causes, explained }: Overview, { rungs }: Verdict, { output, cwd }: Place): string[] {
  if (!headline) return [];
  const shown = causes.slice(0, MAX_CAUSES);
  const lines = shown.flatMap(({ id, text, rungs: ids, example, source }) => {
    const diff = rungs.find((rung) => rung.id === example)?.images.diff;
    return [
      `  ${colours.bold(id)}  ${printable(text)}  in ${count(ids.length, 'rung')}${source ? printable(`, at ${placeOf(source)}`) : ''}`,
      ...(diff ? [colours.dim(`            ${printable(relative(cwd, join(output, diff)))}`)] : []),
    ];
  });
  const ofDesigns = shown.filter(({ id }) => designsOfCauses(rungs, [id]).length).map(({ id }) => id);
  const canAccept = explained.some(({ reference }) => reference?.kind === 'baseline');
  return [
    colours.bold(headline),
    ...lines,
    ...(causes.length > shown.length ? [`  … and ${causes.length - shown.length} more in the report`] : []),
    ...(canAccept
      ? [`  If they are intended: design-gate accept --cause ${shown.map(({ id }) => id).join(' ')} --reason "…"`]
      : []),
    ...(ofDesigns.length
      ? [`  To agree them for every design: design-gate diverge --cause ${ofDesigns.join(' ')} [--todo] --reason "…"`]
      : []),
    '',
  ];
}

/** Rungs that fail for one and the same reason, such as a missing browser, are listed together. */
function failures(rungs: RungResult[], place: Place, describe = describeFailure): string[] {
  const groups = groupBy(worstFirst(rungs.filter(({ pass }) => pass === false)), (rung) => [
    rung.images.candidate ? rung.id : rung.reason,
  ]);
  return [...groups.values()].map((group) => {
    const [rung] = group;
    const label = colours.red(colours.bold(rung.status === 'error' ? 'ERROR' : 'FAIL'));
    return `${label} ${printable(listSome(group.map(({ id }) => id)))}${rung.stale ? colours.dim(' (stale)') : ''}\n${describe(rung, place)}${describe === describeFailure ? '\n' : ''}`;
  });
}

function remarks(rungs: RungResult[], limit: number): string[] {
  const sound = rungs.filter(({ pass }) => pass !== false);
  const said = sound.flatMap(({ id, findings, notes, blockedBy, reason, unchecked }) => [
    ...(blockedBy ? [{ id, label: colours.dim('SKIP'), text: reason }] : []),
    ...findings.map(({ rule, text }) => ({ id, label: colours.yellow('WARN'), text: `${rule}: ${text}` })),
    ...(reason ? [] : notes).map(({ text }) => ({ id, label: colours.dim('NOTE'), text })),
    ...(unchecked ? [{ id, label: colours.dim('NOTE'), text: describeUnchecked(unchecked) }] : []),
  ]);
  // What holds for many rungs is said once.
  const lines = [...groupBy(said, ({ label, text }) => [label + text]).values()].map(
    (group) => `${group[0].label} ${printable(oneLine(`${listSome(group.map(({ id }) => id))}  ${group[0].text}`))}`,
  );
  const more = lines.length > limit ? [colours.dim(`… and ${lines.length - limit} more in the verdict`)] : [];
  return lines.length ? [...lines.slice(0, limit), ...more, ''] : [];
}

function summaryLine(verdict: Verdict): string {
  const { overall, waiver, rungs } = verdict;
  const paint = overall !== 'pass' ? colours.red : comparedNothing(verdict) ? colours.yellow : colours.green;
  return waiver
    ? `${colours.yellow(colours.bold(waiver.status))} ${printable(waiver.reason)}`
    : `${paint(colours.bold(overallWord(verdict).toUpperCase()))} ${summarise(rungs)}`;
}

/** Causes, then the failures that they do not explain, warnings and a summary. Only the rungs in `taken` are listed. */
export function terminalReport(verdict: Verdict, place: Place, taken?: Set<string>): string {
  const own = verdict.rungs.filter(({ id }) => !taken || taken.has(id));
  const kept = verdict.rungs.filter(({ id }) => taken && !taken.has(id));
  const overview = overviewOf(verdict, verdict.waiver ? [] : own);
  const { explained, unexplained } = overview;
  const isFolded = explained.length > FEW;
  return [
    ...causeLines(overview, verdict, place),
    ...(isFolded
      ? [...failures(unexplained, place, describeBriefly), '']
      : [...failures(unexplained, place), ...failures(explained, place)]),
    ...remarks(own, isFolded ? 2 : MAX_WARNINGS),
    ...inventoryLines(verdict, own).map(printable),
    ...(kept.length && own.length
      ? [
          colours.dim(
            `${count(kept.length, 'other rung')} kept from earlier runs: ${summarise(kept)}. See design-gate status`,
          ),
        ]
      : []),
    ...verdict.errors.map(
      ({ code, text }) => `${colours.red(colours.bold('ERROR'))} ${printable(`${code}: ${text}`)}\n`,
    ),
    ...(comparedNothing(verdict) ? [colours.yellow(colours.bold(NOTHING_COMPARED))] : []),
    ...(verdict.coverage ?? [])
      .filter(({ story }) => own.some(({ base }) => base === story))
      .map(({ text }) => printable(text)),
    ...(verdict.waiver ? [] : [wayIn(verdict) ?? [], parityLine(verdict) ?? []].flat()),
    summaryLine(verdict),
  ].join('\n');
}
