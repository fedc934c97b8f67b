import type { Problem } from './errors';
import type { Size } from './geometry';
import type { Finding } from './verdict';

/** What a comparison measured. */
export interface Measured {
  kind: 'baseline' | 'export' | 'hint';
  /** Null where only the layers were compared. */
  ratio: number | null;
  threshold: number;
  /** 0 where the region rule is off. */
  regions: number;
  /** The changes that the layer rule found, and whether all are of words. */
  layers?: { changes: number; onlyWords: boolean; stylesOnly: boolean };
  /** Against a baseline, in pixels of the images. */
  resized?: { from: Size; to: Size };
  /** The page's colour then and now, if it changed: a tight crop does not show it. */
  repainted?: { from: string; to: string };
  /** Set when the UI does not have the export's size. Sizes are in CSS pixels. */
  misfit?: { ui: Size; design: Size; sameComponent: boolean };
  /** These may account for a failure. */
  fallbackFonts?: string[];
  browsers?: { then: string; now: string };
  exportChanged?: boolean;
}

export type Difference = {
  code: 'size' | 'layers' | 'ratio' | 'regions' | 'background' | 'reference-mismatch';
  measured: Measured;
};

/** What was decided about a rung, with the facts that its reason quotes. */
export type Decided =
  | { code: '' | 'hint' | 'not-reviewed' }
  | { code: 'no-reference'; required?: boolean }
  | Difference
  | { code: 'diverged'; agreed: string }
  | { code: 'invariant' | 'fake-theme'; finding: Finding }
  | { code: 'flaky'; differing: number; times: number; elements: string[] }
  | { code: 'blocked' | 'ladder-cycle'; ids: string[] }
  | { code: 'unknown-rung'; parts: UnknownPart[] }
  | Problem;

export interface UnknownPart {
  id: string;
  nearest?: string;
}
