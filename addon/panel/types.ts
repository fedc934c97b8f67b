import type { Activity, DropOutcome, PanelRequest, UndoableWrites } from '../../src/model/panel';
import type { RungResult, Verdict } from '../../src/model/verdict';
import type { ImageUrls } from '../viewer/images';
import type { View } from '../viewer/views';

export type Results =
  | { state: 'loading' | 'absent' }
  | { state: 'unreadable'; problem: string }
  | { state: 'ready'; verdict: Verdict; undoable?: UndoableWrites };

/** What the user has chosen to see. It outlasts a change of story. */
export interface Choices {
  /** The rung that is shown, where the story has several. */
  rungId?: string;
  /** The story and the rung that the page's address named as it opened. */
  linked?: { storyId: string; rungId: string };
  /** A page of the whole run, in place of the story's result. */
  page?: 'review' | 'parity';
  view?: View;
  /** The sidebar lists only the stories that fail. */
  onlyFailing?: boolean;
}

/** All that the panel shows and can do, so that its stories need no Storybook manager. */
export interface PanelProps extends Choices {
  storyId: string;
  /** The story's parameters leave it out of the gate. */
  skipped?: boolean;
  results: Results;
  activity: Activity;
  /** The values of Storybook's toolbar. */
  globals?: Record<string, unknown>;
  onChange(choices: Choices): void;
  /** Goes to the next failure of the run, or the one before. */
  onStep(step: 1 | -1): void;
  urlsOf(rung: RungResult): ImageUrls;
  /** With no rung, the story's worst is shown. */
  onSelect(rung?: RungResult): void;
  /** Absent in a static build, which is read-only. Rejects with a message for the user. */
  send?(request: PanelRequest): Promise<DropOutcome | undefined>;
}

export const allRungs = (results: Results): RungResult[] => (results.state === 'ready' ? results.verdict.rungs : []);

export const rungsOf = (results: Results, storyId: string): RungResult[] =>
  allRungs(results).filter(({ story }) => story === storyId);

/** Whether the address names a rung that the run does not have, in place of which no other may be shown. */
export const linkIsBroken = ({
  linked,
  storyId,
  rungId,
  results,
}: Choices & Pick<PanelProps, 'storyId' | 'results'>): boolean =>
  results.state === 'ready' &&
  linked?.storyId === storyId &&
  linked.rungId === rungId &&
  !rungsOf(results, storyId).some(({ id }) => id === rungId);

/** What can be said of one rung, by the list of a sign-off that it goes into. */
export type SignChoice = 'ids' | 'intended' | 'todo';
