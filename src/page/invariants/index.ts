import type { InvariantRule } from '../../model/parameters';
import type { Scene } from '../measure/scene';
import { overlappingControls, unevenRows } from './controls';
import { controlsAmong, reachable } from './reach';
import { clippedShadows, slabs, tintedSurfaces } from './surfaces';
import { textSamples, type TextSample } from './text';

export interface InvariantOptions {
  rules: InvariantRule[];
  strict: boolean;
}
export interface InvariantReport {
  violations: { rule: InvariantRule; text: string }[];
  textSamples: TextSample[];
}

export function checkInvariants(scene: Scene, { rules, strict }: InvariantOptions): InvariantReport {
  if (!rules.length) return { violations: [], textSamples: [] };
  const parts = reachable(scene.parts);
  const controls = controlsAmong(parts);
  const checks: Partial<Record<InvariantRule, () => string[]>> = {
    overlap: () => overlappingControls(controls),
    'row-misalign': () => unevenRows(controls, strict),
    'shadow-clipped': () => clippedShadows(parts),
    'rogue-slab': () => slabs(parts, scene.viewport),
    'monochrome-surface': () => tintedSurfaces(parts, scene.viewport),
  };
  return {
    violations: rules.flatMap((rule) => (checks[rule]?.() ?? []).map((text) => ({ rule, text }))),
    textSamples: rules.includes('contrast-aa') ? textSamples(parts, scene.viewport) : [],
  };
}
