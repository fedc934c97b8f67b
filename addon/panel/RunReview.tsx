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

const ACCEPTED: Notice = {
  tone: 'positive',
  text: 'Accepted as baselines. Commit design-ref/ to share them.',
  undo: { type: 'undo', write: 'accept', ids: [] },
};

/** The whole run in the panel: accepted at once under `storybook dev`, and as a line in a published Storybook. */
export function RunReview({ verdict, urlsOf, send, onSelect, requests }: RunReviewProps): ReactElement {
  const accept = ({ ids, causes, seen, reason }: SignOffLine): void =>
    void requests.ask({ type: 'accept', ids, causes, seen, reason }, { done: () => ACCEPTED });
  return (
    <>
      <RequestBanner {...requests} undoLabel="Undo all" />
      <Review verdict={verdict} urlsOf={urlsOf} Control={Control} onShow={onSelect} onAccept={send && accept} />
    </>
  );
}
