import React, { useState, type ReactElement, type ReactNode } from 'react';
import type { Change } from '../../src/model/change';
import type { Note, RungResult } from '../../src/model/verdict';
import { resemblanceText } from '../../src/report/overview';
import { Details } from './Details';
import { UserText } from './UserText';
import { Viewer, type ViewerProps } from './Viewer';
import { headlineOf } from './wording';

interface ResultBodyProps extends Pick<ViewerProps, 'urls' | 'Control' | 'view' | 'onView'> {
  rung: RungResult;
  /** The ladder, which each host links in its own way. */
  children: ReactNode;
}

/** One result: its images beside its details. */
export function ResultBody({ rung, children, ...viewer }: ResultBodyProps): ReactElement {
  const [picked, setPicked] = useState<Note>();
  const [pointed, setPointed] = useState<Change>();
  const chosen = rung.notes.some(({ text }) => text === picked?.text) ? picked : undefined;
  const { detail, next } = headlineOf(rung);
  return (
    <div className="dg-body">
      {viewer.urls.candidate && (
        <Viewer
          {...viewer}
          regions={rung.regions}
          onLeaveHighlight={() => setPicked(undefined)}
          scale={rung.capture?.scale ?? 1}
          highlight={chosen?.box}
          marked={pointed && { built: pointed.region, reference: pointed.designRegion ?? pointed.region }}
          referenceName={rung.against ? 'Base' : rung.reference?.kind === 'baseline' ? 'Baseline' : 'Design'}
        />
      )}
      <div className="dg-details" role="group" aria-label="Details" tabIndex={0}>
        {(detail || next) && (
          <p className="dg-lead">
            <UserText text={[resemblanceText(rung), detail, next].filter(Boolean).join(' ')} />
          </p>
        )}
        <Details rung={rung} chosen={chosen} onChoose={setPicked} onPoint={setPointed}>
          {children}
        </Details>
      </div>
    </div>
  );
}
