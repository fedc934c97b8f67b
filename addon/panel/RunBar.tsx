import React, { type ReactElement } from 'react';
import { parityIn } from '../../src/report/parity';
import { summarise } from '../../src/report/tally';
import { needsReview } from '../review/Review';
import { Control } from './Themed';
import type { PanelProps } from './types';

/** The run as a whole: its totals, and the ways through its failures. */
export function RunBar({ results, page, onlyFailing, onChange, onStep }: PanelProps): ReactElement | null {
  if (results.state !== 'ready') return null;
  const { verdict, undoable = [] } = results;
  const { shard } = verdict;
  const hasFailures = verdict.rungs.some(({ pass, story }) => pass === false && story);
  const wayTo = (own: typeof page, name: string): ReactElement => (
    <Control pressed={page === own} onClick={() => onChange({ page: page === own ? undefined : own })}>
      {name}
    </Control>
  );
  return (
    <div className="dg-run" role="group" aria-label="The run">
      <span className="dg-muted">{summarise(verdict.rungs)}</span>
      {shard && (
        <strong className="dg-warning">
          Shard {shard.index} of {shard.total} only
        </strong>
      )}
      {onlyFailing && !hasFailures && <span role="status">No failure is left, so every story is listed.</span>}
      {hasFailures && !page && (
        <>
          <Control label="Previous failure" keys="k" onClick={() => onStep(-1)}>
            Previous
          </Control>
          <Control label="Next failure" keys="j" onClick={() => onStep(1)}>
            Next
          </Control>
        </>
      )}
      {(hasFailures || onlyFailing) && (
        <Control pressed={!!onlyFailing} onClick={() => onChange({ onlyFailing: !onlyFailing })}>
          Only failures
        </Control>
      )}
      {(page === 'review' || needsReview(verdict) || undoable.length > 0) &&
        wayTo('review', needsReview(verdict) ? 'Review the run' : 'Sign-offs')}
      {(page === 'parity' || parityIn(verdict)) && wayTo('parity', 'Parity')}
    </div>
  );
}
