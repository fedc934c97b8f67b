import React, { useMemo, useState, type ReactElement, type ReactNode } from 'react';
import type { Change } from '../../src/model/change';
import type { Box } from '../../src/model/geometry';
import type { Note, RungResult } from '../../src/model/verdict';
import { resemblanceText } from '../../src/report/overview';
import { Details } from './Details';
import { areasOf, placesOf, sideOf } from './places';
import { UserText } from './UserText';
import { Viewer, type Mark, type ViewerProps } from './Viewer';
import { headlineOf } from './wording';

interface ResultBodyProps extends Pick<ViewerProps, 'urls' | 'Control' | 'view' | 'onView'> {
  rung: RungResult;
  /** The matrix of its set. It stays as it is scrolled while one cell after another is opened. */
  matrix?: ReactNode;
  /** The ladder, which each host links in its own way. */
  children: ReactNode;
}

function markOf({ capture }: RungResult, target: Change | Note | undefined): Mark | undefined {
  if (target && 'region' in target) {
    const side = (region: Box): Box => sideOf({ ...target, region }, capture?.scale ?? 1);
    return { built: side(target.region), reference: side(target.designRegion ?? target.region) };
  }
  return target?.box && { built: target.box, reference: target.box };
}

/** One result: its images beside its details. */
export function ResultBody({ rung, matrix, children, ...viewer }: ResultBodyProps): ReactElement {
  const [picked, setPicked] = useState<Change | Note>();
  const [pointed, setPointed] = useState<Change>();
  // A result that is fetched again has equal notes and changes, and another one has others.
  const ownOf = (target?: Change | Note): Change | Note | undefined =>
    target && [...rung.notes, ...rung.changes].find((one) => JSON.stringify(one) === JSON.stringify(target));
  const chosen = ownOf(picked);
  const shown = markOf(rung, ownOf(pointed) ?? chosen);
  const mark = useMemo(() => shown, [JSON.stringify(shown)]);
  const places = useMemo(() => placesOf(rung), [rung]);
  const { detail, next } = headlineOf(rung);
  return (
    <div className="dg-body">
      {viewer.urls.candidate && (
        <Viewer
          key={rung.id}
          {...viewer}
          places={places}
          areas={areasOf(rung)}
          mark={mark}
          onLeaveMark={() => setPicked(undefined)}
          scale={rung.capture?.scale ?? 1}
          referenceName={rung.against ? 'Base' : rung.reference?.kind === 'baseline' ? 'Baseline' : 'Design'}
        />
      )}
      <div className="dg-details" role="group" aria-label="Details" tabIndex={0}>
        {matrix}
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
