import React, { type ReactElement } from 'react';
import { summarise } from '../../src/report/tally';
import { hasReview, needsReview } from '../viewer/Review';
import { Control } from './Themed';
import type { PanelProps } from './types';

/** The run as a whole: its totals, and the ways through its failures. */
export function RunBar({ results, reviewing, onlyFailing, onChange, onStep }: PanelProps): ReactElement | null {
  if (results.state !== 'ready') return null;
  const { verdict } = results;
  const hasFailures = verdict.rungs.some(({ pass, story }) => pass === false && story);
  return (
    <div className="dg-run" role="group" aria-label="The run">
      <span className="dg-muted">{summarise(verdict.rungs)}</span>
      {hasFailures && !reviewing && (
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
      {(reviewing || hasReview(verdict)) && (
        <Control pressed={!!reviewing} onClick={() => onChange({ reviewing: !reviewing })}>
          {needsReview(verdict) || !hasReview(verdict) ? 'Review the run' : 'Parity'}
        </Control>
      )}
    </div>
  );
}
