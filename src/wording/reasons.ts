import { CODES, type Code } from '../model/codes';
import type { Decided, Difference } from '../model/decision';
import { formatSize } from '../model/geometry';
import type { Unchecked } from '../model/verdict';
import { describeMove } from './notes';
import { count, formatRatio, listSome } from './words';

export const EXPORT_CHANGED = 'the export has changed since the baseline was accepted, so it is the reference again';

const OTHER_KIND =
  'and the two kinds draw text differently. Use the same kind: `design-gate install-browser` gets a headless shell, and DESIGN_GATE_BROWSER names any other';

function describeMisfit({ code, measured: { misfit, fallbackFonts = [] } }: Difference): string | undefined {
  if (!misfit) return undefined;
  const start = fallbackFonts.length
    ? `the font ${fallbackFonts.map((family) => `"${family}"`).join(', ')} is named but not loaded, so text is set in a fallback: load it first. The`
    : 'the';
  const sizes = `${start} UI is ${formatSize(misfit.ui)} px and the design is ${formatSize(misfit.design)} px`;
  return code === 'size'
    ? `${sizes}.`
    : `${sizes}, another shape. Check that the export is of this frame, and only of it, before touching the UI.`;
}

function describeMeasurement({
  code,
  measured: { kind, ratio: measured, threshold, changes, resized, repainted, moved, layersOnly },
}: Difference): string {
  const ratio = measured ?? 0;
  const values = changes.filter(({ witness }) => witness === 'layers').length;
  const regions = changes.length - values;
  if (code === 'layers')
    return `${count(values, 'value')} ${values === 1 ? 'differs' : 'differ'} from the design's layers${layersOnly?.theme ? ` in "${layersOnly.theme}"` : ''}${layersOnly?.ownWords ? ' (styles only)' : ''}`;
  if (resized) return `the size changed from ${formatSize(resized.from)} to ${formatSize(resized.to)} px`;
  if (code === 'ratio')
    return `${formatRatio(ratio)} of the pixels differ from the ${kind}, over the threshold of ${threshold}`;
  if (code === 'moved' && moved) return `it looks the same, and has ${describeMove(moved)}`;
  if (code === 'background') return `the page's colour changed from ${repainted?.from} to ${repainted?.to}`;
  return `${count(regions, 'region')} ${regions === 1 ? 'differs' : 'differ'} from the ${kind}, though the ratio (${formatRatio(ratio)}) is within the threshold of ${threshold}`;
}

function describeDifference(difference: Difference): string {
  const { fallbackFonts = [], browsers, exportChanged } = difference.measured;
  const parts = [
    describeMeasurement(difference),
    ...fallbackFonts.map((family) => `the font "${family}" is named but not loaded`),
    browsers &&
      `the baseline was made by ${browsers.then} and this is ${browsers.now}, ${browsers.isOtherKind ? OTHER_KIND : 'which may be the cause'}`,
    exportChanged && EXPORT_CHANGED,
  ];
  const said = describeMisfit(difference) ?? parts.filter(Boolean).join('; ');
  const values = difference.measured.changes.filter(({ witness }) => witness === 'layers');
  if (!values.length || values.some(({ kind }) => kind !== 'text')) return said;
  return `${said.replace(/\.$/, '')}. Only its words differ: if they are the story's own, set match: 'styles'.`;
}

export const describeUnchecked = (unchecked: Unchecked[]): string =>
  `not checked: ${listSome(unchecked.map(({ what, why }) => `${what} (${why})`))}`;

function detailOf(decided: Decided): string {
  if ('text' in decided) return decided.text;
  if ('measured' in decided) return describeDifference(decided);
  if ('known' in decided)
    return `${count(decided.unknown, 'difference')} beside the ${decided.known === 1 ? 'one that is' : `${decided.known} that are`} known`;
  switch (decided.code) {
    case '':
      return '';
    case 'no-reference':
      return decided.required ? 'a reference is required. Add an export, or accept a baseline.' : '';
    case 'not-measured':
      return `none of the design's layers could be measured, and no pixels are compared here. Give the rung an export with its own words and theme, or accept a baseline.`;
    case 'unchecked':
      return `${describeUnchecked(decided.open)}. Make that measurable, or record it with \`design-gate diverge\`.`;
    case 'hint':
      return 'the reference comes from a third-party renderer, so it is shown and cannot gate';
    case 'not-reviewed':
      return 'this image has no note yet. Look at it, then record what you saw with `design-gate note`.';
    case 'diverged':
    case 'accepted':
      return decided.agreed;
    case 'invariant':
      return `${decided.finding.rule}: ${decided.finding.text}`;
    case 'fake-theme':
      return decided.finding.text;
    case 'flaky':
      return `${decided.differing} of ${decided.times} captures differ from the one shown. ${decided.elements.length ? `Make these steady, or add mask: ${JSON.stringify(decided.elements.slice(0, 8))}` : 'Open the story and look for what varies.'}`;
    case 'blocked':
      return `fix ${listSome(decided.ids)} first`;
    case 'ladder-cycle':
      return `builtFrom goes round: ${decided.ids.join(' → ')}. Remove one link.`;
    case 'unknown-rung':
      return `builtFrom names no rung: ${decided.parts.map(({ id, nearest }) => `"${id}".${nearest ? ` Did you mean "${nearest}"?` : ''}`).join(' ')} Mend the id.`;
  }
}

export const reasonOf = (decided: Decided): string => [decided.code, detailOf(decided)].filter(Boolean).join(': ');

/** A stored reason, for a view that shows the code in its own way. */
export const withoutCode = ({ code, reason }: { code: string; reason: string }): string =>
  reason.slice(code.length + 2);

/** The first release stored a rung's code only at the start of its reason. */
export const codeInReason = (reason: string): Code | '' =>
  reason ? (CODES.find((code) => `${reason}:`.startsWith(`${code}:`)) ?? 'internal-error') : '';
