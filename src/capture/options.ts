import type { Incident } from '../model/capture';
import type { InvariantRule } from '../model/parameters';
import type { Finding } from '../model/verdict';
import type { Measurement } from '../page/measure';
import type { Input } from './actions';
import type { Tab } from './browser/tab';
import type { SettleOptions } from './settle';

/** How one rung is to be captured, once its page has rendered. */
export interface CaptureOptions extends SettleOptions {
  actions: Input[];
  crop?: string;
  unroll?: boolean;
  width?: number;
  fullPage?: boolean;
  /** Leave out what lies beyond the viewport. */
  inViewport?: boolean;
  /** The invariants that the page is measured for. */
  rules: InvariantRule[];
  strict: boolean;
  /** A console error or a failed asset makes the render invalid. */
  fragile: boolean;
  /** Also read what the critic needs. */
  detail: boolean;
  /** Also read what tells two renders apart. */
  contents?: boolean;
  /** Incidents from before the rung began, which hold for it too. */
  inherited?: Incident[];
  /** A last change to the page before it is measured. */
  afterActions?(tab: Tab): Promise<void>;
  /** Findings of the source's own. */
  inspect?(measured: Measurement, tab: Tab): Finding[] | Promise<Finding[]>;
}
