import type { LivePage } from '../../capture/capturer';
import { editedTokens, type TokenEdit } from '../../explain/baseline-critic';
import { critique } from '../../explain/critic';
import { changeIn, undosOf, type Found } from '../../explain/element-names';
import { changeOf, type Change } from '../../model/change';
import { boxOf } from '../../model/geometry';
import type { Override } from '../../model/shape';
import type { Baseline } from '../../references/find';
import { differenceIn } from '../../verdict/decide';
import type { Prover, Trial } from './prover';

/** A theme that was rewritten whole has no few causes. */
const MAX_EDITS = 60;
const MAX_HIDDEN = 6;

/** The styles that give an element the reference's value again. */
const undoOf = ({ owner, property, from }: Found): Override[] =>
  owner && property && from ? [{ ...owner, styles: { [property]: from } }] : [];

const undoEdit = ({ node, token, from }: TokenEdit): Override => ({ element: node.index, styles: { [token]: from } });
const asEdit = ({ token, from, to }: TokenEdit): Partial<Change> => ({
  token,
  tokenRole: 'edited',
  tokenValues: { from, to },
});

/** Gives each changed style the token that really changed it, which values alone cannot tell. */
async function traceTokens(
  live: LivePage,
  styles: Found[],
  all: TokenEdit[],
): Promise<{ traced: Found[]; others: TokenEdit[] }> {
  const questions = styles.map(({ owner, property }) => ({
    element: owner?.element ?? -1,
    properties: [property ?? ''],
  }));
  const { derived, behind } = all.length
    ? await live.traceEdits(all.map(undoEdit), questions)
    : { derived: [], behind: [] };
  const edits = styles.map((_, at) => all[behind[at] ?? -1]);
  const used = new Set(edits.filter((edit) => edit !== undefined));
  const traced = styles.map((change, at) => {
    const edit = edits[at];
    if (edit) return { ...change, ...asEdit(edit), undo: [undoEdit(edit)] };
    const own = { ...change, undo: undoOf(change) };
    return change.tokenValues ? { ...own, token: null, tokenRole: undefined, tokenValues: undefined } : own;
  });
  return { traced, others: all.filter((edit, at) => !derived[at] && !used.has(edit)) };
}

const looksSame = ({ subject: a }: Trial, { subject: b }: Trial): boolean =>
  a.pixels.data.equals(b.pixels.data) && a.facts.background === b.facts.background;

/** A token can also show where no style is stored, as in a pseudo-element. */
async function proveHiddenTokens(prover: Prover, edits: TokenEdit[]): Promise<void> {
  for (const edit of edits.length <= MAX_HIDDEN ? edits : []) {
    if (!differenceIn(prover.state.reading.measured)) return;
    const { node, token, from, to } = edit;
    const trial = await prover.try([undoEdit(edit)]);
    if (looksSame(trial, prover.state)) continue;
    const change = changeIn(node, { kind: 'style', property: token, from, to, ...asEdit(edit) });
    prover.keep(trial, [{ ...change, label: undefined, region: boxOf(prover.subject.pixels), undo: [undoEdit(edit)] }]);
  }
}

/**
 * Puts the baseline's stored values back in the page. Returns what still differs then, described afresh, so that it
 * cannot hide inside a box that also changed.
 */
export async function proveStoredStyles(prover: Prover, baseline: Baseline): Promise<Found[]> {
  const { live, pixels } = prover.subject;
  const start = prover.state;
  if (!start.reading.comparison.detail && !start.reading.measured.repainted) return [];
  const before = baseline.readElements();
  const describe = ({ reading, subject }: Trial): Found[] =>
    critique(reading.comparison, subject.facts, before, baseline.record?.origin);
  const found = describe(start);
  if (!live || !before || !differenceIn(start.reading.measured)) return found;

  const styles = found.filter(({ kind, owner }) => kind === 'style' && owner);
  const edits = editedTokens(before, start.subject.facts.elements ?? []).slice(0, MAX_EDITS);
  const { traced, others } = await traceTokens(live, styles, edits);
  if (!styles.length && !others.length) return found;
  const trial = await prover.try(undosOf(traced));
  // Capturing can change a page for good, as when scrolling closes a menu. A trial then shows nothing.
  const isChanged = async (): Promise<boolean> =>
    !(await live.captureWith(start.overrides)).pixels.data.equals(start.subject.pixels.data);
  if (differenceIn(trial.reading.measured) && (await isChanged()))
    return found.map((change) => ({ ...(traced[styles.indexOf(change)] ?? change), undo: undefined }));
  prover.keep(trial, traced);
  await proveHiddenTokens(prover, others);
  if (!differenceIn(prover.state.reading.measured)) return [];

  const isTraced = ({ kind, owner, property }: Found): boolean =>
    kind === 'style' && traced.some((one) => one.owner?.element === owner?.element && one.property === property);
  const rest = describe(prover.state).filter((change) => !isTraced(change));
  return rest.length ? rest : [changeOf({ kind: 'pixels', region: boxOf(pixels) })];
}
