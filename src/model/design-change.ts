import type { Box } from './geometry';

/** One way in which a design differs from its own earlier version. */
export interface DesignChange {
  kind: 'style' | 'text' | 'size' | 'move' | 'added' | 'removed' | 'pixels' | 'new' | 'gone' | 'variable';
  /** The layer or the variable. Absent for the design as a whole. */
  layer?: string;
  /** A CSS property; of a variable, its mode. */
  property?: string;
  from?: string;
  to?: string;
  /** Where, in CSS pixels of the design. */
  region?: Box;
}

/** The changes of one frame, variant or collection of variables. */
export interface ChangedDesign {
  component: string;
  /** Of a synced one: the link of its set or its frame, as two of those may have one name. */
  link?: string;
  variant?: string;
  changes: DesignChange[];
  stories: string[];
}

/** One change, with all the variants of its component that have it. */
export interface ChangelogEntry extends DesignChange {
  component: string;
  variants: string[];
  stories: string[];
  text: string;
}
