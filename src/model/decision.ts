import type { Change } from './change';
import type { Problem } from './errors';
import type { Point, Size } from './geometry';
import type { Finding, Unchecked } from './verdict';

/** One difference, with what saw it. */
export interface Witnessed extends Pick<Change, 'kind' | 'region'> {
  witness: 'layers' | 'pixels';
}

/** What a comparison measured. */
export interface Measured {
  kind: 'baseline' | 'export' | 'hint';
  /** Null where only the layers were compared. */
  ratio: number | null;
  threshold: number;
  /** All that differs, by the rules that are on. */
  changes: Witnessed[];
  /** Where no pixels were compared: how many layers were measured, and why those alone. */
  layersOnly?: { checked: number; ownWords: boolean; theme?: string };
  /** Against a baseline, in pixels of the images. */
  resized?: { from: Size; to: Size };
  /** The page's colour then and now, if it changed: a tight crop does not show it. */
  repainted?: { from: string; to: string };
  /** By how many CSS pixels the whole has moved, which a tight crop does not show either. */
  moved?: Point;
  /** Set when the UI does not have the export's size. Sizes are in CSS pixels. */
  misfit?: { ui: Size; design: Size; sameComponent: boolean };
  /** These may account for a failure. */
  fallbackFonts?: string[];
  browsers?: { then: string; now: string; isOtherKind?: boolean };
  exportChanged?: boolean;
}

export type Difference = {
  code: 'size' | 'layers' | 'ratio' | 'regions' | 'background' | 'moved' | 'reference-mismatch';
  measured: Measured;
};

/** What differs beside some known differences. */
export interface Beyond {
  code: 'size' | 'layers' | 'regions';
  unknown: number;
  known: number;
}

/** What was decided about a rung, with the facts that its reason quotes. */
export type Decided =
  | { code: '' | 'hint' | 'not-reviewed' }
  | { code: 'no-reference' | 'not-measured'; required?: boolean }
  | { code: 'unchecked'; open: Unchecked[] }
  | Difference
  | Beyond
  | { code: 'diverged' | 'accepted'; agreed: string }
  | { code: 'invariant' | 'fake-theme'; finding: Finding }
  | { code: 'flaky'; differing: number; times: number; elements: string[] }
  | { code: 'blocked' | 'ladder-cycle'; ids: string[] }
  | { code: 'unknown-rung'; parts: UnknownPart[] }
  | Problem;

export interface UnknownPart {
  id: string;
  nearest?: string;
}
