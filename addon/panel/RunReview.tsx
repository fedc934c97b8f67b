import React, { useState, type ReactElement } from 'react';
import { Button } from 'storybook/internal/components';
import { messageOf } from '../../src/model/errors';
import type { PanelRequest } from '../../src/model/panel';
import type { SignOffLine } from '../../src/model/selection';
import type { Verdict } from '../../src/model/verdict';
import { Review } from '../viewer/Review';
import { sentence } from '../viewer/wording';
import { Banner } from './Banners';
import { Control } from './Themed';
import type { PanelProps } from './types';

interface RunReviewProps extends Pick<PanelProps, 'urlsOf' | 'send' | 'onSelect'> {
  verdict: Verdict;
}

/** The whole run in the panel: accepted at once under `storybook dev`, and as a line in a published Storybook. */
export function RunReview({ verdict, urlsOf, send, onSelect }: RunReviewProps): ReactElement {
  const [outcome, setOutcome] = useState<{ tone: 'positive' | 'negative'; text: string; canUndo?: boolean }>();
  const ask = (request: PanelRequest, done: typeof outcome): void =>
    void send?.(request).then(
      () => setOutcome(done),
      (failure: unknown) => setOutcome({ tone: 'negative', text: sentence(messageOf(failure)) }),
    );
  const accept = ({ ids, causes, seen, reason }: SignOffLine): void =>
    ask(
      { type: 'accept', ids, causes, seen, reason },
      { tone: 'positive', text: 'Accepted as baselines. Commit design-ref/ to share them.', canUndo: true },
    );
  return (
    <>
      {outcome && (
        <Banner tone={outcome.tone} text={outcome.text}>
          {outcome.canUndo && (
            <Button ariaLabel={false} onClick={() => ask({ type: 'undo', decision: 'accept' }, undefined)}>
              Undo all
            </Button>
          )}
        </Banner>
      )}
      <Review verdict={verdict} urlsOf={urlsOf} Control={Control} onShow={onSelect} onAccept={send && accept} />
    </>
  );
}
