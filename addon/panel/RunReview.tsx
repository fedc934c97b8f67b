import React, { type ReactElement } from 'react';
import type { SignOffLine } from '../../src/model/selection';
import type { Verdict } from '../../src/model/verdict';
import { Review } from '../viewer/Review';
import { RequestBanner } from './Banners';
import { Control } from './Themed';
import type { PanelProps } from './types';
import type { Notice, Requests } from './use-requests';

interface RunReviewProps extends Pick<PanelProps, 'urlsOf' | 'send' | 'onSelect'> {
  verdict: Verdict;
  requests: Requests;
}

const noticeOf = ({ intended, todo }: SignOffLine): Notice => {
  const isKnown = intended.length + todo.length > 0;
  return {
    tone: 'positive',
    text: `${isKnown ? 'Signed off' : 'Accepted as baselines'}. Commit design-ref/ to share them.`,
    undo: { type: 'undo', write: isKnown ? 'diverge' : 'accept', ids: [] },
  };
};

/** The whole run in the panel: signed off at once under `storybook dev`, and as a line in a published Storybook. */
export function RunReview({ verdict, urlsOf, send, onSelect, requests }: RunReviewProps): ReactElement {
  const accept = ({ run: _run, ...line }: SignOffLine): void =>
    void requests.ask({ type: 'sign-off', ...line }, { done: () => noticeOf(line) });
  return (
    <>
      <RequestBanner {...requests} undoLabel="Undo all" />
      <Review verdict={verdict} urlsOf={urlsOf} Control={Control} onShow={onSelect} onAccept={send && accept} />
    </>
  );
}
