import type { LivePage } from '../../capture/capturer';
import { collide, inImage, subjectOf, type Found } from '../../explain/element-names';
import { computedFor } from '../../explain/tokens';
import { changeOf, changeValues } from '../../model/change';
import type { ElementNode } from '../../model/element-tree';
import { grow, overlaps } from '../../model/geometry';
import type { Known, KnownDifference } from '../../model/known';
import type { Override } from '../../model/shape';
import type { Reading, Subject } from '../reading';
import { overridesFor, type Names } from './patches';

/** CSS pixels around an element in which its shadow, its margin or its ring shows. */
const REACH = 24;

function foundAgain(known: KnownDifference, undo: Override[], names: Names, subject: Subject): Found {
  const node = names.all[undo[0]?.element ?? -1]?.node;
  const region = node?.box ?? { x: 0, y: 0, width: 0, height: 0 };
  return inImage(
    { ...changeOf({ ...changeValues.parse(known), region }), undo, place: known.tokenValues && known.place },
    subject,
  );
}

async function ofRung(live: LivePage, names: Names, subject: Subject, known: KnownDifference[]): Promise<Found[]> {
  const patches = known.flatMap((one) => one.patches);
  const options = await overridesFor(
    live,
    patches.map((patch) => ({ patch, among: names.candidatesFor(patch) })),
  );
  const taken: Override[] = [];
  return known.flatMap((one) => {
    const undo = one.patches.flatMap((patch) => {
      const own = options[patches.indexOf(patch)] ?? [];
      // An edited token is one patch for all the elements that use it.
      return own.find((override) => one.tokenValues ?? !collide([override], taken)) ?? [];
    });
    if (undo.length < one.patches.length) return [];
    taken.push(...undo);
    return [foundAgain(one, undo, names, subject)];
  });
}

/** A cause is in every element that has its value from its token, or is like its element, where the pixels differ. */
async function ofCauses(
  live: LivePage,
  names: Names,
  subject: Subject,
  { comparison }: Reading,
  known: KnownDifference[],
): Promise<Found[]> {
  const differs = (node: ElementNode): boolean => {
    const { region } = inImage(changeOf({ kind: 'pixels', region: grow(node.box, REACH) }), subject);
    return comparison.regions.some((other) => overlaps(other, region));
  };
  const near = names.all.filter(({ node }) => differs(node));
  const wanted = known.flatMap((one) =>
    one.patches.slice(0, 1).map((patch) => {
      const isOfText = /^(color|font|line|letter|text)/.test(one.property ?? '');
      const among = near.filter(({ element, node }) =>
        one.tokenOrigin ? !isOfText || node.text : element === patch.element,
      );
      return { one, patch, among: among.map(({ node }) => node) };
    }),
  );
  const options = (await overridesFor(live, wanted)).flatMap((overrides, at) =>
    overrides.flatMap((override) => (wanted[at] ? [{ one: wanted[at].one, override }] : [])),
  );
  const tokens = await live.tokensBehind(
    options.map(({ one: { property, to, tokenOrigin }, override: { element, pseudo } }) => ({
      element,
      pseudo,
      properties: computedFor(property ?? ''),
      values: tokenOrigin && to ? [to, ...to.split(' ')] : [],
    })),
  );
  const taken: Override[] = [];
  return options.flatMap(({ one, override }, at) => {
    const node = names.all[override.element]?.node;
    if (!node || tokens[at]?.origin !== one.tokenOrigin || collide([override], taken)) return [];
    taken.push(override);
    const own = { ...one, ...subjectOf(node), layer: undefined, estimated: true, place: undefined };
    return [foundAgain({ ...own, element: one.tokenOrigin ? own.element : one.element }, [override], names, subject)];
  });
}

/**
 * The known differences whose values the page still has. Layers find theirs afresh, but what was read from pixels
 * would take many trials, and could be read a little differently.
 */
export async function recall(subject: Subject, reading: Reading, names: Names, records: Known[]): Promise<Found[]> {
  const { live } = subject;
  const patched = (some: Known[]): KnownDifference[] =>
    some.flatMap(({ differences }) => differences).filter(({ patches }) => patches.length);
  const own = patched(records.filter(({ cause }) => !cause)).filter(
    ({ layer }) => !reading.layers || layer === undefined,
  );
  const causes = reading.layers ? [] : patched(records.filter(({ cause }) => cause));
  if (!live) return [];
  const first = await ofRung(live, names, subject, own);
  const more = causes.length ? await ofCauses(live, names, subject, reading, causes) : [];
  return [...first, ...more.filter(({ undo = [] }) => !first.some((one) => collide(undo, one.undo ?? [])))];
}
