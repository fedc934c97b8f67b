import type { Activity, PanelRequest } from '../../src/model/panel';
import type { RungResult, Verdict } from '../../src/model/verdict';
import type { ImageUrls } from '../viewer/images';

export type Results =
  { state: 'loading' | 'absent' } | { state: 'unreadable'; problem: string } | { state: 'ready'; verdict: Verdict };

/** All that the panel shows and can do, so that its stories need no Storybook manager. */
export interface PanelProps {
  storyId: string;
  /** The story's parameters leave it out of the gate. */
  skipped?: boolean;
  results: Results;
  activity: Activity;
  /** The rung that is shown, where the story has several. */
  rungId?: string;
  /** The review of the whole run is shown, in place of the story's result. */
  reviewing?: boolean;
  onReview?(reviewing: boolean): void;
  urlsOf(rung: RungResult): ImageUrls;
  onSelect(rung: Pick<RungResult, 'id' | 'story'>): void;
  /** Absent in a static build, which is read-only. Rejects with a message for the user. */
  send?(request: PanelRequest): Promise<void>;
}

export const allRungs = (results: Results): RungResult[] => (results.state === 'ready' ? results.verdict.rungs : []);

export const rungsOf = (results: Results, storyId: string): RungResult[] =>
  allRungs(results).filter(({ story }) => story === storyId);

/** The chosen rung; else the first that fails, as that is what the user came to see. */
export const shownRung = (rungs: RungResult[], rungId: string | undefined): RungResult | undefined =>
  rungs.find(({ id }) => id === rungId) ?? rungs.find(({ pass }) => pass === false) ?? rungs[0];
