import { breaksLayout } from '../model/change';
import { isDifference } from '../model/codes';
import { formatSize } from '../model/geometry';
import type { RungResult, Verdict } from '../model/verdict';
import { escapeMarkdown as text } from '../wording/escape';
import { describeChange, MAX_NOTES } from '../wording/notes';
import { describeUnchecked } from '../wording/reasons';
import { count, formatRatio } from '../wording/words';
import { summarise, tally } from './tally';

type Row = [status: string, details: string];
interface Issue {
  priority: 1 | 2 | 3;
  place: string;
  what: string;
  fix: string;
}

const FIXES: Record<string, string> = {
  'contrast-aa': 'Darken the text or lighten what is behind it.',
  overlap: 'Give the two controls room of their own.',
  'row-misalign': 'Give the controls one height.',
  'shadow-clipped': 'Add padding to the ancestor, or stop it from clipping.',
  reflow: 'Let the widest element wrap or shrink.',
  'fake-theme': 'Make the switch apply the theme.',
};
const LAYOUT_RULES = ['overlap', 'reflow', 'fake-theme'];

const lacksBrowser = ({ rungs }: Verdict): RungResult | undefined =>
  rungs.find(({ code }) => code === 'capture-unavailable');

function visualStatus(verdict: Verdict): Row {
  const { waiver, overall, rungs, errors } = verdict;
  if (waiver) return [waiver.status, waiver.reason];
  if (lacksBrowser(verdict)) return ['BLOCKED', 'nothing could be captured'];
  if (overall !== 'pass') return ['FAIL', [...errors.map((error) => error.text), summarise(rungs)].join(' ')];
  return tally(rungs).compared ? ['PASS', summarise(rungs)] : ['SKIP', `nothing was compared: ${summarise(rungs)}`];
}

function checks(verdict: Verdict): Record<string, Row> {
  const shots = verdict.rungs.filter(({ images }) => images.candidate);
  const missing = lacksBrowser(verdict);
  const unmeasured: Row = [missing && !verdict.waiver ? 'BLOCKED' : 'SKIP', 'nothing was captured'];
  const widths = [...new Set(shots.flatMap(({ viewport }) => viewport?.width ?? []))].sort((a, b) => a - b);
  const broken = shots.filter(({ pass, findings }) => pass === false || findings.some(({ rule }) => rule === 'reflow'));
  const noisy = verdict.rungs.filter(
    ({ code, findings }) => code === 'uncaught-error' || findings.some(({ rule }) => rule === 'console-error'),
  );
  const browser = shots.find(({ capture }) => capture)?.capture?.browser;
  return {
    'Browser tools': missing
      ? [verdict.waiver?.status ?? 'BLOCKED', missing.reason]
      : browser
        ? ['PASS', browser]
        : unmeasured,
    'Visual check': visualStatus(verdict),
    Responsive: !shots.length
      ? unmeasured
      : widths.length < 2
        ? ['SKIP', 'only one width was captured']
        : [broken.length ? 'FAIL' : 'PASS', `${widths.join(', ')} px; ${count(broken.length, 'shot')} with a fault`],
    'Console errors': noisy.length
      ? ['FAIL', `in ${count(noisy.length, 'shot')}`]
      : shots.length
        ? ['PASS', 'none']
        : unmeasured,
  };
}

/** Two to four sentences, each a measured fact. */
function observed({
  renderValid,
  code,
  capture,
  reference,
  diffRatio,
  threshold,
  regions,
  notes,
  findings,
  match,
  unchecked,
}: RungResult): string {
  if (!renderValid || !capture) return `There is no valid render. The cause is ${code}.`;
  const compared =
    reference && diffRatio !== null
      ? `Against its ${reference.kind}, ${formatRatio(diffRatio)} of the pixels differ (the limit is ${threshold}), in ${count(regions.length, 'region')}.`
      : match
        ? "Only its styles were compared with the design's layers, and not its words or pixels."
        : reference
          ? `Its size is not that of its ${reference.kind}.`
          : 'It has no reference, so nothing was compared.';
  const largest = notes.find(({ by }) => by === 'critic');
  return [
    `The image is ${formatSize(capture)} px, on a ${capture.background} page.`,
    compared,
    !match && unchecked && `Something was ${describeUnchecked(unchecked)}.`,
    largest && `The largest change is ${largest.text}.`,
    findings.length > 0 &&
      `It has ${count(findings.length, 'finding')}: ${[...new Set(findings.map(({ rule }) => rule))].join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function outcomeIssues({ id: place, code, reason, changes, renderValid, pass }: RungResult): Issue[] {
  if (pass !== false || code === 'invariant') return [];
  if (!isDifference(code))
    return [
      { priority: renderValid ? 2 : 1, place, what: reason, fix: 'Mend the cause, as the reason says, and run again.' },
    ];
  const fix = "Restore the reference's value, or have a person sign the change off.";
  const priority = code === 'size' ? 2 : 3;
  if (!changes.length) return [{ priority, place, what: reason, fix }];
  return changes
    .slice(0, MAX_NOTES)
    .map((change) => ({ priority: breaksLayout(change) ? 2 : priority, place, what: describeChange(change), fix }));
}

function issuesOf(rung: RungResult): Issue[] {
  const { id: place, findings } = rung;
  return [
    ...outcomeIssues(rung),
    ...findings.map(({ rule, text: said }): Issue => ({
      priority: LAYOUT_RULES.includes(rule) ? 2 : 3,
      place,
      what: `${rule}: ${said}`,
      fix: FIXES[rule] ?? 'Remove its cause.',
    })),
  ];
}

/** `pathOf` turns a path from the output folder into one from the project root. */
export function evidenceReport(verdict: Verdict, pathOf: (image: string) => string): string {
  const shots = verdict.waiver ? [] : verdict.rungs;
  const screenshot = ({ images }: RungResult): string => (images.candidate ? text(pathOf(images.candidate)) : 'none');
  const issues = shots.flatMap(issuesOf).sort((a, b) => a.priority - b.priority);
  const result = ({ pass, code }: RungResult): string =>
    code === 'capture-unavailable' ? 'BLOCKED' : pass === null ? 'SKIP' : pass ? 'PASS' : 'FAIL';
  const orNone = (lines: string[]): string => (lines.length ? lines.join('\n') : 'None.');
  return `${[
    '### Visual Verification',
    [
      '| Check | Status | Details |',
      '| --- | --- | --- |',
      ...Object.entries(checks(verdict)).map(
        ([check, [status, details]]) => `| ${check} | ${status} | ${text(details)} |`,
      ),
    ].join('\n'),
    '### Visual analysis',
    orNone(
      shots.map(
        (rung) =>
          `#### ${text(rung.id)}\n\nViewport: ${rung.viewport ? formatSize(rung.viewport) : 'the device'}  \nScreenshot: ${screenshot(rung)}  \nResult: ${result(rung)}  \nObserved: ${text(observed(rung))}\n`,
      ),
    ).trimEnd(),
    '### Visual Evidence',
    orNone(
      shots.flatMap(({ id, images }) =>
        Object.entries(images).map(([name, path]) => `- ${text(id)}, ${name}: ${text(pathOf(path))}`),
      ),
    ),
    '### Visual Findings',
    orNone(
      issues.map(
        ({ priority, place, what, fix }, index) =>
          `- **VIS-${index + 1}** (P${priority}) ${text(what)}\n  - Place: ${text(place)}\n  - Suggested fix: ${text(fix)}`,
      ),
    ),
  ].join('\n\n')}\n`;
}
