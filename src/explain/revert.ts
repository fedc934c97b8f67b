import type { LivePage } from '../capture/capturer';
import type { Pixels } from '../image/pixels';
import type { CaptureFacts, ElementFacts } from '../model/capture';
import { changeOf, type Change } from '../model/change';
import { boxOf } from '../model/geometry';
import type { Override } from '../model/shape';
import { editedTokens, type TokenEdit } from './baseline-critic';
import { changeIn, undosOf, type Found } from './element-names';

/** A theme that was rewritten whole has no few causes. */
const MAX_EDITS = 60;
const MAX_HIDDEN = 6;

interface Reverted {
  pixels: Pixels;
  facts: CaptureFacts;
}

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

export interface Baselined {
  live: LivePage;
  facts: CaptureFacts;
  before: ElementFacts[];
  /** A capture with other styles, and what still differs in it; undefined if nothing does. */
  tryWith(overrides: Override[]): Promise<{ capture: Reverted; left?: Found[] }>;
  /** The rung's own image. */
  pixels: Pixels;
}

/**
 * The sure test of an explanation: puts the old values back in the page, and sees whether the baseline returns. What
 * does not return is explained afresh, so it cannot hide inside a box that also changed.
 */
export async function confirmByReverting(
  { live, facts, before, tryWith, pixels }: Baselined,
  found: Found[],
): Promise<Found[]> {
  const styles = found.filter(({ kind, owner }) => kind === 'style' && owner);
  const { traced, others } = await traceTokens(
    live,
    styles,
    editedTokens(before, facts.elements ?? []).slice(0, MAX_EDITS),
  );
  if (!styles.length && !others.length) return found;
  const undos = undosOf(traced);
  let { capture, left } = await tryWith(undos);
  // Capturing can change a page for good, as when scrolling closes a menu. A trial then shows nothing.
  if (left && !(await live.captureWith([])).pixels.data.equals(pixels.data))
    return found.map((change) => ({ ...(traced[styles.indexOf(change)] ?? change), undo: undefined }));

  // A token can also show where no style is stored, as in a pseudo-element.
  const hidden: Found[] = [];
  const region = boxOf(pixels);
  for (const edit of left && others.length <= MAX_HIDDEN ? others : []) {
    const { capture: next, left: rest } = await tryWith([...undos, undoEdit(edit)]);
    if (next.pixels.data.equals(capture.pixels.data) && next.facts.background === capture.facts.background) continue;
    undos.push(undoEdit(edit));
    hidden.push({
      ...changeIn(edit.node, { kind: 'style', property: edit.token, from: edit.from, to: edit.to, ...asEdit(edit) }),
      label: undefined,
      region,
      undo: [undoEdit(edit)],
    });
    [capture, left] = [next, rest];
    if (!left) break;
  }
  const isKnown = (change: Found): boolean =>
    change.kind === 'style' &&
    traced.some(({ owner, property }) => owner?.element === change.owner?.element && property === change.property);
  const rest = left?.filter((change) => !isKnown(change)) ?? [];
  const unnamed = left && !rest.length ? [changeOf({ kind: 'pixels', region })] : [];
  // What no cause explains comes first, as it is what a reviewer could miss.
  return [...rest, ...unnamed, ...traced, ...hidden];
}
