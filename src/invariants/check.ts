import type { Pixels } from '../image/pixels';
import type { Config } from '../model/config';
import type { Point } from '../model/geometry';
import type { InvariantRule } from '../model/parameters';
import type { Rung } from '../model/rung';
import type { Finding } from '../model/verdict';
import type { InvariantReport } from '../page/invariants';
import { lowContrast } from './contrast';
import { findingsFrom, levelsFor, type Levels } from './levels';

/** What a page showed when it was captured. */
export interface Observed extends InvariantReport {
  /** The screenshot before it was cropped. */
  view: { pixels: Pixels; origin: Point; scale: number };
}

export const rulesInPage = (levels: Levels): InvariantRule[] =>
  (Object.keys(levels) as InvariantRule[]).filter((rule) => levels[rule] !== 'off' && rule !== 'fake-theme');

export function invariantFindings(config: Config, rung: Rung, { view, violations, textSamples }: Observed): Finding[] {
  return findingsFrom([...lowContrast(view, textSamples, config.strict), ...violations], levelsFor(config, rung));
}
