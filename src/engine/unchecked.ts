import { subjectOf } from '../explain/element-names';
import type { CaptureFacts } from '../model/capture';
import { toNodes } from '../model/element-tree';
import type { Unchecked } from '../model/verdict';
import type { Export } from '../references/exports';
import type { References } from '../references/find';
import type { Reading } from './reading';

/** More say nothing new in a view. The layers' count still has them. */
const MAX_UNCHECKED = 20;

/** With no pixels to fall back on, a layer that could not be measured was not checked at all. */
function withoutPixels({ layers }: Reading, { stylesOnly, theme }: Export): Unchecked[] {
  const switched = stylesOnly?.switched.length;
  const excused = switched ? undefined : 'asked';
  const whole = stylesOnly
    ? {
        what: 'words, and pixels but for icons',
        why: switched
          ? `its args change ${stylesOnly.switched.map((name) => `"${name}"`).join(', ')}, and Figma renders only the default`
          : 'styles only',
      }
    : { what: 'pixels but for icons', why: `there is no picture with the variables of "${theme}"` };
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

function leftOfDesign(reading: Reading, facts: CaptureFacts, exported: Export): Unchecked[] {
  const asked = [
    ...(facts.masks.length ? [{ what: 'what is masked', why: 'it has a mask' }] : []),
    ...(exported.layers?.ignore ?? []).map((name) => ({ what: `layer "${name}"`, why: 'it is ignored' })),
  ];
  return [
    ...(reading.measured.layersOnly ? withoutPixels(reading, exported) : leftByPixels(reading, facts)),
    ...asked.map((one) => ({ ...one, excused: 'asked' as const })),
  ];
}

const NO_RECORD = { what: "the page's colour", why: 'the baseline has lost its .json; restore it, or accept again' };

/** What the capture does not hold, and what neither the layers nor the pixels have measured. */
export function uncheckedIn(
  reading: Reading | undefined,
  facts: CaptureFacts,
  { chosen, known = [] }: References,
): Unchecked[] {
  const all: Unchecked[] = [
    ...(facts.unchecked ?? []),
    ...(reading && chosen?.kind === 'export' ? leftOfDesign(reading, facts, chosen) : []),
    ...(chosen?.kind === 'baseline' && !chosen.record ? [NO_RECORD] : []),
  ];
  const recorded = new Set(known.flatMap(({ unchecked = [] }) => unchecked));
  return [...new Map(all.map((one) => [one.what, one])).values()]
    .map((one): Unchecked => (!one.excused && recorded.has(one.what) ? { ...one, excused: 'diverged' } : one))
    .slice(0, MAX_UNCHECKED);
}
