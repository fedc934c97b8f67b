import type { RungOptions } from '../model/parameters';
import { rungId } from '../model/rung';
import { unknownRefName } from '../wording/errors/storybook';

export interface Variant {
  mode?: string;
  state?: string;
  /** The first mode, which a `ref` serves unless it names another. */
  firstMode: boolean;
  /** No actions. */
  resting: boolean;
}

const RESTING_KEY = 'default';

/** The names by which a map of references can mean this variant, the most exact first. */
export function namesOf({ mode, state, firstMode, resting }: Variant): string[] {
  const names = [rungId(mode, state), resting && mode, firstMode && state, firstMode && resting && RESTING_KEY];
  return names.filter((name): name is string => !!name);
}

export function refFor(ref: RungOptions['ref'], variant: Variant): string | undefined {
  if (typeof ref !== 'object') return variant.firstMode && variant.resting && ref !== false ? ref : undefined;
  return namesOf(variant)
    .map((name) => (Object.hasOwn(ref, name) ? ref[name] : undefined))
    .find(Boolean);
}

export function checkRefNames(ref: RungOptions['ref'], variants: Variant[]): void {
  const known = variants.flatMap(namesOf);
  const unknown = Object.keys(typeof ref === 'object' ? ref : {}).find((name) => !known.includes(name));
  if (unknown) throw unknownRefName(unknown, known);
}
