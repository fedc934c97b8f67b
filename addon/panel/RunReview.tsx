import React, { type ReactElement } from 'react';
import type { UndoableWrites } from '../../src/model/panel';
import type { SignOffLine } from '../../src/model/selection';
import type { Verdict } from '../../src/model/verdict';
import { Review } from '../review/Review';
import { History } from './History';
import { Control } from './Themed';
import type { PanelProps } from './types';
import { SAVING, type Notice, type Requests } from './use-requests';

interface RunReviewProps extends Pick<PanelProps, 'urlsOf' | 'send' | 'onSelect' | 'activity'> {
  verdict: Verdict;
  undoable?: UndoableWrites;
  requests: Requests;
}

const noticeOf = ({ intended, todo }: SignOffLine): Notice => ({
  tone: 'positive',
  text: 'Signed off. Commit design-ref/ to share it.',
  undo: {
    request: { write: intended.length + todo.length > 0 ? 'diverge' : 'accept', ids: [] },
    what: 'this sign-off',
  },
});

/** The whole run in the panel: signed off at once under `storybook dev`, and as a line in a published Storybook. */
export function RunReview({ verdict, undoable, send, activity, requests, ...host }: RunReviewProps): ReactElement {
  const accept = ({ run: _run, ...line }: SignOffLine): Promise<boolean> =>
    requests.ask({ type: 'sign-off', ...line }, { ...SAVING, done: () => noticeOf(line) });
  const busy = !!requests.sending || !!activity;
  return (
    <Review
      verdict={verdict}
      urlsOf={host.urlsOf}
      Control={Control}
      onShow={host.onSelect}
      onAccept={send && accept}
      busy={busy}
    >
      <History writes={undoable} rungs={verdict.rungs} ask={requests.ask} busy={busy} />
    </Review>
  );
}
