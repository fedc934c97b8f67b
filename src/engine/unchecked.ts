import { subjectOf } from '../explain/element-names';
import type { CaptureFacts } from '../model/capture';
import { toNodes } from '../model/element-tree';
import type { Known } from '../model/known';
import type { Unchecked } from '../model/verdict';
import type { Export } from '../references/exports';
import type { Reading } from './compare-stage';

/** More say nothing new in a view. The layers' count still has them. */
const MAX_UNCHECKED = 20;

/** What framing has assumed, by the rule of its finding. */
const ASSUMED: Record<string, Unchecked> = {
  'size-unchecked': { what: 'its size', why: "the export's scale was guessed from it" },
  'canvas-unchecked': { what: 'what lies around it', why: "that was taken for Figma's canvas" },
};

/** With no pixels to fall back on, a layer that could not be measured was not checked at all. */
function withoutPixels({ layers }: Reading, { stylesOnly, theme }: Export): Unchecked[] {
  const switched = stylesOnly?.switched.length;
  const excused = switched ? undefined : 'asked';
  const whole = stylesOnly
    ? { what: 'words and pixels', why: switched ? 'its args are not those that Figma renders' : 'styles only' }
    : { what: 'pixels', why: `there is no picture with the variables of "${theme}"` };
  const left = layers?.unmeasured.map(({ layer, what }) => ({ what: `layer "${layer}"`, why: what })) ?? [];
  return [whole, ...left].map((one) => ({ ...one, excused }));
}

function leftByPixels({ survey }: Reading, facts: CaptureFacts): Unchecked[] {
  const nodes = survey?.unmeasured.length ? toNodes(facts.elements ?? []) : [];
  return (survey?.unmeasured ?? []).map(({ element, part, why }) => ({
    what: `${part} of ${nodes[element] ? subjectOf(nodes[element]).element : 'an element'}`,
    why,
  }));
}

/** What neither the layers nor the pixels have measured of a design. */
export function uncheckedIn(reading: Reading, facts: CaptureFacts, exported: Export, known: Known[]): Unchecked[] {
  const all: Unchecked[] = [
    ...facts.findings.flatMap(({ rule }) => ASSUMED[rule] ?? []),
    ...(reading.measured.layersOnly ? withoutPixels(reading, exported) : leftByPixels(reading, facts)),
    ...(facts.masks.length ? [{ what: 'what is masked', why: 'it has a mask', excused: 'asked' } as const] : []),
    ...(exported.layers?.ignore ?? []).map(
      (name) => ({ what: `layer "${name}"`, why: 'it is ignored', excused: 'asked' }) as const,
    ),
  ];
  const recorded = new Set(known.flatMap(({ unchecked = [] }) => unchecked));
  return [...new Map(all.map((one) => [one.what, one])).values()]
    .map((one): Unchecked => (!one.excused && recorded.has(one.what) ? { ...one, excused: 'diverged' } : one))
    .slice(0, MAX_UNCHECKED);
}
